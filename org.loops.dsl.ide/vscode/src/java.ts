import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";

const OLDEST_RELEASE = 17;

/** The command that starts a recent enough Java. Rejects with a message for the user if there is none. */
export async function findJava(configuredHome: string): Promise<string> {
  const { command, origin } = candidate(configuredHome);
  const needs = `loopc needs Java ${String(OLDEST_RELEASE)} or later`;
  const { stderr } = await promisify(execFile)(command, ["-version"]).catch(() => {
    throw new Error(`${needs}, and found none ${origin}. Install it, or set loopc.javaHome.`);
  });
  // Java 8 calls itself 1.8.
  const release = /version "(?:1\.)?(\d+)/.exec(stderr)?.[1];
  if (release !== undefined && Number(release) < OLDEST_RELEASE) {
    throw new Error(`${needs}, but found Java ${release} ${origin}. Install a newer one, or set loopc.javaHome.`);
  }
  return command;
}

function candidate(configuredHome: string): { command: string; origin: string } {
  const home = configuredHome || process.env.JAVA_HOME;
  return home
    ? { command: join(home, "bin", "java"), origin: `in ${home} (${configuredHome ? "loopc.javaHome" : "JAVA_HOME"})` }
    : { command: "java", origin: "on the path" };
}
