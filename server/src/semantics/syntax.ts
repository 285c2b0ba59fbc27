// The syntax trees of an action's compiled SQL. A snapshot keeps none, so they are parsed when first asked for.
import type { AnalyzedAction } from "../analysis/analyzed-action";
import type { SqlSpan } from "../resolve/resolution";
import { parsePieces } from "../sql/parse";
import type { Node, Statement } from "../sql/tree";
import { childrenOf } from "../sql/visit";
import { groupBy } from "../text/maps";
import { memoize } from "../text/memoize";
import { lastIndexAtOrBefore } from "../text/order";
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

/** Kept, since a wide query may be asked about each of its items. */
const sortedChildrenOf = memoize(childrenOf);

/** The nodes that hold some SQL, from its statement inwards. */
export function nodesAround(action: AnalyzedAction, at: SqlSpan): Node[] {
  const nodes: Node[] = [];
  const enter = (parent: object): void => {
    const children = sortedChildrenOf(parent);
    const last = lastIndexAtOrBefore(children, at.start, ({ start }) => start);
    // An empty span may lie between two.
    for (const child of children.slice(Math.max(last - 1, 0), last + 1).filter((each) => encloses(each, at))) {
      nodes.push(child);
      enter(child);
    }
  };
  enter(statementsIn(action)[at.piece] ?? []);
  return nodes;
}
