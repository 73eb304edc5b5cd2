import * as vscode from "vscode";
import { Highlight } from "./highlight";
import { ListingFiles } from "./listing-files";
import { Listings, SCHEME } from "./listings";
import { Notice } from "./notice";
import { type ListingKind, Server } from "./server";

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("loopc");
  const sources = vscode.workspace.createFileSystemWatcher("**/*.{jazz,jinc}");
  const newEntries = vscode.workspace.createFileSystemWatcher("**", false, true, true);
  const server = new Server(context.asAbsolutePath("target"), log, sources, () => {
    listings.refresh();
  });
  const listings: Listings = new Listings(server);
  const highlight = new Highlight(listings);
  const notice = new Notice(listings);

  const mark = () => {
    highlight.update();
    notice.update();
  };
  const restart = async () => {
    await server.restart();
    listings.refresh();
  };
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
    newEntries,
    listings,
    highlight,
    notice,
    vscode.commands.registerCommand("loopc.showAssembly", show("assembly")),
    vscode.commands.registerCommand("loopc.showLowered", show("lowered")),
    vscode.commands.registerCommand("loopc.runTestAtCursor", runTestAtCursor),
    vscode.commands.registerCommand("loopc.restart", restart),
    vscode.workspace.registerFileSystemProvider(SCHEME, new ListingFiles(listings), { isReadonly: true, isCaseSensitive: true }),
    listings.onDidChangeOrigins(mark),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (isSource(document) || document.uri.scheme === SCHEME) {
        mark();
      }
    }),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("loopc.javaHome")) {
        await restart();
      } else if (change.affectsConfiguration("loopc")) {
        await server.sendSettings();
      }
    }),
    vscode.workspace.onDidRenameFiles(async ({ files }) => {
      for (const { oldUri, newUri } of files) {
        await listings.follow(oldUri, newUri);
      }
    }),
    newEntries.onDidCreate(async (entry) => {
      if (await isFolder(entry)) {
        await server.sendNewFolder(entry);
      }
    }),
    vscode.window.onDidChangeTextEditorSelection(mark),
    vscode.window.onDidChangeVisibleTextEditors(mark),
  );
  await restart();
}

/** The server has the command, which its lenses carry too. */
async function runTestAtCursor(): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (editor && isSource(editor.document)) {
    const { line, character } = editor.selection.active;
    await vscode.commands.executeCommand("loopc.runTest", editor.document.uri.toString(), { line, character });
  }
}

/** It may be gone again already. */
function isFolder(entry: vscode.Uri): Thenable<boolean> {
  return vscode.workspace.fs.stat(entry).then(
    ({ type }) => type === vscode.FileType.Directory,
    () => false,
  );
}

function isSource(document: vscode.TextDocument): boolean {
  return document.languageId === "jasmin" && document.uri.scheme !== SCHEME;
}
