import * as vscode from "vscode";
import type { Listings } from "./listings";

/** The views as read-only files. VS Code restores those after a reload, unlike the documents of a content provider. */
export class ListingFiles implements vscode.FileSystemProvider {
  /** A file is read again only if its time has grown, also over that of the last window. */
  private readonly started = Date.now();

  constructor(private readonly listings: Listings) {}

  readonly onDidChangeFile: vscode.Event<vscode.FileChangeEvent[]> = (listener) =>
    this.listings.onDidChangeText((uri) => {
      listener([{ type: vscode.FileChangeType.Changed, uri }]);
    });

  async stat(view: vscode.Uri): Promise<vscode.FileStat> {
    const { text, serial } = await this.listings.contentOf(view);
    return { type: vscode.FileType.File, ctime: this.started, mtime: this.started + serial, size: Buffer.byteLength(text) };
  }

  async readFile(view: vscode.Uri): Promise<Uint8Array> {
    return Buffer.from((await this.listings.contentOf(view)).text);
  }

  /** Every change is reported, whether it is watched or not. */
  watch(): vscode.Disposable {
    return vscode.Disposable.from();
  }

  readDirectory(): [] {
    return [];
  }

  readonly createDirectory = refuse;
  readonly writeFile = refuse;
  readonly delete = refuse;
  readonly rename = refuse;
}

function refuse(view: vscode.Uri): never {
  throw vscode.FileSystemError.NoPermissions(view);
}
