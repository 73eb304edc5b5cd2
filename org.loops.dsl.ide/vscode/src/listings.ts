import { posix } from "node:path";
import * as vscode from "vscode";
import type { Listing, ListingKind, Server } from "./server";

export const SCHEME = "loopc";

const PAUSE_MILLISECONDS = 200;

const KINDS = {
  assembly: { ending: ".s", language: "loopc-assembly" },
  lowered: { ending: ".lowered.jazz", language: "jasmin" },
} as const;

export function sourceOf(view: vscode.Uri): vscode.Uri {
  return vscode.Uri.parse(view.query);
}

/** Read-only documents that follow a source file. A view's URI has its kind as the authority, and its source as the query. */
export class Listings implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly shown = new Map<string, Listing>();
  private pause: NodeJS.Timeout | undefined;

  readonly onDidChange = this.changed.event;

  constructor(private readonly server: Server) {}

  async open(kind: ListingKind, source: vscode.Uri): Promise<void> {
    const path = `/${posix.parse(source.path).name}${KINDS[kind].ending}`;
    const view = vscode.Uri.from({ scheme: SCHEME, authority: kind, path, query: source.toString() });
    const document = await vscode.workspace.openTextDocument(view);
    await vscode.languages.setTextDocumentLanguage(document, KINDS[kind].language);
    await vscode.window.showTextDocument(document, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true, preview: false });
  }

  async provideTextDocumentContent(view: vscode.Uri): Promise<string> {
    // The edit that overtakes a request brings another refresh, and until then the last text stays.
    const listing = await this.server.listing(view.authority as ListingKind, sourceOf(view)).catch(() => undefined);
    if (listing) {
      this.shown.set(view.toString(), listing);
    }
    return this.listingOf(view)?.text ?? "";
  }

  listingOf(view: vscode.Uri): Listing | undefined {
    return this.shown.get(view.toString());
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
      views.forEach((view) => {
        this.changed.fire(view);
      });
    }, PAUSE_MILLISECONDS);
  }

  dispose(): void {
    clearTimeout(this.pause);
    this.changed.dispose();
  }
}
