import { join } from "node:path";
import * as vscode from "vscode";
import {
  DidChangeConfigurationNotification,
  DidChangeWatchedFilesNotification,
  FileChangeType,
  LanguageClient,
  type Range,
  type StaticFeature,
} from "vscode-languageclient/node";
import { SET_INCLUDE_PATH, setIncludePath } from "./include-paths";
import { findJava } from "./java";

/** A text that the server makes of a program, and which statements its lines come from. */
export interface Listing {
  text: string;
  origins: { source: Range; lines: number[] }[];
  /** Why the text is not the whole program. */
  notices: string[];
}

export type ListingKind = "assembly" | "lowered";

const OWN_CAPABILITIES: StaticFeature = {
  fillClientCapabilities(capabilities) {
    capabilities.experimental = { asksForDirectories: true, showsListings: true };
  },
  initialize: () => undefined,
  getState: () => ({ kind: "static" }),
  clear: () => undefined,
};

/** The `loopc lsp` process. Each start or stop waits for the one before, so that there is never a second one. */
export class Server {
  private client: Promise<LanguageClient | undefined> = Promise.resolve(undefined);

  constructor(
    /** Where the compiler and the options of its JVM are. */
    private readonly folder: string,
    private readonly log: vscode.OutputChannel,
    private readonly sources: vscode.FileSystemWatcher,
    private readonly onListingsChanged: () => void,
  ) {}

  async restart(): Promise<void> {
    this.client = this.stop().then(() => this.start());
    await this.client;
  }

  async stop(): Promise<void> {
    const client = await this.client;
    if (client?.isRunning()) {
      await client.dispose().catch((failure: unknown) => {
        this.log.appendLine(String(failure));
      });
    }
  }

  async sendSettings(): Promise<void> {
    const client = await this.client;
    await client?.sendNotification(DidChangeConfigurationNotification.type, { settings: currentSettings() });
  }

  /** A folder that is moved or copied comes without news of the files in it. */
  async sendNewFolder(folder: vscode.Uri): Promise<void> {
    const client = await this.client;
    const changes = [{ uri: folder.toString(), type: FileChangeType.Created }];
    await client?.sendNotification(DidChangeWatchedFilesNotification.type, { changes });
  }

  /** Gives nothing without a server or without the source. Rejects if an edit overtakes the request. */
  async listing(kind: ListingKind, source: vscode.Uri): Promise<Listing | undefined> {
    const client = await this.client;
    return (await client?.sendRequest<Listing | null>(`loopc/${kind}`, { uri: source.toString() })) ?? undefined;
  }

  private async start(): Promise<LanguageClient | undefined> {
    try {
      const client = new LanguageClient(
        "loopc",
        "loopc",
        {
          command: await findJava(configuredJavaHome()),
          args: [`@${join(this.folder, "jvm.options")}`, "-jar", join(this.folder, "loopc.jar"), "lsp"],
          // Java reads file names in the locale's encoding, which under "C" has no accents.
          options: { env: { ...process.env, LC_ALL: "C.UTF-8" } },
        },
        {
          documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "jasmin" })),
          initializationOptions: currentSettings,
          synchronize: { fileEvents: this.sources },
          outputChannel: this.log,
          middleware: {
            executeCommand: (command, words, next): unknown =>
              command === SET_INCLUDE_PATH ? setIncludePath(...(words as [string, string?])) : next(command, words),
          },
        },
      );
      client.registerFeature(OWN_CAPABILITIES);
      client.onNotification("loopc/listingsChanged", this.onListingsChanged);
      await client.start();
      return client;
    } catch (failure) {
      void offerSettings(failure instanceof Error ? failure.message : String(failure));
      return undefined;
    }
  }
}

function configuredJavaHome(): string {
  const home = vscode.workspace.getConfiguration("loopc").get("javaHome") ?? "";
  if (typeof home === "string") {
    return home;
  }
  void offerSettings(`The setting loopc.javaHome is malformed, and is ignored: expected a string, but found ${JSON.stringify(home)}.`);
  return "";
}

function currentSettings(): { loopc: unknown } {
  return { loopc: vscode.workspace.getConfiguration().get("loopc") };
}

async function offerSettings(problem: string): Promise<void> {
  if (await vscode.window.showErrorMessage(problem, "Open Settings")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "loopc.");
  }
}
