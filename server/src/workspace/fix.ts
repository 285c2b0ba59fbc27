// Applies every safe fix. Each round is analysed in memory, and a fix that brings in an error is left out.
import type { Snapshot } from "../analysis/snapshot";
import { reasonNotToRewrite } from "../host/disk";
import type { Fix } from "../rules/diagnostic";
import { faultsInSettings, safeFixFor } from "../rules/linter";
import { getOrCreate } from "../text/maps";
import type { Span } from "../text/span";
import { narrowed, type LintScope } from "./lint-scope";
import type { Analysis, Project } from "./project";
import { saveChanges } from "./save";

/** One fix can make way for another: in a chain of operations, each round gives one more its `${self()}`. */
const MAX_ROUNDS = 50;

export interface Fixed extends Analysis {
  readonly applied: readonly Fix[];
  readonly written: readonly string[];
  /** Why some files were left as they are. */
  readonly refusals: readonly string[];
}

export async function fixProject(project: Project, scope: LintScope = {}): Promise<Fixed> {
  const refusals = new Set<string>();
  const original = await project.analyze();
  const lint = async (snapshot: Snapshot): Promise<Analysis> => narrowed(project, await project.lint(snapshot), scope);
  let analysis = await lint(original);
  const mayApply = ({ edits }: Fix): boolean => {
    const reason = reasonNotToRewrite(project.root, analysis.snapshot.files, edits);
    if (reason) refusals.add(reason);
    return !reason;
  };
  let applied: Fix[] = [];
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const next = await applyHarmless(project, analysis.snapshot, compatibleFixes(analysis, mayApply));
    if (next.snapshot.files === analysis.snapshot.files) break;
    analysis = await lint(next.snapshot);
    applied = applied.concat(next.applied);
  }
  const written = saveChanges(project.root, original.files, analysis.snapshot.files);
  return { ...analysis, applied, written, refusals: [...refusals] };
}

/** Tries the fixes together, and halves any batch that does harm. */
async function applyHarmless(
  project: Project,
  base: Snapshot,
  fixes: readonly Fix[],
): Promise<{ snapshot: Snapshot; applied: readonly Fix[] }> {
  let best = { snapshot: base, applied: new Array<Fix>() };
  const batches = fixes.length > 0 ? [fixes] : [];
  for (let batch = batches.pop(); batch; batch = batches.pop()) {
    const applied = [...best.applied, ...batch];
    const changes = {
      edits: applied.flatMap(({ edits }) => edits),
      newFiles: applied.flatMap(({ newFiles }) => newFiles ?? []),
    };
    const { snapshot, gained } = await project.tryChanges(base, changes, { full: true });
    const half = batch.length >> 1;
    if (!gained.some(({ severity }) => severity === "error")) best = { snapshot, applied };
    else if (half > 0) batches.push(batch.slice(half), batch.slice(0, half));
  }
  return best;
}

/** The first safe fix of each diagnostic, less those that touch what an earlier one does. */
function compatibleFixes({ snapshot, diagnostics }: Analysis, mayApply: (fix: Fix) => boolean): Fix[] {
  // With faulty settings the names of tables may be wrong, and so may any fix that rests on them.
  const isInDoubt = faultsInSettings(snapshot).length > 0 || snapshot.config.problems.length > 0;
  const fixable = isInDoubt
    ? (diagnostics.get(snapshot.settings.file?.path ?? "") ?? [])
    : [...diagnostics.values()].flat();
  const taken = new Map<string, Span[]>();
  const spansIn = (file: string): Span[] => getOrCreate(taken, file.toLowerCase(), () => []);
  return fixable.flatMap((diagnostic) => {
    const fix = safeFixFor(diagnostic, snapshot);
    if (!fix || !mayApply(fix)) return [];
    const places = [
      ...fix.edits,
      ...(fix.newFiles ?? []).map(({ file }) => ({ file, span: { start: 0, end: Infinity } })),
    ];
    const collides = places.some(({ file, span }) =>
      spansIn(file).some(({ start, end }) => start <= span.end && span.start <= end),
    );
    if (collides) return [];
    for (const { file, span } of places) spansIn(file).push(span);
    return [fix];
  });
}
