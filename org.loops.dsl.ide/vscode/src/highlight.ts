import * as vscode from "vscode";
import { type Listings, sourceOf } from "./listings";

interface Statement {
  source: vscode.Range;
  lines: number[];
}

/** Marks a statement and its instructions together, from a cursor in either. */
export class Highlight implements vscode.Disposable {
  private readonly mark = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor("editor.findMatchHighlightBackground"),
    overviewRulerColor: new vscode.ThemeColor("editorOverviewRuler.findMatchForeground"),
    overviewRulerLane: vscode.OverviewRulerLane.Full,
  });

  constructor(private readonly listings: Listings) {}

  update(): void {
    const editors = vscode.window.visibleTextEditors;
    for (const editor of editors) {
      editor.setDecorations(this.mark, []);
    }
    for (const view of editors) {
      const statements = this.statementsOf(view);
      const source = statements.length > 0 && editorOf(sourceOf(view.document.uri));
      if (source && vscode.window.activeTextEditor === view) {
        const line = view.selection.active.line;
        this.show(source, statements.filter((each) => each.lines.includes(line)).map((each) => each.source));
      } else if (source) {
        const lines = selected(statements, source.selection).flatMap((each) => each.lines);
        this.show(view, lines.sort((a, b) => a - b).map((line) => new vscode.Range(line, 0, line, 0)));
      }
    }
  }

  dispose(): void {
    this.mark.dispose();
  }

  private statementsOf(view: vscode.TextEditor): Statement[] {
    return this.listings.originsOf(view.document.uri).map(({ source: { start, end }, lines }) => ({
      source: new vscode.Range(start.line, start.character, end.line, end.character),
      lines,
    }));
  }

  private show(editor: vscode.TextEditor, ranges: vscode.Range[]): void {
    editor.setDecorations(this.mark, ranges);
    const inSight = ranges.some((range) => editor.visibleRanges.some((visible) => visible.contains(range.start)));
    if (ranges[0] && !inSight) {
      editor.revealRange(ranges[0], vscode.TextEditorRevealType.InCenter);
    }
  }
}

function editorOf(source: vscode.Uri): vscode.TextEditor | undefined {
  const editors = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors];
  return editors.find((editor) => editor?.document.uri.toString() === source.toString());
}

/** The statements that the selection touches or, between statements, all on its line. */
function selected(statements: Statement[], selection: vscode.Selection): Statement[] {
  const touched = statements.filter((each) => each.source.intersection(selection));
  return touched.length > 0 ? touched : statements.filter((each) => each.source.start.line === selection.active.line);
}
