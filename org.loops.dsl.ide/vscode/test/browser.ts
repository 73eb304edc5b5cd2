// Installs the packaged extension into code-server, and uses it in headless Chromium as a programmer would.
// Usage: npm test -- CODE_SERVER CHROMIUM. Screenshots go to target/screenshots.
import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { chromium } from "playwright-core";
import { CodeServer } from "./code-server";
import { PATIENCE_MILLISECONDS, Workbench } from "./workbench";

const CALL = /^call \S*mix\S*$/m;
const SECRET = "rgb(214, 64, 159)";

async function edit(workbench: Workbench): Promise<void> {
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
  await workbench.quickFix("Spill the counter with");
  await workbench.line(0, /\[spill=saved\].*regs/).waitFor();
  await workbench.editor(0).locator(".squiggly-error").waitFor({ state: "detached" });
  await workbench.passed("quick-fix");
}

async function showListings(workbench: Workbench): Promise<void> {
  const { page } = workbench;
  await workbench.command("Show Assembly");
  await workbench.line(1, /mix:/).waitFor();
  await workbench.goTo(19, 24);
  await workbench.awaitMarked(1, CALL);
  await workbench.passed("assembly");

  // None of these changes the assembly, and the cursor stays in the call.
  await workbench.goTo(19, 5);
  for (const [key, line] of [["Enter", "Ln 20"], ["Enter", "Ln 21"], ["Control+z", "Ln 20"], ["Control+z", "Ln 19"]] as const) {
    await page.keyboard.press(key);
    await page.locator(".statusbar").getByText(line).waitFor();
    await workbench.awaitMarked(1, CALL);
  }
  await workbench.passed("moved-lines");

  await workbench.command("File: Save");
  await page.reload();
  await workbench.line(1, /mix/).waitFor();
  await workbench.line(0, /total/).click();
  await workbench.goTo(19, 24);
  await workbench.awaitMarked(1, CALL);
  await workbench.awaitColoured(1, /call/);
  await workbench.passed("reload");

  await workbench.goTo(5, 3);
  await page.keyboard.type("y");
  await page.locator(".statusbar").getByText("Functions that have errors are left out").waitFor();
  await workbench.passed("notice");
  await page.keyboard.press("Backspace");
  await page.locator(".statusbar").getByText("Functions that have errors").waitFor({ state: "hidden" });

  await workbench.goTo(20, 15);
  await page.keyboard.type("0");
  await workbench.line(1, /\$160/).waitFor();
  await workbench.command("Show Lowered Jasmin");
  await workbench.line(1, /while\s\(row/).waitFor();
  await workbench.passed("lowered");
  await workbench.command("Close Editors in Other Groups");
}

async function moveSource(workbench: Workbench, folder: string): Promise<void> {
  const { page } = workbench;
  await workbench.command("File: Revert File");
  await workbench.command("Show Assembly");
  await workbench.line(1, /mix/).waitFor();
  await workbench.command("Toggle Primary Side Bar Visibility");
  await page.getByRole("treeitem", { name: "checksum.jazz" }).click();
  await page.keyboard.press("F2");
  await page.locator(".explorer-folders-view input").fill("rows.jazz");
  await page.keyboard.press("Enter");
  await page.getByRole("tab", { name: "rows.s" }).waitFor();
  await page.getByRole("tab", { name: "checksum.s" }).waitFor({ state: "detached" });
  await workbench.command("Toggle Primary Side Bar Visibility");
  await workbench.command("Focus First Editor Group");
  await workbench.goTo(5, 11);
  await page.keyboard.press("Backspace");
  await workbench.line(1, /rol\S*\s+\$3,/).waitFor();
  await workbench.passed("renamed-source");

  await workbench.command("Revert and Close Editor");
  rmSync(join(folder, "rows.jazz"));
  await page.locator(".statusbar").getByText("rows.jazz is gone").waitFor();
  await workbench.passed("deleted-source");
  await workbench.command("View: Close All Editor Groups");
}

async function runTest(workbench: Workbench): Promise<void> {
  const marks = workbench.editor(0).locator(".squiggly-error");
  await workbench.pick("halves.jazz", "halves.jazz");
  await workbench.editor(0).locator(".codelens-decoration").getByText("Run test").click();
  await workbench.toast("halves failed").getByText("left: 42").waitFor();
  await marks.waitFor();
  await workbench.passed("failed-test");

  await workbench.goTo(4, 30);
  await workbench.page.keyboard.type("2");
  await marks.waitFor({ state: "detached" });
  await workbench.command("Run Test at Cursor");
  await workbench.toast("halves passed").waitFor();
  await workbench.passed("passed-test");
  await workbench.command("Clear All Notifications");
  await workbench.command("Revert and Close Editor");
}

async function leak(workbench: Workbench): Promise<void> {
  const { page } = workbench;
  const marks = workbench.editor(0).locator(".squiggly-error");
  await workbench.pick("tags.jazz", "tags.jazz");
  await workbench.awaitColour(/export/, "expected", SECRET);
  assert.notEqual(await workbench.colour(/return/, "equal"), SECRET);
  assert.equal(await marks.count(), 0);
  await workbench.passed("secret-colour");

  await workbench.goTo(4, 13);
  await page.keyboard.insertText("\nequal = for all i in (0..15): (tag[i] == expected[i]);");
  // Only the whole statement compiles, so after this hint no mark is left from half of it.
  await workbench.line(0, /for\sall.*regs/).waitFor();
  await marks.waitFor();
  await page.keyboard.press("F8");
  await page.locator(".marker-widget").getByText("where this loop stops depends on `tag`").waitFor();
  await page.locator(".marker-widget").getByText("`tag` is declared secret").waitFor();
  await workbench.passed("leak");

  await page.keyboard.press("Escape");
  await workbench.quickFix("Add `#[constant_time]`");
  await workbench.line(0, /#\[constant_time\]/).waitFor();
  await marks.waitFor({ state: "detached" });
  await workbench.awaitColour(/return/, "equal", SECRET);
  await workbench.passed("leak-fixed");
}

async function findLibraries(workbench: Workbench, folder: string): Promise<void> {
  const { page } = workbench;
  const marks = workbench.editor(0).locator(".squiggly-error");
  await workbench.pick("poly.jinc", "poly.jinc");
  await workbench.line(0, /hash\.jinc/).waitFor();
  await marks.waitFor();
  await workbench.goTo(1, 12);
  await workbench.quickFix("Set the include path `Keccak`");
  await marks.waitFor({ state: "detached" });
  await workbench.line(0, /seed:rax/).waitFor();
  await workbench.passed("include-path");

  await workbench.goTo(1, 1);
  await page.keyboard.insertText('from Tables require "zetas.jinc"\n');
  await marks.waitFor();
  await workbench.goTo(1, 8);
  await workbench.quickFix("Choose the include path `Tables`");
  await page.locator(".quick-input-list").getByText(".vscode").waitFor();
  await page.locator(".quick-input-widget input").fill(join(folder, "../elsewhere/"));
  await page.locator(".quick-input-list").getByText(".vscode").waitFor({ state: "detached" });
  await page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
  await marks.waitFor({ state: "detached" });
  assert.deepEqual(JSON.parse(readFileSync(join(folder, ".vscode/settings.json"), "utf8")), {
    "loopc.includePaths": { Keccak: "../formosa-keccak/src", Tables: "../elsewhere" },
  });
  await workbench.passed("chosen-path");
}

async function changeOnDisk(workbench: Workbench, folder: string): Promise<void> {
  const marks = workbench.editor(0).locator(".squiggly-error");
  const library = join(folder, "../formosa-keccak/src/permute.jinc");
  const text = readFileSync(library, "utf8");
  writeFileSync(library, text.replace("permute", "shuffle"));
  await marks.waitFor();
  writeFileSync(library, text);
  await marks.waitFor({ state: "detached" });
  await workbench.passed("changed-library");

  await workbench.goTo(5, 12);
  await workbench.page.keyboard.press("F2");
  await workbench.page.locator(".rename-box input").fill("shuffle");
  await workbench.page.keyboard.press("Enter");
  await workbench.page.getByText("which other programs may share").first().waitFor();
  await workbench.passed("refused-rename");
  await workbench.command("Clear All Notifications");

  // Only a program in that folder declares what this file uses.
  await workbench.pick("sized.jinc", "sized.jinc");
  await workbench.line(0, /SIZE/).waitFor();
  renameSync(join(folder, "variants"), join(folder, "../variants"));
  await marks.waitFor();
  renameSync(join(folder, "../variants"), join(folder, "other variants"));
  await marks.waitFor({ state: "detached" });
  await workbench.passed("moved-folder");
}

async function fillSnippet(workbench: Workbench): Promise<void> {
  const { page } = workbench;
  const proposals = page.locator(".suggest-widget.visible");
  await page.keyboard.press("Control+End");
  await page.keyboard.type("export");
  await page.keyboard.press("Control+Space");
  await proposals.getByText("export fn …").click();
  await workbench.line(0, /export\sfn\sname/).waitFor();
  for (const name of ["n", "in", "s"]) {
    await page.keyboard.type(name);
    await page.keyboard.press("Control+Space");
    await proposals.getByText("No suggestions").waitFor();
    await page.keyboard.press("Tab");
  }
  await workbench.line(0, /fn\sn\(reg\su64\sin\W/).waitFor();
  await workbench.line(0, /return\ss;/).waitFor();
  await workbench.passed("snippet");
  await workbench.command("Revert and Close Editor");
  await workbench.line(0, /seed:rax/).waitFor();
}

async function misconfigure(workbench: Workbench, server: CodeServer): Promise<void> {
  server.configure({ "loopc.compilerFlags": ["-I Keccak=.."], "loopc.inlayHints.registers": false });
  await workbench.toast("The setting loopc.compilerFlags is ignored").waitFor();
  await workbench.line(0, /seed:rax/).waitFor({ state: "detached" });
  assert.equal(await workbench.toast("loopc").count(), 1);
  await workbench.passed("bad-flags");

  server.configure({ "loopc.javaHome": 17 });
  await workbench.toast("The setting loopc.javaHome is malformed").waitFor();
  await workbench.line(0, /seed:rax/).waitFor();
  await workbench.passed("bad-java");

  server.configure({ "loopc.javaHome": resolve("target/no java here") });
  await workbench.toast("loopc needs Java 17 or later, and found none").waitFor();
  await workbench.passed("no-java");
}

async function browse(executablePath: string, address: string, folder: string, server: CodeServer): Promise<void> {
  const url = new URL(`?folder=${encodeURIComponent(folder)}`, address);
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  const page = await browser.newPage({ viewport: { width: 1400, height: 580 } });
  page.setDefaultTimeout(PATIENCE_MILLISECONDS);
  await page.route(
    (request) => request.host !== url.host,
    (route) => route.abort(),
  );
  try {
    await page.goto(url.href);
    const workbench = new Workbench(page);
    await edit(workbench);
    await showListings(workbench);
    await moveSource(workbench, folder);
    await runTest(workbench);
    await leak(workbench);
    await findLibraries(workbench, folder);
    await changeOnDisk(workbench, folder);
    await fillSnippet(workbench);
    await misconfigure(workbench, server);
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
    cpSync("test/project", folder, { recursive: true });
    cpSync("test/libraries", scratch, { recursive: true });
    const server = new CodeServer(program, join(scratch, "home"));
    server.configure({});
    server.install(resolve("target/loopc.vsix"));
    await server.serve((address) => browse(browser, address, folder, server));
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}

void main(...process.argv.slice(2));
