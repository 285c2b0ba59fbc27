import { Engine } from "../analysis/engine";
import type { Snapshot } from "../analysis/snapshot";
import { createCompiler } from "../host/compiler/process";
import { findProject } from "../host/discover";
import { readProjectFiles } from "../host/disk";
import type { CompileOptions } from "../project/compiler";
import { settingsInvalid } from "../rules/checks/settings-invalid";
import { UserError, type FileProblem } from "../text/errors";
import { compileFlagsOf } from "./options";

export interface OpenProject {
  readonly root: string;
  readonly snapshot: Snapshot;
}

/** For commands that analyse more than once. The engine ends with `work`. */
export async function withEngine<T>(
  dir: string,
  options: CompileOptions,
  work: (engine: Engine, root: string) => Promise<T>,
): Promise<T> {
  const root = findProject(dir);
  const engine = new Engine(createCompiler(root), compileFlagsOf(options));
  try {
    return await work(engine, root);
  } finally {
    engine.dispose();
  }
}

export async function openProject(dir: string, options: CompileOptions): Promise<OpenProject> {
  const project = await withEngine(dir, options, async (engine, root) => ({
    root,
    snapshot: await engine.analyze(readProjectFiles(root)),
  }));
  reportProblems(project.snapshot);
  return project;
}

/** Says what did not compile or load. A faulty sqlx-lineage.yaml stops the command: it may hold compile options. */
export function reportProblems(snapshot: Snapshot): void {
  const describe = ({ file, span, message }: FileProblem): string => {
    const { line = 0, character = 0 } = snapshot.files.get(file)?.lines.positionAt(span.start) ?? {};
    return `${file}:${line + 1}:${character + 1}: ${message}`;
  };
  if (snapshot.config.problems.length > 0) throw new UserError(snapshot.config.problems.map(describe).join("\n"));
  // The analysis goes on without the settings that it cannot read, so the names of tables may be wrong.
  const settings = (settingsInvalid.checkProject?.(snapshot) ?? []).filter(({ atMost }) => atMost === undefined);
  if (snapshot.compiled.warning) console.error(describe(snapshot.compiled.warning));
  for (const problem of [...settings, ...snapshot.fileProblems, ...snapshot.compiled.problems])
    console.error(describe(problem));
}
