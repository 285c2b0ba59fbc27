// Turns lineage that was imported or stated into the graph's terms.
import { columnKey, findColumn, topLevelName } from "../graph/column-path";
import type { Column, ColumnEdge, ColumnRef, Job, Output, Source } from "../graph/model";
import { columnBehindStars } from "../graph/stars";
import { addTo, groupBy } from "../text/maps";
import { sortedUnique, sortedUniqueBy } from "../text/order";
import { INDIRECT_SUBTYPES, sourcesOf, type ImportedOutput, type ImportedSource } from "./import-file";

/** Its tables go by their ids in the graph. */
export interface OutsideLineage {
  readonly inputs: readonly string[];
  readonly outputs: readonly ImportedOutput[];
  /** Columns that are read although they lead to no output. */
  readonly uses?: readonly ColumnRef[];
}

type Entry = ImportedOutput["columns"][number];

const NOT_TOLD = "Nothing says what this column is made from.";

export function outsideJob(identity: Pick<Job, "id" | "origin" | "file">, lineage: OutsideLineage): Job {
  const empty = { ...identity, dependencies: [], reads: [], writes: [], outputs: [], uses: [], gaps: [] };
  const job = withLineage(empty, lineage);
  if (job.outputs.length === 0) return { ...job, edgeExpressions: expressionsIn(lineage) };

  // Column lineage that leaves out a whole table must not pass for proof that the table has no part.
  const used = new Set(job.uses.map(({ table }) => table));
  const silent = job.reads.find((table) => !used.has(table));
  const told = new Map(job.outputs.map((output) => [output.table, output]));
  const outputs = job.writes.map((table) => {
    const output = told.get(table);
    if (!output) return withUnknownRest(emptyOutput(table), "Its columns are not known.");
    return silent ? withUnknownRest(output, `Nothing says which columns of ${silent} it uses.`) : output;
  });
  return { ...job, outputs, edgeExpressions: expressionsIn(lineage) };
}

/** Adds to what the job is known to do. A column whose sources are given is no longer unknown. */
export function withLineage(job: Job, { inputs, outputs, uses = [] }: OutsideLineage): Job {
  const byTable = new Map(job.outputs.map((output) => [output.table, output]));
  let { own } = job;
  for (const told of outputs.filter(hasColumnLineage)) {
    if (told.table === own?.table) own = extended(job, own, told);
    else byTable.set(told.table, extended(job, byTable.get(told.table) ?? emptyOutput(told.table), told));
  }
  const named = [...uses, ...outputs.flatMap(sourcesOf)].map(({ table, column }) => ({ table, column }));
  return {
    ...job,
    reads: sortedUnique([...job.reads, ...inputs, ...named.map(({ table }) => table)]),
    writes: sortedUnique([...job.writes, ...outputs.map(({ table }) => table)]),
    own,
    outputs: sortedUniqueBy(byTable.values(), ({ table }) => table),
    uses: sortedUniqueBy([...named, ...job.uses], columnKey),
  };
}

/** The expressions or descriptions that came with an imported edge, nearest to the output first. */
export function importedExpressions(job: Job | undefined, { from, to }: ColumnEdge): readonly string[] {
  return job?.edgeExpressions?.get(edgeKey(from, to)) ?? [];
}

function edgeKey(from: Omit<Source, "type">, { table, column = "" }: ColumnEdge["to"]): string {
  return `${columnKey(from)}\0${from.subtype}\0${columnKey({ table, column })}`;
}

function expressionsIn({ outputs }: OutsideLineage): Map<string, string[]> {
  const expressions = new Map<string, string[]>();
  for (const { table, columns, influences } of outputs) {
    for (const { name, sources = [] } of [...columns, { name: undefined, sources: influences }]) {
      for (const source of sources) {
        for (const text of source.operations ?? []) addTo(expressions, edgeKey(source, { table, column: name }), text);
      }
    }
  }
  return expressions;
}

function hasColumnLineage({ columns, influences = [] }: ImportedOutput): boolean {
  return influences.length > 0 || columns.some(({ sources }) => sources);
}

function emptyOutput(table: string): Output {
  return { table, columns: [], stars: [], influences: [] };
}

function withUnknownRest(output: Output, unknown: string): Output {
  return { ...output, stars: [{ position: output.columns.length, except: [], from: [], unknown }] };
}

function extended(job: Job, output: Output, told: ImportedOutput): Output {
  const behindStars = sortedUniqueBy(told.columns, ({ name }) => topLevelName(name).toLowerCase())
    .filter(({ name }) => output.stars.length > 0 && !findColumn(output.columns, name))
    .map(({ name }) => columnBehindStars(job, output, topLevelName(name)));
  return {
    ...output,
    columns: withEntries([...output.columns, ...behindStars], told.columns),
    influences: withSources(output.influences, told.influences ?? []),
  };
}

/** Dotted paths become fields. The recursion is as deep as the nesting. */
function withEntries(columns: readonly Column[], entries: readonly Entry[]): Column[] {
  const byName = new Map(columns.map((column, index) => [column.name.toLowerCase(), index]));
  const result = [...columns];
  for (const [key, group] of groupBy(entries, ({ name }) => topLevelName(name).toLowerCase())) {
    const index = byName.get(key) ?? result.length;
    const name = topLevelName(group[0]?.name ?? key);
    result[index] = withGroup(result[index] ?? { name, sources: [], unknown: NOT_TOLD }, group);
  }
  return result;
}

function withGroup(column: Column, group: readonly Entry[]): Column {
  if (!group.some(({ sources }) => sources)) return column;
  const below = group.flatMap(({ name, sources }) =>
    name.includes(".") ? { name: name.slice(name.indexOf(".") + 1), sources } : [],
  );
  const fields = below.length > 0 ? withEntries(column.fields ?? [], below) : column.fields;
  const added = group.flatMap(({ sources = [] }) => sources);
  return { name: column.name, sources: withSources(column.sources, added), ...(fields && { fields }) };
}

function withSources(known: readonly Source[], added: readonly ImportedSource[]): Source[] {
  const sources = added.map(({ table, column, subtype, masking }): Source => {
    const type = INDIRECT_SUBTYPES.some((indirect) => indirect === subtype) ? "INDIRECT" : "DIRECT";
    return { table, column, type, subtype, ...(masking && { masking }) };
  });
  return sortedUniqueBy([...sources, ...known], (source) => `${columnKey(source)}\0${source.subtype}`);
}
