import * as vscode from "vscode";
import type { Listings } from "./listings";

/** Says in the status bar that a view in sight is not the whole program, since its first line scrolls away. */
export class Notice implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem(vscode.StatusBarAlignment.Left);

  constructor(private readonly listings: Listings) {
    this.item.backgroundColor = new vscode.ThemeColor("statusBarItem.warningBackground");
    this.item.command = "workbench.actions.view.problems";
  }

  update(): void {
    const notices = new Set(vscode.window.visibleTextEditors.flatMap((editor) => this.listings.noticesOf(editor.document.uri)));
    this.item.text = `$(warning) ${[...notices].join(" ")}`;
    if (notices.size > 0) {
      this.item.show();
    } else {
      this.item.hide();
    }
  }

  dispose(): void {
    this.item.dispose();
  }
}
