// Installs the packaged extension into code-server, and uses it in headless Chromium as a programmer would.
// Usage: npm test -- CODE_SERVER CHROMIUM. Screenshots go to target/screenshots.
import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { chromium, type Locator, type Page } from "playwright-core";
import { CodeServer } from "./code-server";

const PATIENCE_MILLISECONDS = 90_000;

class Workbench {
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
  async marked(editor: number): Promise<string[]> {
    const marks = this.editor(editor).locator(".view-overlays > div:has([class*=TextEditorDecorationType])");
    await marks.first().waitFor({ state: "attached" });
    const texts = [];
    for (const mark of await marks.all()) {
      const top = /top: ?(\d+px)/.exec((await mark.getAttribute("style")) ?? "")?.[1] ?? "";
      texts.push(await this.editor(editor).locator(`.view-line[style*="top:${top}"]`).innerText());
    }
    return texts.map((text) => text.replace(/\s+/g, " ").trim());
  }

  async passed(step: string): Promise<void> {
    await this.page.screenshot({ path: `target/screenshots/${step}.png` });
    console.log(`passed: ${step}`);
  }
}

async function edit(workbench: Workbench, server: CodeServer): Promise<void> {
  const { page } = workbench;
  await page.getByRole("treeitem", { name: "checksum.jazz" }).dblclick();
  await workbench.line(0, /table:rdi/).waitFor();
  await workbench.command("Toggle Primary Side Bar Visibility");
  await workbench.passed("hints");

  await workbench.goTo(21, 26);
  await page.keyboard.type("\nrow = saved;");
  await workbench.editor(0).locator(".squiggly-error").waitFor();
  await workbench.goTo(22, 6);
  await workbench.command("Show or Focus Hover");
  await page.locator(".monaco-hover").getByText("`row` is the counter of a loop").waitFor();
  await workbench.passed("error");

  await page.keyboard.press("Escape");
  await page.keyboard.press("Control+.");
  await page.locator(".action-widget").getByText("Spill the counter with").waitFor();
  await page.keyboard.press("Enter");
  await workbench.line(0, /\[spill=saved\].*regs/).waitFor();
  await workbench.editor(0).locator(".squiggly-error").waitFor({ state: "detached" });
  await workbench.passed("quick-fix");

  await workbench.command("Show Assembly");
  await workbench.line(1, /mix:/).waitFor();
  await workbench.goTo(19, 24);
  assert.match((await workbench.marked(1)).join("\n"), /^call \S*mix\S*$/m);
  await workbench.passed("assembly");

  await workbench.goTo(20, 15);
  await page.keyboard.type("0");
  await workbench.line(1, /\$160/).waitFor();
  await workbench.command("Show Lowered Jasmin");
  await workbench.line(1, /while\s\(row/).waitFor();
  await workbench.passed("lowered");

  server.configure({ "loopc.javaHome": resolve("target/no java here") });
  await page.locator(".notification-toast").getByText("loopc needs Java 17 or later, and found none").waitFor();
  await workbench.passed("no-java");
}

async function browse(executablePath: string, url: URL, server: CodeServer): Promise<void> {
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  const page = await browser.newPage({ viewport: { width: 1400, height: 580 } });
  page.setDefaultTimeout(PATIENCE_MILLISECONDS);
  await page.route(
    (request) => request.host !== url.host,
    (route) => route.abort(),
  );
  try {
    await page.goto(url.href);
    await edit(new Workbench(page), server);
  } catch (failure) {
    await page.screenshot({ path: "target/screenshots/failure.png" });
    throw failure;
  } finally {
    await browser.close();
  }
}

async function main(program?: string, browser?: string): Promise<void> {
  assert(program && browser, "usage: npm test -- CODE_SERVER CHROMIUM");
  const scratch = mkdtempSync(join(tmpdir(), "loopc-"));
  try {
    const folder = join(scratch, "my project");
    mkdirSync(folder);
    copyFileSync("test/checksum.jazz", join(folder, "checksum.jazz"));
    const server = new CodeServer(program, join(scratch, "home"));
    server.configure({});
    server.install(resolve("target/loopc.vsix"));
    await server.serve((address) => browse(browser, new URL(`?folder=${encodeURIComponent(folder)}`, address), server));
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}

void main(...process.argv.slice(2));
