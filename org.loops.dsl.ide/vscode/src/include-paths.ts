import { relative } from "node:path";
import * as vscode from "vscode";

/** The command of the server's quick fix. The server would forget the path, so the extension saves it instead. */
export const SET_INCLUDE_PATH = "loopc.setIncludePath";

/** Writes the workspace's settings or, without a folder, the user's. Asks for the directory if none is given. */
export async function setIncludePath(name: string, given?: string): Promise<void> {
  const directory = given ?? (await askForDirectory(name));
  if (directory === undefined) {
    return;
  }
  const settings = vscode.workspace.getConfiguration("loopc");
  const written = settings.inspect("includePaths");
  const folder = vscode.workspace.workspaceFolders?.[0];
  const others = folder ? written?.workspaceValue : written?.globalValue;
  await settings.update(
    "includePaths",
    { ...(typeof others === "object" && !Array.isArray(others) ? others : {}), [name]: portable(directory, folder) },
    folder ? vscode.ConfigurationTarget.Workspace : vscode.ConfigurationTarget.Global,
  );
}

async function askForDirectory(name: string): Promise<string | undefined> {
  const chosen = await vscode.window.showOpenDialog({
    title: `The directory of ${name}`,
    canSelectFiles: false,
    canSelectFolders: true,
  });
  return chosen?.[0]?.fsPath;
}

/** A relative path also holds in a colleague's checkout. */
function portable(directory: string, folder: vscode.WorkspaceFolder | undefined): string {
  return folder ? relative(folder.uri.fsPath, directory) || "." : directory;
}
