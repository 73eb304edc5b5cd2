import { posix } from "node:path";
import * as vscode from "vscode";
import type { Listing, ListingKind, Server } from "./server";

export const SCHEME = "loopc";

const PAUSE_MILLISECONDS = 200;

/** A view's path gives it its language, which one that is set by hand would lose with a reload. */
const KINDS = {
  assembly: { folder: "/loopc-assembly", ending: ".s", comment: "#" },
  lowered: { folder: "", ending: ".lowered.jazz", comment: "//" },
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

function kindOf(view: vscode.Uri): ListingKind {
  return view.authority as ListingKind;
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

  async open(kind: ListingKind, source: vscode.Uri, viewColumn = vscode.ViewColumn.Beside): Promise<void> {
    const path = `${KINDS[kind].folder}/${posix.parse(source.path).name}${KINDS[kind].ending}`;
    const view = vscode.Uri.from({ scheme: SCHEME, authority: kind, path, query: source.toString() });
    await vscode.window.showTextDocument(view, { viewColumn, preserveFocus: true, preview: false });
  }

  /** Replaces the views of a source that has moved, by itself or with a folder. */
  async follow(from: vscode.Uri, to: vscode.Uri): Promise<void> {
    for (const { tab, view } of tabsBelow(from)) {
      const path = to.path + sourceOf(view).path.slice(from.path.length);
      await this.open(kindOf(view), to.with({ path }), tab.group.viewColumn);
    }
    // Opening an editor makes the handles of the tabs invalid.
    await vscode.window.tabGroups.close(tabsBelow(from).map(({ tab }) => tab), true);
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

  noticesOf(view: vscode.Uri): string[] {
    return this.shown.get(view.toString())?.notices ?? [];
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
    const listing = await this.server.listing(kindOf(view), sourceOf(view)).then(
      (given) => given ?? missing(view),
      () => undefined,
    );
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

/** The views of that source, or of those in that folder. */
function tabsBelow(place: vscode.Uri): { tab: vscode.Tab; view: vscode.Uri }[] {
  return vscode.window.tabGroups.all
    .flatMap((group) => group.tabs)
    .flatMap((tab) => (tab.input instanceof vscode.TabInputText ? [{ tab, view: tab.input.uri }] : []))
    .filter(({ view }) => view.scheme === SCHEME && `${sourceOf(view).path}/`.startsWith(`${place.path}/`));
}

function missing(view: vscode.Uri): Listing {
  const notice = `${posix.basename(sourceOf(view).path)} is gone, or the language server is not running.`;
  return { text: `${KINDS[kindOf(view)].comment} ${notice}\n`, origins: [], notices: [notice] };
}

function versionOf(source: vscode.Uri): number | undefined {
  return vscode.workspace.textDocuments.find((document) => document.uri.toString() === source.toString())?.version;
}
