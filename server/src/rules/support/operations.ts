// What an operation writes, as the hasOutput rules need to know it.
import type { AnalyzedAction } from "../../analysis/analyzed-action";
import { isUnresolved } from "../../analysis/job";
import type { Snapshot } from "../../analysis/snapshot";
import type { TableWrite } from "../../resolve/resolution";
import { actionDefining } from "../../semantics/actions";
import { about, aspect, basis, per } from "../../semantics/aspects";
import { addTo, groupBy } from "../../text/maps";
import type { Ask } from "../rule";

const FILLING: readonly TableWrite["how"][] = ["create", "insert", "merge", "load"];

export const lacksOutput = about(basis, (snapshot: Snapshot, id: string): boolean => {
  const compiled = snapshot.action(id)?.compiled;
  return compiled?.type === "operations" && !compiled.config.hasOutput;
});

/** An operation without `hasOutput` that runs on BigQuery, and has no fault that would explain that. */
export function reportsOnlyARun({ id, compiled, inputs }: AnalyzedAction): boolean {
  const { type, config, failure, refs } = compiled;
  if (type !== "operations" || config.hasOutput || config.disabled || failure) return false;
  return (
    inputs.warehouse === "bigquery" && !refs.some(({ via, matches }) => via !== "dependency" && matches.includes(id))
  );
}

/** The first write to each table that the SQL creates or fills, and does not drop again. */
export function filledTables({ resolution }: AnalyzedAction): TableWrite[] {
  const writes = resolution.writes.filter(({ object }) => object === "table" || object === "view");
  return [...groupBy(writes, ({ table }) => table)].flatMap(([table, all]) => {
    const isLasting = table.includes(".") && !isUnresolved(table) && all.at(-1)?.how !== "drop";
    return (isLasting && all.find(({ how }) => FILLING.includes(how))) || [];
  });
}

/** Those that no action defines. */
export function tablesWithoutAction(action: AnalyzedAction, ask: Ask): TableWrite[] {
  return filledTables(action).filter(({ table }) => ask(actionDefining, table) === undefined);
}

export interface TableWriter {
  readonly id: string;
  readonly file: string;
  readonly creates: boolean;
}

export const operationsWrites = aspect(({ compiled, resolution }) =>
  compiled.type === "operations" ? resolution.writes.map(({ table, how, object }) => [table, how, object]) : undefined,
);

const writers = per(operationsWrites, ({ actions }) => {
  const byTable = new Map<string, TableWriter[]>();
  for (const action of actions.filter(({ compiled }) => compiled.type === "operations")) {
    for (const { table } of filledTables(action)) {
      const creates = action.resolution.writes.some((write) => write.table === table && write.how === "create");
      addTo(byTable, table, { id: action.id, file: action.file.path, creates });
    }
  }
  for (const each of byTable.values()) each.sort((a, b) => Number(b.creates) - Number(a.creates));
  return byTable;
});

export const isCreatedByOperation = about(operationsWrites, (snapshot: Snapshot, table: string): boolean => {
  return writersOfTable(snapshot, table)[0]?.creates ?? false;
});

/** The operations that create or fill a table, those that create it first. */
export function writersOfTable(snapshot: Snapshot, table: string): readonly TableWriter[] {
  return writers(snapshot).get(table) ?? [];
}
