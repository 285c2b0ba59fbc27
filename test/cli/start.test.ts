import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { runCli } from "../support/cli";
import { view, writeProject } from "../support/projects";

const WATCH = fileURLToPath(new URL("watch-start.cjs", import.meta.url));

/** For each process of the run, whether each of its scripts came from a cache. */
async function scriptsOf(args, cwd) {
  const logs = writeProject({});
  const env = { WATCH_LOGS: logs };
  const { stdout } = await runCli(args, { cwd, env, shell: `"$1" --require "${WATCH}" "\${@:2}"` });
  const names = readdirSync(logs).filter((name) => name.endsWith(".log"));
  return { stdout, processes: names.map((name) => readFileSync(join(logs, name), "utf8").trim()).sort() };
}

const COMMAND = "cli-quick-bundle.js cached";
const COMPILER = "compiler-bundle.js cached compiler-guest.js cached dataform-core-3.js cached";

test.skipIf(process.platform === "win32")("one compiler runs, and every bundle comes from its cache", async () => {
  const root = writeProject({ "a.sqlx": view("SELECT 1 AS n") });
  expect((await scriptsOf(["lint"], root)).processes).toEqual([COMMAND, COMPILER]);
  expect((await scriptsOf(["graph", "--format", "json", root])).processes).toEqual([COMMAND, COMPILER]);
  expect((await scriptsOf(["document", root])).processes).toEqual(["cli-bundle.js cached", COMPILER]);
});

test.skipIf(process.platform === "win32")("a compiler for the wrong project runs no core", async () => {
  const wrong = writeProject({ "a.sqlx": view("SELECT 1 AS n") });
  const meant = writeProject({ "b.sqlx": view("SELECT 1 AS n") });
  // A file is no folder, so the guess is the working one.
  const { stdout, processes } = await scriptsOf(["graph", join(meant, "workflow_settings.yaml")], wrong);
  expect(stdout).toContain("demo.shop.b");
  expect(processes.filter((scripts) => scripts.includes("dataform-core"))).toEqual([COMPILER]);
});

test.skipIf(process.platform === "win32")("a working folder that is gone does not stop the start", async () => {
  const file = join(writeProject({ "a.sqlx": view("SELECT 1 AS n") }), "definitions/a.sqlx");
  const shell = 'mkdir gone && cd gone && rmdir ../gone && "$@"';
  expect(await runCli(["lint", file], { cwd: writeProject({}), shell })).toMatchObject({ code: 0, stderr: "" });
});
