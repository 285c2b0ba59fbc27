// The syntax trees of an action's compiled SQL. A snapshot keeps none, so they are parsed when first asked for.
import type { AnalyzedAction } from "../analysis/analyzed-action";
import { parsePieces } from "../sql/parse";
import type { Statement } from "../sql/tree";
import { groupBy } from "../text/maps";
import { memoize } from "../text/memoize";

/** For each piece, its statements. */
export const statementsIn = memoize(({ compiled: { sql } }: AnalyzedAction): (readonly Statement[])[] => {
  const statements: (readonly Statement[])[] = [];
  for (const run of groupBy(sql.entries(), ([, piece]) => piece.run).values()) {
    const scripts = parsePieces(run.map(([, { text }]) => text));
    run.forEach(([index], at) => (statements[index] = scripts[at]?.statements ?? []));
  }
  return statements;
});
