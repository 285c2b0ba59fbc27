// Narrows an analysis to the findings that a caller asked about.
import { concerns } from "../rules/causes";
import type { Diagnostic } from "../rules/diagnostic";
import { newFindings } from "../rules/new-findings";
import { select } from "../semantics/selectors";
import { groupBy } from "../text/maps";
import type { Analysis, Project } from "./project";

/** A finding must meet every part that is given. */
export interface LintScope {
  /** Files or folders, from the project's root. */
  readonly paths?: readonly string[];
  readonly selectors?: readonly string[];
  /** Only what this commit lacks. */
  readonly commit?: string;
}

export async function narrowed(project: Project, analysis: Analysis, scope: LintScope): Promise<Analysis> {
  const { snapshot } = analysis;
  const { paths, selectors, commit } = scope;
  let found = findingsOf(analysis);
  if (commit !== undefined) {
    const before = await project.lint(await project.atCommit(commit, snapshot.files));
    found = newFindings(
      { files: before.snapshot.files, findings: findingsOf(before) },
      { files: snapshot.files, findings: found },
    );
  }
  if (paths) {
    const isNamed = (file: string): boolean => paths.some((path) => `${file}/`.startsWith(path && `${path}/`));
    found = found.filter(({ file }) => isNamed(file));
  }
  if (selectors) {
    const selected = select(snapshot, selectors);
    found = found.filter((diagnostic) => concerns(snapshot, diagnostic, selected));
  }
  return { snapshot, diagnostics: groupBy(found, ({ file }) => file) };
}

export function findingsOf({ diagnostics }: Analysis): Diagnostic[] {
  return [...diagnostics.values()].flat();
}
