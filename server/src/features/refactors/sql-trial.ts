// What an action's SQL would mean after a small edit. Only that action is resolved again, so a cursor can ask at every move.
import type { AnalyzedAction } from "../../analysis/analyzed-action";
import type { Snapshot } from "../../analysis/snapshot";
import type { Resolution, SqlSpan } from "../../resolve/resolution";
import type { Cursor } from "../../semantics/cursor";
import { locate } from "../../semantics/locate";
import type { Span } from "../../text/span";

/** The one stretch of the cursor's file that wrote all these places, unless JavaScript had a hand in it. */
export function writtenSpanOf({ file }: Cursor, action: AnalyzedAction, places: readonly SqlSpan[]): Span | undefined {
  const found = places.map((at) => locate(action, at));
  const [first] = found;
  const isPlain = found.every(
    ({ file: path, generated, span }) => path === file.path && !generated && span.start === first?.span.start,
  );
  return isPlain ? first?.span : undefined;
}

/** Each piece has at most one of the places. A run with the same SQL as another is not resolved apart, so it shares its place. */
export function withSqlReplaced(
  action: AnalyzedAction,
  places: readonly SqlSpan[],
  replacement: string,
): AnalyzedAction {
  const sql = action.compiled.sql.map(({ role, run, text }) => {
    const at = places.find(({ piece }) => action.compiled.sql[piece]?.text === text);
    return { role, run, text: at ? text.slice(0, at.start) + replacement + text.slice(at.end) : text };
  });
  return { ...action, compiled: { ...action.compiled, sql } };
}

export function resolutionOf(snapshot: Snapshot, action: AnalyzedAction): Resolution {
  return snapshot.resolveWith(action, (_, schema) => schema);
}

export function gainsProblem(before: Resolution, after: Resolution): boolean {
  const count = ({ problems }: Resolution, kind: string): number =>
    problems.filter((each) => each.kind === kind).length;
  return (
    after.gaps.length > before.gaps.length ||
    after.problems.some(({ kind }) => count(after, kind) > count(before, kind))
  );
}
