// The syntax trees of an action's compiled SQL. A snapshot keeps none, so they are parsed when first asked for.
import type { AnalyzedAction } from "../analysis/analyzed-action";
import type { SqlSpan } from "../resolve/resolution";
import { parsePieces } from "../sql/parse";
import type { Node, Statement } from "../sql/tree";
import { visit } from "../sql/visit";
import { groupBy } from "../text/maps";
import { memoize } from "../text/memoize";
import { encloses } from "../text/span";

/** For each piece, its statements. */
export const statementsIn = memoize(({ compiled: { sql } }: AnalyzedAction): (readonly Statement[])[] => {
  const statements: (readonly Statement[])[] = [];
  for (const run of groupBy(sql.entries(), ([, piece]) => piece.run).values()) {
    const scripts = parsePieces(run.map(([, { text }]) => text));
    run.forEach(([index], at) => (statements[index] = scripts[at]?.statements ?? []));
  }
  return statements;
});

/** The nodes that hold some SQL, from its statement inwards. */
export function nodesAround(action: AnalyzedAction, at: SqlSpan): Node[] {
  const nodes: Node[] = [];
  visit(statementsIn(action)[at.piece], (node) => encloses(node, at) && nodes.push(node) > 0);
  return nodes;
}
