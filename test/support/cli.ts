import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

export const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));

/** The user's own catalog, proxy and credentials must never reach a test. */
export function cleanEnvironment(extra = {}) {
  const kept = Object.entries(process.env).filter(
    ([name]) => !/^(OPENLINEAGE|GOOGLE|GCLOUD|CLOUDSDK)|_proxy$/i.test(name),
  );
  const nowhere = fileURLToPath(new URL("no-home", import.meta.url));
  const homes = { HOME: nowhere, USERPROFILE: nowhere, APPDATA: nowhere };
  return { ...Object.fromEntries(kept), ...homes, METADATA_SERVER_DETECTION: "none", ...extra };
}

/**
 * Runs the built command. It does not block, so a receiver in the test's own process can answer it.
 * A `shell` script runs it as "$@".
 */
export async function runCli(args, { cwd, env, shell } = {}) {
  const [program, ...rest] = [...(shell ? ["bash", "-c", shell, "bash"] : []), process.execPath, CLI, ...args];
  const child = spawn(program, rest, {
    cwd,
    env: cleanEnvironment(env),
    stdio: ["ignore", "pipe", "pipe"],
  });
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return { code, stdout, stderr };
}
