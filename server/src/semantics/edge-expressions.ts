// The expressions behind an edge of the graph.
import type { Snapshot } from "../analysis/snapshot";
import { columnKey } from "../graph/column-path";
import type { ColumnEdge } from "../graph/model";
import type { Detail, Step } from "../resolve/detail";
import { getOrCreate } from "../text/maps";
import { memoize } from "../text/memoize";
import { clipped } from "../text/wording";
import { locate, sqlTextAt, type MappedLocation } from "./locate";
import { stepPathsFrom } from "./step-paths";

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

/** An edge from outside the project has none. */
export function expressionsOfEdge(snapshot: Snapshot, edge: ColumnEdge): EdgeExpressions {
  const action = snapshot.anyAction(edge.job);
  if (!action) return { expressions: [], isCut: false };
  const detail = snapshot.detailOf(action);
  const last = lastStepsOf(detail, edge.to);
  const paths = stepPathsFrom(detail, edge.from);
  // A key may both join and group, and each of its edges shows only its own clause.
  const clauses = edge.to.column === undefined ? paths.clausesBehind(last, edge.from.subtype) : [];
  const leading = clauses.length > 0 ? clauses : paths.among(last);
  // A star or an unknown column reads nothing by name.
  const steps = leading.length === 0 && edge.to.column !== undefined ? last : paths.stepsBehind(leading);

  // The full and the incremental run repeat the same text.
  const expressions = new Map<string, EdgeExpression>();
  for (const { at, name } of steps) {
    const expression = { sql: clipped(sqlTextAt(action, at), MAX_SQL_LENGTH), name, at: locate(action, at) };
    getOrCreate(expressions, `${expression.at.span.start}:${expression.sql}`, () => expression);
    if (expressions.size > MAX_EXPRESSIONS) break;
  }
  return {
    expressions: [...expressions.values()].slice(0, MAX_EXPRESSIONS),
    isCut: expressions.size > MAX_EXPRESSIONS,
  };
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
