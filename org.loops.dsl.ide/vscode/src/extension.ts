import * as vscode from "vscode";
import { Highlight } from "./highlight";
import { ListingFiles } from "./listing-files";
import { Listings, SCHEME } from "./listings";
import { type ListingKind, Server } from "./server";

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("loopc");
  const sources = vscode.workspace.createFileSystemWatcher("**/*.{jazz,jinc}");
  const server = new Server(context.asAbsolutePath("target/loopc.jar"), log, sources);
  const listings = new Listings(server);
  const highlight = new Highlight(listings);

  const refresh = listings.refresh.bind(listings);
  const mark = highlight.update.bind(highlight);
  const restart = () => server.restart().then(refresh);
  const show = (kind: ListingKind) => async () => {
    const source = vscode.window.activeTextEditor?.document;
    if (source && isSource(source)) {
      await listings.open(kind, source.uri);
    }
  };

  context.subscriptions.push(
    { dispose: () => server.stop() },
    log,
    sources,
    listings,
    highlight,
    vscode.commands.registerCommand("loopc.showAssembly", show("assembly")),
    vscode.commands.registerCommand("loopc.showLowered", show("lowered")),
    vscode.commands.registerCommand("loopc.restart", restart),
    vscode.workspace.registerFileSystemProvider(SCHEME, new ListingFiles(listings), { isReadonly: true, isCaseSensitive: true }),
    listings.onDidChangeOrigins(mark),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (isSource(document)) {
        refresh();
      }
      if (isSource(document) || document.uri.scheme === SCHEME) {
        mark();
      }
    }),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("loopc.javaHome")) {
        await restart();
      } else if (change.affectsConfiguration("loopc")) {
        await server.sendSettings();
        refresh();
      }
    }),
    // Which program a fragment is part of depends on what is open.
    vscode.workspace.onDidOpenTextDocument(refresh),
    vscode.workspace.onDidCloseTextDocument(refresh),
    sources.onDidCreate(refresh),
    sources.onDidChange(refresh),
    sources.onDidDelete(refresh),
    vscode.window.onDidChangeTextEditorSelection(mark),
    vscode.window.onDidChangeVisibleTextEditors(mark),
  );
  await restart();
}

function isSource(document: vscode.TextDocument): boolean {
  return document.languageId === "jasmin" && document.uri.scheme !== SCHEME;
}
