// Applies every safe fix, in memory. Each round is analysed, and a fix that brings in an error is left out.
import type { Engine } from "../analysis/engine";
import { Pacer } from "../analysis/pacer";
import type { Snapshot } from "../analysis/snapshot";
import type { ProjectFiles, SourceFile } from "../project/files";
import { applyEdits } from "../text/edit";
import { getOrCreate, groupBy } from "../text/maps";
import type { Span } from "../text/span";
import type { Diagnostic, DiagnosticsByFile, Fix } from "../rules/diagnostic";
import { Linter, safeFixFor } from "../rules/linter";

/** One fix can make way for another: in a chain of operations, each round gives one more its `${self()}`. */
const MAX_ROUNDS = 50;

export interface Linted {
  readonly snapshot: Snapshot;
  readonly diagnostics: DiagnosticsByFile;
}

export interface Fixed extends Linted {
  readonly applied: readonly Fix[];
}

export async function fixAll(
  engine: Engine,
  files: ProjectFiles,
  mayRewrite: (file: SourceFile) => boolean,
): Promise<Fixed> {
  const fixer = new Fixer(engine);
  let state = await fixer.examine(files);
  let applied: Fix[] = [];
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const next = await fixer.apply(state, compatibleFixes(state, mayRewrite));
    if (next.snapshot.files === state.snapshot.files) break;
    state = next;
    applied = applied.concat(next.applied);
  }
  return { ...state, applied };
}

export function withFixes(files: ProjectFiles, fixes: readonly Fix[]): ProjectFiles {
  const edits = groupBy(
    fixes.flatMap((fix) => fix.edits),
    ({ file }) => file,
  );
  return files.with([
    ...[...edits].map(([path, own]) => [path, applyEdits(files.get(path)?.text ?? "", own)] as const),
    ...fixes.flatMap(({ newFiles = [] }) => newFiles.map(({ file, text }) => [file, text] as const)),
  ]);
}

interface Examined extends Linted {
  /** By rule and file, at the default severities. */
  readonly errors: ReadonlyMap<string, readonly Diagnostic[]>;
}

class Fixer {
  private readonly linter = new Linter();
  /** Turning a rule down or off must not let a fix break the project. */
  private readonly strictLinter = new Linter("default severities");

  constructor(private readonly engine: Engine) {}

  async examine(files: ProjectFiles): Promise<Examined> {
    const snapshot = await this.engine.analyze(files, { full: true });
    const all = [...(await this.strictLinter.lint(snapshot, new Pacer())).values()].flat();
    const errors = groupBy(
      all.filter(({ severity }) => severity === "error"),
      ({ rule, file }) => `${rule} ${file}`,
    );
    return { snapshot, errors, diagnostics: await this.linter.lint(snapshot, new Pacer()) };
  }

  /** Tries the fixes together, and halves any batch that does harm. */
  async apply(base: Examined, fixes: readonly Fix[]): Promise<Examined & Fixed> {
    let best: Examined & Fixed = { ...base, applied: [] };
    const batches = fixes.length > 0 ? [fixes] : [];
    for (let batch = batches.pop(); batch; batch = batches.pop()) {
      const applied = [...best.applied, ...batch];
      const tried = await this.examine(withFixes(base.snapshot.files, applied));
      const harms = [...tried.errors].some(([key, found]) => found.length > (base.errors.get(key)?.length ?? 0));
      const half = batch.length >> 1;
      if (!harms) best = { ...tried, applied };
      else if (half > 0) batches.push(batch.slice(half), batch.slice(0, half));
    }
    return best;
  }
}

/** The first safe fix of each diagnostic, less those that touch what an earlier one does. */
function compatibleFixes(
  { snapshot, diagnostics, errors }: Examined,
  mayRewrite: (file: SourceFile) => boolean,
): Fix[] {
  // With faulty settings the names of tables may be wrong, and so may any fix that rests on them.
  const isInDoubt =
    [...errors.values()].flat().some(({ rule }) => rule === "settings-invalid") || snapshot.config.problems.length > 0;
  const fixable = isInDoubt
    ? (diagnostics.get(snapshot.settings.file?.path ?? "") ?? [])
    : [...diagnostics.values()].flat();
  const taken = new Map<string, Span[]>();
  const spansIn = (file: string): Span[] => getOrCreate(taken, file.toLowerCase(), () => []);
  return fixable.flatMap((diagnostic) => {
    const fix = safeFixFor(diagnostic, snapshot);
    if (!fix?.edits.flatMap(({ file }) => snapshot.files.get(file) ?? []).every(mayRewrite)) return [];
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
