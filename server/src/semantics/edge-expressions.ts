// The expressions behind an edge of the graph.
import type { Snapshot } from "../analysis/snapshot";
import { columnKey, pathsOverlap, topLevelKey } from "../graph/column-path";
import type { ColumnEdge, ColumnRef } from "../graph/model";
import type { Detail, Step } from "../resolve/detail";
import { breadthFirst } from "../text/breadth-first";
import { addTo, getOrCreate, groupBy } from "../text/maps";
import { memoize } from "../text/memoize";
import { clipped } from "../text/wording";
import { locate, sqlTextAt, type MappedLocation } from "./locate";

export interface EdgeExpression {
  /** As compiled, and cut short if it is very long. */
  readonly sql: string;
  readonly name?: string;
  readonly at: MappedLocation;
}

export interface EdgeExpressions {
  /** Nearest to the output first. */
  readonly expressions: readonly EdgeExpression[];
  /** There may be others, more than `MAX_STEPS_BACK` from the output. */
  readonly isCut: boolean;
}

const MAX_SQL_LENGTH = 2000;
/** Each statement of a long script may have all the earlier ones behind it. */
export const MAX_STEPS_BACK = 200;

const chainOf = memoize((last: readonly Step[]) => new Chain(last));

/** An edge from outside the project has none. */
export function expressionsOfEdge(snapshot: Snapshot, edge: ColumnEdge): EdgeExpressions {
  const action = snapshot.anyAction(edge.job);
  if (!action) return { expressions: [], isCut: false };
  const last = lastStepsOf(snapshot.detailOf(action), edge.to);
  const stepsTo = (ends: readonly Step[]): Step[] => chainOf(ends).stepsFrom(edge.from);
  // A key may both join and group, and each of its edges shows only its own clause.
  const toClause = edge.to.column === undefined ? stepsTo(clausesAmong(last).get(edge.from.subtype) ?? []) : [];
  const leading = toClause.length > 0 ? toClause : stepsTo(last);
  // A star or an unknown column reads nothing by name.
  const steps = leading.length === 0 && edge.to.column !== undefined ? last : leading;

  // The full and the incremental run repeat the same text.
  const expressions = new Map<string, EdgeExpression>();
  for (const { at, name } of steps) {
    const expression = { sql: clipped(sqlTextAt(action, at), MAX_SQL_LENGTH), name, at: locate(action, at) };
    getOrCreate(expressions, `${expression.at.span.start}:${expression.sql}`, () => expression);
  }
  return { expressions: [...expressions.values()], isCut: chainOf(last).isCut };
}

/** The clauses nearest to these steps, by kind. Those of a CTE lie behind the step that names it. */
const clausesAmong = memoize((last: readonly Step[]): Map<Step["clause"], Step[]> => {
  return groupBy(stepsBehind(last, ({ clause }) => !clause).steps, ({ clause }) => clause);
});

/** Nearest first. */
function stepsBehind(last: readonly Step[], passes: (step: Step) => boolean): { steps: Step[]; isCut: boolean } {
  const linksOf = (step: Step): readonly Step[] => (passes(step) ? step.inputs : []);
  const itself = (step: Step): Step => step;
  const visits = [...breadthFirst(last, { keyOf: itself, linksOf, endOf: itself, maxDepth: MAX_STEPS_BACK })];
  const steps = visits.filter(({ depth }) => depth < MAX_STEPS_BACK).map(({ node }) => node);
  return { steps, isCut: steps.length < visits.length };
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

/** All the steps behind some last ones. It is made once, since one expression can have thousands of edges. */
class Chain {
  readonly isCut: boolean;
  private readonly places = new Map<Step, number>();
  private readonly consumers = new Map<Step, Step[]>();
  private readonly readers = new Map<string, { step: Step; column: string }[]>();

  constructor(last: readonly Step[]) {
    const { steps, isCut } = stepsBehind(last, () => true);
    this.isCut = isCut;
    for (const step of steps) {
      this.places.set(step, this.places.size);
      for (const read of step.reads) addTo(this.readers, topLevelKey(read), { step, column: read.column });
      for (const input of step.inputs) addTo(this.consumers, input, step);
    }
  }

  stepsFrom(source: ColumnRef): Step[] {
    const readers = this.readers.get(topLevelKey(source)) ?? [];
    const leading = new Set(
      readers.filter(({ column }) => pathsOverlap(column, source.column)).map(({ step }) => step),
    );
    for (const step of leading) for (const consumer of this.consumers.get(step) ?? []) leading.add(consumer);
    return [...leading].sort((a, b) => (this.places.get(a) ?? 0) - (this.places.get(b) ?? 0));
  }
}
