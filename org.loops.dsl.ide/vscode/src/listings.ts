import { posix } from "node:path";
import * as vscode from "vscode";
import type { Listing, ListingKind, Server } from "./server";

export const SCHEME = "loopc";

const PAUSE_MILLISECONDS = 200;

const KINDS = {
  assembly: { ending: ".s", language: "loopc-assembly" },
  lowered: { ending: ".lowered.jazz", language: "jasmin" },
} as const;

interface Snapshot extends Listing {
  /** Counts up with each request to the server. */
  serial: number;
  /** The version of the source that the origins point into. */
  sourceVersion: number | undefined;
}

export function sourceOf(view: vscode.Uri): vscode.Uri {
  return vscode.Uri.parse(view.query);
}

/**
 * The texts of the views that follow a source file.
 * A view's URI has its kind as the authority, and its source as the query.
 */
export class Listings implements vscode.Disposable {
  private readonly textChanged = new vscode.EventEmitter<vscode.Uri>();
  private readonly originsChanged = new vscode.EventEmitter<void>();
  private readonly shown = new Map<string, Snapshot>();
  private pause: NodeJS.Timeout | undefined;
  private requests = 0;

  readonly onDidChangeText = this.textChanged.event;
  /** Also when the text stays the same, as after a blank line or a comment is typed. */
  readonly onDidChangeOrigins = this.originsChanged.event;

  constructor(private readonly server: Server) {}

  async open(kind: ListingKind, source: vscode.Uri): Promise<void> {
    const path = `/${posix.parse(source.path).name}${KINDS[kind].ending}`;
    const view = vscode.Uri.from({ scheme: SCHEME, authority: kind, path, query: source.toString() });
    const document = await vscode.workspace.openTextDocument(view);
    await vscode.languages.setTextDocumentLanguage(document, KINDS[kind].language);
    await vscode.window.showTextDocument(document, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true, preview: false });
  }

  async contentOf(view: vscode.Uri): Promise<{ text: string; serial: number }> {
    if (!this.shown.has(view.toString())) {
      await this.load(view);
    }
    return this.shown.get(view.toString()) ?? { text: "", serial: 0 };
  }

  /** None between an edit of the source and the server's answer, since the lines may have moved. */
  originsOf(view: vscode.Uri): Listing["origins"] {
    const snapshot = this.shown.get(view.toString());
    return snapshot && snapshot.sourceVersion === versionOf(sourceOf(view)) ? snapshot.origins : [];
  }

  /** Any file may be part of any program, so all views are asked for again, once the typing pauses. */
  refresh(): void {
    clearTimeout(this.pause);
    this.pause = setTimeout(() => {
      const views = vscode.workspace.textDocuments.map((document) => document.uri).filter((uri) => uri.scheme === SCHEME);
      for (const key of this.shown.keys()) {
        if (!views.some((view) => view.toString() === key)) {
          this.shown.delete(key);
        }
      }
      views.forEach((view) => void this.load(view));
    }, PAUSE_MILLISECONDS);
  }

  dispose(): void {
    clearTimeout(this.pause);
    this.textChanged.dispose();
    this.originsChanged.dispose();
  }

  private async load(view: vscode.Uri): Promise<void> {
    const serial = ++this.requests;
    const sourceVersion = versionOf(sourceOf(view));
    // The edit that overtakes a request brings another refresh, and until then the last text stays.
    const listing = await this.server.listing(view.authority as ListingKind, sourceOf(view)).catch(() => undefined);
    const last = this.shown.get(view.toString());
    if (listing && serial > (last?.serial ?? 0)) {
      this.shown.set(view.toString(), { ...listing, serial, sourceVersion });
      if (listing.text !== last?.text) {
        this.textChanged.fire(view);
      }
      this.originsChanged.fire();
    }
  }
}

function versionOf(source: vscode.Uri): number | undefined {
  return vscode.workspace.textDocuments.find((document) => document.uri.toString() === source.toString())?.version;
}
