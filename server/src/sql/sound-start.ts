// How much of a text with a syntax error means what it would without the error.
import type { Script, Statement } from "./tree";

/** The end of the last statement or CTE that is surely whole before the first error. */
export function endOfSoundStart({ statements, errors: [error] }: Script): number {
  const index = error ? statements.findLastIndex(({ start }) => start < error.start) : -1;
  const broken = statements[index];
  if (!error || !broken) return 0;
  if (broken.kind === "query" && broken.with && !broken.with.recursive) {
    const { tables } = broken.with;
    // A CTE may have been closed too early, unless the next one or the main SELECT is seen to begin after it.
    const next = [...tables.slice(1).map(({ query }) => query), ...(startsWithSelect(broken) ? [broken.body] : [])];
    const whole = tables.findLast((_, at) => (next[at]?.start ?? Infinity) < error.start);
    if (whole) return whole.end;
  }
  // A stray semicolon cuts the statement before it short.
  const mayBeRest =
    broken.kind === "unreadable" || (broken.kind === "query" && !broken.with && !startsWithSelect(broken));
  return statements[index - (mayBeRest ? 2 : 1)]?.end ?? 0;
}

function startsWithSelect(statement: Statement & { kind: "query" }): boolean {
  const { body } = statement;
  return (body.kind === "set_operation" ? body.operands[0] : body)?.kind === "select";
}
