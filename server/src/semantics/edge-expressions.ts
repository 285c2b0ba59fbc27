// The expressions behind an edge of the graph.
import type { Snapshot } from "../analysis/snapshot";
import { columnKey } from "../graph/column-path";
import type { ColumnEdge, Source } from "../graph/model";
import type { Detail, Step } from "../resolve/detail";
import { memoize } from "../text/memoize";
import { clipped } from "../text/wording";
import { locate, sqlTextAt, type MappedLocation } from "./locate";
import { stepPathsFrom, type StepPaths } from "./step-paths";

export interface EdgeExpression {
  /** As compiled, and cut short if it is very long. */
  readonly sql: string;
  readonly name?: string;
  readonly at: MappedLocation;
}

export interface EdgeExpressions {
  /** Nearest to the output first. */
  readonly expressions: readonly EdgeExpression[];
  /** There are others, further back. */
  readonly isCut: boolean;
}

const MAX_SQL_LENGTH = 2000;
/** Each statement of a long script may have all the earlier ones behind it. */
const MAX_EXPRESSIONS = 200;
/** How many queries back a clause is looked for. */
const MAX_CLAUSE_DEPTH = 1000;
const TOO_FAR = Symbol();

/** An edge from outside the project has none. */
export function expressionsOfEdge(snapshot: Snapshot, edge: ColumnEdge): EdgeExpressions {
  const action = snapshot.anyAction(edge.job);
  if (!action) return { expressions: [], isCut: false };
  const detail = snapshot.detailOf(action);
  const last = lastStepsOf(detail, edge.to);
  const paths = stepPathsFrom(detail, edge.from);
  const steps = edge.to.column === undefined ? rowSteps(paths, last, edge.from.subtype) : columnSteps(paths, last);

  // The full and the incremental run repeat the same text.
  const expressions = new Map<string, EdgeExpression>();
  for (const step of steps) {
    if (step === TOO_FAR) return { expressions: [...expressions.values()], isCut: true };
    const { at, name } = step;
    const expression = { sql: clipped(sqlTextAt(action, at), MAX_SQL_LENGTH), name, at: locate(action, at) };
    const key = `${expression.at.span.start}:${expression.sql}`;
    if (expressions.has(key)) continue;
    if (expressions.size === MAX_EXPRESSIONS) return { expressions: [...expressions.values()], isCut: true };
    expressions.set(key, expression);
  }
  return { expressions: [...expressions.values()], isCut: false };
}

function columnSteps(paths: StepPaths, last: readonly Step[]): Iterable<Step> {
  // A star or an unknown column reads nothing by name.
  return paths.among(last).length > 0 ? paths.stepsBehind(last) : last;
}

/** A key may both join and group, and each of its edges shows only the clauses of its own kind, and what they read. */
function* rowSteps(paths: StepPaths, last: readonly Step[], kind: Source["subtype"]): Iterable<Step | typeof TOO_FAR> {
  const clauses: Step[] = [];
  let isCut = false;
  for (const { node, depth } of paths.rowStepsBehind(last)) {
    if ((isCut = depth > MAX_CLAUSE_DEPTH)) break;
    if (node.clause !== kind) continue;
    clauses.push(node);
    yield node;
  }
  yield* paths.stepsBehind(clauses.length > 0 || isCut ? clauses : last);
  if (isCut) yield TOO_FAR;
}

const derivationsOf = memoize((detail: Detail) => new Map(detail.columns.map((made) => [columnKey(made), made])));
const rowsOf = memoize((detail: Detail) => new Map(detail.rows.map((made) => [made.table, made])));

/** The last expressions of a column, or of the stars that it is behind. Without a column, those that choose the rows. */
export function lastStepsOf(detail: Detail, { table, column }: ColumnEdge["to"]): readonly Step[] {
  const rows = rowsOf(detail).get(table);
  if (column === undefined) return rows?.steps ?? [];
  const byKey = derivationsOf(detail);
  for (const parts = column.split("."); parts.length > 0; parts.pop()) {
    const derivation = byKey.get(columnKey({ table, column: parts.join(".") }));
    if (derivation) return derivation.steps;
  }
  return rows?.stars.map((at) => ({ at, reads: [], inputs: [] })) ?? [];
}
