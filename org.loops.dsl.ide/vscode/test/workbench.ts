import assert from "node:assert/strict";
import type { Locator, Page } from "playwright-core";

export const PATIENCE_MILLISECONDS = 90_000;

/** What a programmer sees and does in the window. */
export class Workbench {
  constructor(readonly page: Page) {}

  /** The editors from the left. */
  editor(index: number): Locator {
    return this.page.locator(".editor-group-container").nth(index).locator(".editor-instance .monaco-editor").first();
  }

  line(editor: number, text: RegExp): Locator {
    return this.editor(editor).locator(".view-line").filter({ hasText: text }).first();
  }

  /** Types into the palette, and takes the entry that has this label. */
  async pick(typed: string, label: string): Promise<void> {
    await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-widget input").fill(typed);
    await this.page.locator(".quick-input-list .monaco-list-row").filter({ hasText: label }).first().click();
    await this.page.locator(".quick-input-widget").waitFor({ state: "hidden" });
  }

  async command(title: string): Promise<void> {
    await this.pick(`>${title}`, title);
  }

  async goTo(line: number, column: number): Promise<void> {
    await this.pick(`:${String(line)}:${String(column)}`, String(line));
  }

  /** The text of the lines that have the extension's mark behind them. */
  private async marked(editor: number): Promise<string> {
    const marks = this.editor(editor).locator(".view-overlays > div:has([class*=TextEditorDecorationType])");
    const tops = await marks.evaluateAll((all) => all.map((mark) => mark.style.top));
    const texts = await this.editor(editor)
      .locator(".view-line")
      .evaluateAll((all, wanted) => all.filter((line) => wanted.includes(line.style.top)).map((line) => line.textContent), tops);
    return texts.map((text) => text.replace(/\s+/g, " ").trim()).join("\n");
  }

  /** The marks follow the server's answer, so this waits until they are behind such lines. */
  async awaitMarked(editor: number, expected: RegExp): Promise<void> {
    const deadline = Date.now() + PATIENCE_MILLISECONDS;
    let marked = await this.marked(editor);
    while (!expected.test(marked) && Date.now() < deadline) {
      await this.page.waitForTimeout(100);
      marked = await this.marked(editor);
    }
    assert.match(marked, expected);
  }

  /** That of a word in a line of the first editor. */
  async colour(line: RegExp, word: string): Promise<string> {
    const token = this.line(0, line).locator("span > span").filter({ hasText: word }).first();
    return token.evaluate((element) => getComputedStyle(element).color);
  }

  /** The grammar colours a word at once, and the server a moment later. */
  async awaitColour(line: RegExp, word: string, expected: string): Promise<void> {
    const deadline = Date.now() + PATIENCE_MILLISECONDS;
    while ((await this.colour(line, word)) !== expected && Date.now() < deadline) {
      await this.page.waitForTimeout(100);
    }
    assert.equal(await this.colour(line, word), expected);
  }

  /** Without a grammar, all words of a line have one colour. */
  async awaitColoured(editor: number, line: RegExp): Promise<void> {
    await this.line(editor, line).locator("span > span:not(.mtk1)").first().waitFor();
  }

  toast(text: string): Locator {
    return this.page.locator(".notification-toast").filter({ hasText: text });
  }

  async quickFix(title: string): Promise<void> {
    await this.page.keyboard.press("Control+.");
    await this.page.locator(".action-widget .focused").getByText(title).waitFor();
    await this.page.keyboard.press("Enter");
  }

  async passed(step: string): Promise<void> {
    await this.page.screenshot({ path: `target/screenshots/${step}.png` });
    console.log(`passed: ${step}`);
  }
}
