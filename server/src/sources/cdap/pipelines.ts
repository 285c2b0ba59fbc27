// Gathers what the replies say of each program.
import { addTo, getOrCreate } from "../../text/maps";
import { sortedUnique, sortedUniqueBy } from "../../text/order";
import { sourcesOf, tablesOf, type ImportedJob, type ImportedOutput } from "../import-file";
import { storedTime } from "../import-progress";
import { bigQueryTableOf, datasetOf, idOf, sourcesOfField, type Dataset } from "./field-sources";
import type { FieldOperation, Program } from "./replies";

interface Pipeline {
  readonly namespace: string;
  readonly name: string;
  readonly reads: Set<string>;
  readonly writes: Set<string>;
  /** Every dataset that it used, even if CDAP does not say how. */
  readonly used: Set<string>;
  /** What its latest run with field lineage did. */
  latest?: FieldRun;
}

interface FieldRun {
  readonly seconds: number;
  readonly columns: Map<string, ImportedOutput["columns"]>;
  readonly tables: Map<string, string>;
}

export class Pipelines {
  private readonly byName = new Map<string, Pipeline>();
  /** The BigQuery tables that each dataset has stood for. A reference name is free text, so there can be several. */
  private readonly tables = new Map<string, Set<string>>();

  addAccess(program: Program, dataset: Dataset, access: string): void {
    const { reads, writes, used } = this.pipelineOf(program);
    used.add(idOf(dataset));
    if (/^(read|read_write)$/i.test(access)) reads.add(idOf(dataset));
    if (/^(write|read_write)$/i.test(access)) writes.add(idOf(dataset));
    this.noteTable(idOf(dataset), bigQueryTableOf(dataset));
  }

  addField(program: Program, seconds: number, dataset: Dataset, field: string, operations: FieldOperation[]): void {
    const pipeline = this.pipelineOf(program);
    if (pipeline.latest && seconds < pipeline.latest.seconds) return;
    if (pipeline.latest?.seconds !== seconds) pipeline.latest = { seconds, columns: new Map(), tables: new Map() };
    const { columns, tables } = pipeline.latest;
    const sources = sourcesOfField(operations, dataset, field);
    addTo(columns, idOf(dataset), { name: field, sources });

    for (const endPoint of operations.flatMap(({ inputs, outputs }) => inputs?.endPoint ?? outputs?.endPoint ?? [])) {
      const id = idOf(datasetOf(endPoint, dataset.namespace));
      const table = bigQueryTableOf(endPoint);
      if (table) tables.set(id, table);
      this.noteTable(id, table);
    }
  }

  jobs(): ImportedJob[] {
    return [...this.byName.values()].map((pipeline) => this.jobOf(pipeline)).filter((job) => tablesOf(job).length > 0);
  }

  /** A message for each use that neither an access nor a field operation gives a direction, and that is left out. */
  undirectedUses(): string[] {
    const messages = [...this.byName.values()].flatMap((pipeline) => {
      const directed = new Set(tablesOf(this.jobOf(pipeline)));
      return [...pipeline.used]
        .filter((dataset) => !directed.has(dataset))
        .map(
          (dataset) =>
            `${dataset}: CDAP does not say whether ${pipeline.namespace}/${pipeline.name} reads or writes it.`,
        );
    });
    return sortedUnique(messages);
  }

  /** The one BigQuery table that a dataset has stood for. */
  tableOf(dataset: string): string | undefined {
    const [table, rival] = this.tables.get(dataset) ?? [];
    return rival === undefined ? table : undefined;
  }

  private jobOf({ namespace, name, reads, writes, latest }: Pipeline): ImportedJob {
    const outputs = sortedUnique([...writes, ...(latest?.columns.keys() ?? [])]).map((table) => ({
      table,
      columns: sortedUniqueBy(latest?.columns.get(table) ?? [], (column) => column.name),
    }));
    const inputs = sortedUnique([...reads, ...outputs.flatMap(sourcesOf).map(({ table }) => table)]);
    const time = latest?.seconds ? storedTime(new Date(latest.seconds * 1000).toISOString()) : undefined;
    const job = { namespace, name, time, inputs, outputs };
    const tables = sortedUnique(tablesOf(job)).flatMap((dataset) => {
      const table = latest?.tables.get(dataset) ?? this.tableOf(dataset);
      return table ? [[dataset, table] as const] : [];
    });
    return { ...job, ...(tables.length > 0 && { tables: Object.fromEntries(tables) }) };
  }

  private noteTable(dataset: string, table: string | undefined): void {
    if (table) getOrCreate(this.tables, dataset, () => new Set()).add(table);
  }

  private pipelineOf({ namespace, application, program }: Program): Pipeline {
    const name = `${application}.${program}`;
    const create = (): Pipeline => ({ namespace, name, reads: new Set(), writes: new Set(), used: new Set() });
    return getOrCreate(this.byName, `${namespace}\0${name}`, create);
  }
}
