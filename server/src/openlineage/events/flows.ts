// Which input feeds which output. Without this, an event says that every input feeds every output.
import { outputsByTable, sourcesOf } from "../../graph/column-index";
import type { Job, Output } from "../../graph/model";
import { facet, type Facet, type Flow } from "../spec";
import type { ColumnLineage, InputField } from "./column-lineage";
import { datasetName } from "./dataset-name";

export interface OutputTable {
  readonly table: string;
  readonly columns?: ColumnLineage;
}

/** Undefined where every input does feed every output. */
export function flowsFacet(
  job: Job,
  inputs: readonly string[],
  written: readonly OutputTable[],
  warehouse: string,
): Facet | undefined {
  if (written.length < 2) return undefined;
  const feeders = feedersByOutput(job, inputs);
  if (written.every(({ table }) => (feeders.get(table)?.length ?? 0) === inputs.length)) return undefined;
  const dataset = (table: string): Flow["inputs"][number] => ({ ...datasetName(table, warehouse), type: "DATASET" });
  const typed = (fields: readonly InputField[]): Flow["inputs"] => fields.map((one) => ({ ...one, type: "DATASET" }));
  // The facet overrides columnLineage, so it repeats it.
  const entries = written.map(({ table, columns }): Flow => ({
    ...dataset(table),
    inputs: [...(feeders.get(table) ?? []).map(dataset), ...typed(columns?.dataset ?? [])],
    fields: Object.fromEntries([...(columns?.fields ?? [])].map(([name, from]) => [name, { inputs: typed(from) }])),
  }));
  return facet("LineageJob", { entries });
}

/** A dependency that no column accounts for, as in COUNT(*), feeds the action's own table, as Dataform has it. */
function feedersByOutput(job: Job, inputs: readonly string[]): Map<string, string[]> {
  const named = new Map<string, Set<string>>();
  for (const [table, outputs] of outputsByTable(job)) {
    named.set(table, new Set(outputs.flatMap(tablesNamedBy)));
  }
  const accountedFor = new Set([...named.values()].flatMap((tables) => [...tables]));
  for (const id of job.dependencies) if (!accountedFor.has(id)) named.get(job.id)?.add(id);
  return new Map([...named].map(([table, tables]) => [table, inputs.filter((input) => tables.has(input))]));
}

/** Where only the column is in doubt, the statement still reads the table of each candidate. */
function tablesNamedBy(output: Output): string[] {
  const starred = output.stars.flatMap(({ from, pairedWith = [] }) => [...from, ...pairedWith]);
  return [...sourcesOf(output), ...starred].map(({ table }) => table);
}
