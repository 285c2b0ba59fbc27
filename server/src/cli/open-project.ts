import type { Snapshot } from "../analysis/snapshot";
import { findProject } from "../host/discover";
import type { CompileOptions } from "../project/compiler";
import { faultsInSettings } from "../rules/linter";
import { UserError, type FileProblem } from "../text/errors";
import { Project } from "../workspace/project";
import { compileFlagsOf } from "./options";

export interface OpenProject {
  readonly root: string;
  readonly snapshot: Snapshot;
}

/** The compiler ends with `work`. */
export async function withProject<T>(
  dir: string,
  options: CompileOptions,
  work: (project: Project) => Promise<T>,
): Promise<T> {
  const project = new Project(findProject(dir), { flags: compileFlagsOf(options), sourceMaps: options.sourceMaps });
  try {
    return await work(project);
  } finally {
    project.dispose();
  }
}

export async function openProject(dir: string, options: CompileOptions): Promise<OpenProject> {
  return withProject(dir, options, async (project) => {
    const snapshot = await project.analyzeLast();
    reportProblems(snapshot);
    return { root: project.root, snapshot };
  });
}

/** Says what did not compile or load. A faulty sqlx-lineage.yaml stops the command: it may hold compile options. */
export function reportProblems(snapshot: Snapshot): void {
  const describe = ({ file, span, message }: FileProblem): string => {
    const { line, character } = snapshot.files.rangeOf({ file, span }).start;
    return `${file}:${line + 1}:${character + 1}: ${message}`;
  };
  if (snapshot.config.problems.length > 0) throw new UserError(snapshot.config.problems.map(describe).join("\n"));
  const settings = faultsInSettings(snapshot);
  if (snapshot.compiled.warning) console.error(describe(snapshot.compiled.warning));
  for (const problem of [
    ...settings,
    ...snapshot.fileProblems,
    ...snapshot.compiled.problems,
    ...snapshot.compiled.linkProblems,
  ])
    console.error(describe(problem));
}
