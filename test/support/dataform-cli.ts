// Dataform's own command line, as the judge of what a project compiles to.
import { execFile } from "node:child_process";
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { targetId } from "../../server/src/project/action";
import { installCore, packageFolder } from "../host/compiler/support";
import { cleanEnvironment } from "./cli";
import { temporaryFolder } from "./projects";

const KINDS = ["tables", "operations", "assertions", "declarations", "notebooks", "dataPreparations"];
const SQL_FIELDS = "preOps query queries postOps incrementalPreOps incrementalQuery incrementalPostOps".split(" ");

/** It rejects if the project does not compile. */
export async function actionsFromDataform(project, flags = []) {
  const root = temporaryFolder();
  cpSync(project, root, { recursive: true });
  // With a core in node_modules and no version in the settings, the command has nothing to download.
  installCore(root);
  writeFileSync(join(root, "package.json"), '{ "dependencies": { "@dataform/core": "3.0.62" } }');
  const settings = join(root, "workflow_settings.yaml");
  if (existsSync(settings))
    writeFileSync(settings, readFileSync(settings, "utf8").replace(/^dataformCoreVersion.*/m, ""));
  const command = [join(packageFolder("@dataform/cli"), "bundle.js"), "compile", root, "--json", "--timeout=2m"];
  // The command leaves a log in its working folder.
  const options = { cwd: root, env: cleanEnvironment(), maxBuffer: Infinity };
  const graph = JSON.parse((await promisify(execFile)(process.execPath, [...command, ...flags], options)).stdout);
  return KINDS.flatMap((kind) => graph[kind] ?? []);
}

/** Each action's dependencies and SQL, by id. */
export async function compileWithDataform(project, flags = []) {
  const actions = (await actionsFromDataform(project, flags)).map((action) => [
    targetId(action.target),
    {
      dependencies: (action.dependencyTargets ?? []).map(targetId).sort(),
      sql: SQL_FIELDS.flatMap((field) => action[field] ?? []).map((text) => text.trim()),
    },
  ]);
  return Object.fromEntries(actions);
}
