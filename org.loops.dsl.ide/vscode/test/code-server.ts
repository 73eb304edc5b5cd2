import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { createInterface } from "node:readline";

const SETTINGS = {
  "workbench.colorTheme": "Default Light Modern",
  "workbench.startupEditor": "none",
  "workbench.activityBar.location": "hidden",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.stickyScroll.enabled": false,
  "editor.scrollBeyondLastLine": false,
  "editor.quickSuggestions": { other: false },
  "extensions.autoCheckUpdates": false,
  "files.autoSave": "off",
  "telemetry.telemetryLevel": "off",
};

/** A VS Code on loopback, with all its state in one directory. */
export class CodeServer {
  private readonly options: string[];
  private readonly env: NodeJS.ProcessEnv;

  constructor(
    private readonly program: string,
    private readonly home: string,
  ) {
    this.options = ["--user-data-dir", home, "--extensions-dir", join(home, "extensions"), "--config", join(home, "config.yaml")];
    // It needs the Node.js that it came with, and must ask no marketplace.
    const PATH = [dirname(program), process.env.PATH].join(delimiter);
    this.env = { ...process.env, PATH, XDG_DATA_HOME: home, EXTENSIONS_GALLERY: "{}" };
    this.write("User", SETTINGS);
  }

  install(vsix: string): void {
    // Some start scripts of code-server split an argument at each space.
    const copy = join(this.home, "extension.vsix");
    copyFileSync(vsix, copy);
    execFileSync(this.program, [...this.options, "--install-extension", copy], { env: this.env, stdio: "inherit" });
  }

  /** A running editor notices the change. */
  configure(settings: object): void {
    this.write("Machine", settings);
  }

  async serve(use: (address: string) => Promise<void>): Promise<void> {
    const quiet = ["--disable-telemetry", "--disable-update-check", "--disable-workspace-trust", "--disable-proxy"];
    const server = spawn(this.program, [...this.options, ...quiet, "--bind-addr", "127.0.0.1:0", "--auth", "none"], {
      env: this.env,
      stdio: ["ignore", "pipe", "inherit"],
      detached: true,
    });
    const ended = once(server, "exit");
    try {
      for await (const line of createInterface(server.stdout)) {
        const address = /listening on (http:\S+)/.exec(line)?.[1];
        if (address !== undefined) {
          await use(address);
          return;
        }
      }
      throw new Error("code-server has ended without listening");
    } finally {
      if (server.pid !== undefined && server.exitCode === null) {
        // The whole group, which has the extension host and the language server.
        process.kill(-server.pid);
        await ended;
      }
    }
  }

  private write(scope: string, settings: object): void {
    mkdirSync(join(this.home, scope), { recursive: true });
    writeFileSync(join(this.home, scope, "settings.json"), JSON.stringify(settings));
  }
}
