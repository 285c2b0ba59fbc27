// The SQL that computes a column, past the select items that only hand it on.
import type { AnalyzedAction } from "../../analysis/analyzed-action";
import type { Snapshot } from "../../analysis/snapshot";
import type { ColumnRef } from "../../graph/model";
import type { ColumnSymbol, Step } from "../../resolve/detail";
import { actionsFilling } from "../../semantics/actions";
import { COPIES_UPSTREAM } from "../../semantics/column-notes";
import { firstNamed } from "../../semantics/cursor-in-sql";
import { lastStepsOf } from "../../semantics/edge-expressions";
import { walk } from "../../semantics/flow";
import { sqlTextAt } from "../../semantics/locate";
import { importedExpressions } from "../../sources/outside-job";

export interface Expressions {
  readonly sql: readonly string[];
  /** The table upstream whose SQL it is, when the column is only a copy. */
  readonly table?: string;
}

/** Each costs the resolving of one action. */
const MOST = { writers: 3, hops: 4 };
const PATH = "(?:[\\p{L}\\p{N}_.*]|`[^`]*`)+";
const HANDS_ON = new RegExp(`^${PATH}(?:\\s+(?:AS\\s+)?${PATH})?$`, "iu");
const SAYS_NOTHING = new RegExp(`^(?!\\d)${PATH}$`, "u");

export function expressionsOfColumn(snapshot: Snapshot, start: ColumnRef): Expressions {
  for (const { node, depth, links } of walk(snapshot, [start], { ...COPIES_UPSTREAM, maxVisits: MOST.hops })) {
    const sql = sqlThatMakes(snapshot, node);
    if (sql.length > 0) return depth === 0 ? { sql } : { sql, table: node.table };
    if (links.length > 1) break;
  }
  return { sql: [] };
}

export function expressionsOfSymbols(action: AnalyzedAction, symbols: readonly ColumnSymbol[]): Expressions {
  const items = symbols.map(firstNamed).filter((symbol) => symbol.kind === "local");
  return {
    sql: informative(
      items.map(({ item, alias }) => sqlTextAt(action, { ...item, end: Math.max(item.end, alias?.end ?? 0) })),
    ),
  };
}

function sqlThatMakes(snapshot: Snapshot, column: ColumnRef): string[] {
  const { graph } = snapshot;
  const written = actionsFilling(snapshot, column.table)
    .slice(0, MOST.writers)
    .flatMap((action) => computingSteps(action, lastStepsOf(snapshot.detailOf(action), column)));
  const imported = graph
    .edgesInto(column.table, column.column)
    .flatMap((edge) => importedExpressions(graph.jobs.get(edge.job), edge).slice(0, 1));
  return informative([...written, ...imported]);
}

/** Failing any that computes, the last steps, which may at least show a new name. */
function computingSteps(action: AnalyzedAction, last: readonly Step[]): string[] {
  const reached = new Set(last);
  const found: string[] = [];
  for (const step of reached) {
    const sql = sqlTextAt(action, step.at);
    if (step.inputs.length === 0 || !HANDS_ON.test(sql)) found.push(sql);
    else for (const input of step.inputs) reached.add(input);
  }
  return informative(found).length > 0 ? found : last.map(({ at }) => sqlTextAt(action, at));
}

function informative(expressions: readonly string[]): string[] {
  return [...new Set(expressions)].filter((sql) => sql !== "" && !SAYS_NOTHING.test(sql));
}
