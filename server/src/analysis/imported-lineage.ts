// The stored imports of a project, with their datasets matched to its tables.
import type { Job } from "../graph/model";
import { definesTable, type CompiledAction } from "../project/action";
import type { CompiledProject } from "../project/compiler";
import { readConfig } from "../project/config";
import type { ProjectFiles, SourceFile } from "../project/files";
import type { Import, ImportedDataset, ImportedJob, ImportedSource } from "../sources/import-file";
import { importedJobId, IMPORTS_FOLDER, parseImport, tablesOf } from "../sources/import-file";
import type { KnownTable } from "../sources/known-table";
import { outsideJob, type OutsideLineage } from "../sources/outside-job";
import { messageOf, type FileProblem } from "../text/errors";
import { groupBy } from "../text/maps";
import { memoize } from "../text/memoize";
import { compareText } from "../text/order";
import { START_OF_FILE } from "../text/span";
import { parseType } from "../types/spelling";
import { fieldsIn, structOf, withElement, type Fields } from "../types/type";
import type { StatedNames } from "./stated-names";
import type { TableNames } from "./table-names";

const parsed = memoize(parseOrExplain);
const joined = new WeakMap<ImportedJob, { tables: readonly string[]; job: Job }>();
const knownTables = memoize(knownTableOf);

/** A file is parsed once, and its jobs and schemas keep their identity while it stays the same. */
export class ImportedLineage {
  readonly problems: FileProblem[] = [];
  private readonly imports: { file: string; content: Import }[] = [];
  private readonly mapped = new Map<string, string>();
  private wildcards: string[] | undefined;
  private datasets: Map<string, ImportedDataset> | undefined;

  constructor(
    files: ProjectFiles,
    private readonly project: CompiledProject,
    private readonly names: TableNames,
    written: StatedNames,
  ) {
    for (const file of files.under(IMPORTS_FOLDER)) {
      const content = parsed(file);
      if (typeof content === "string") this.problems.push({ file: file.path, span: START_OF_FILE, message: content });
      else this.imports.push({ file: file.path, content });
    }
    this.imports.sort((a, b) => compareText(a.file, b.file));
    for (const [dataset, name] of Object.entries(readConfig(files).values.cdap?.datasets ?? {})) {
      const table = written.table(name, ["cdap", "datasets", dataset]);
      if (table !== undefined) this.mapped.set(dataset, table);
    }
  }

  /** All but the project's own, whose present state the project knows better. */
  jobs(stated: ReadonlyMap<string, Job>): Job[] {
    const byId = new Map<string, Job>();
    for (const { file, content } of this.imports) {
      for (const imported of content.jobs) {
        if (this.isOwn(imported, stated.get(imported.name))) continue;
        const job = this.join(imported, content.origin, file);
        byId.set(job.id, job);
      }
    }
    return [...byId.values()];
  }

  /** Whether this tool or Dataform reported the job for this project. `namesake` is the project's job of that name. */
  isOwn({ name, dataform, outputs }: ImportedJob, namesake: Job | undefined): boolean {
    if (this.runningAction(name) || namesake?.origin === "stated") return true;
    if (!dataform) return false;
    // Dataform's own names run from the project to the dataset and name, with more in between.
    const parts = name.split(".");
    const id = [parts[0], ...parts.slice(-2)].join(".");
    return this.runningAction(id) !== undefined || outputs.some(({ table }) => this.isBuilt(table));
  }

  /** The id in the graph of a dataset that an import names. */
  tableOf(dataset: string, job?: ImportedJob): string {
    const [, qualified = "", bare = ""] = /^cdap:([^/]*\/(.*))$/s.exec(dataset) ?? [];
    const id = this.mapped.get(qualified) ?? this.mapped.get(bare) ?? job?.tables?.[dataset] ?? dataset;
    if (this.names.slotOfDefiner(id) !== undefined) return id;
    this.wildcards ??= this.project.actions.flatMap((action) => (action.id.endsWith("*") ? action.id : []));
    return this.wildcards.find((wildcard) => isShard(id, wildcard)) ?? id;
  }

  /** An imported schema may be stale or partial: it closes no table, and adds nothing to one built here. */
  knownTable(table: string): KnownTable | undefined {
    const dataset = this.schemas.get(table);
    return dataset && knownTables(dataset);
  }

  /** By table. */
  get schemas(): ReadonlyMap<string, ImportedDataset> {
    return (this.datasets ??= new Map(
      this.imports
        .flatMap(({ content }) => content.datasets.map((each) => [this.tableOf(each.id), each] as const))
        .filter(([table]) => !this.isBuilt(table)),
    ));
  }

  /** Whether an action of the project makes the table, as opposed to declaring it. */
  isBuilt(table: string): boolean {
    const action = this.runningAction(table);
    return action !== undefined && definesTable(action);
  }

  private runningAction(id: string): CompiledAction | undefined {
    const action = this.names.action(id);
    return action?.type === "declaration" ? undefined : action;
  }

  private join(imported: ImportedJob, origin: Import["origin"], file: string): Job {
    const tableOf = (dataset: string): string => this.tableOf(dataset, imported);
    const tables = tablesOf(imported).map(tableOf);
    const earlier = joined.get(imported);
    if (earlier?.tables.every((table, index) => table === tables[index])) return earlier.job;
    const id = importedJobId(origin, imported);
    const job = outsideJob({ id, origin, file }, renamed(imported, tableOf));
    joined.set(imported, { tables, job });
    return job;
  }
}

function isShard(table: string, wildcard: string): boolean {
  return table.startsWith(wildcard.slice(0, -1)) && /^\d+$/.test(table.slice(wildcard.length - 1));
}

function renamed({ inputs, outputs }: ImportedJob, tableOf: (dataset: string) => string): OutsideLineage {
  const rename = (source: ImportedSource): ImportedSource => ({ ...source, table: tableOf(source.table) });
  return {
    inputs: inputs.map(tableOf),
    outputs: outputs.map(({ table, columns, influences }) => ({
      table: tableOf(table),
      columns: columns.map(({ name, sources }) => ({ name, sources: sources?.map(rename) })),
      influences: influences?.map(rename),
    })),
  };
}

function knownTableOf({ description, columns }: ImportedDataset): KnownTable {
  const noted = columns.filter((column) => column.description);
  return {
    schema: importedFields(
      groupBy(columns, ({ name }) => name.slice(0, name.lastIndexOf(".") + 1)),
      "",
    ),
    description,
    columns: noted.map(({ name, description }) => ({ path: name.split("."), description, policyTags: [] })),
  };
}

/** `byParent` is keyed by the path up to and with its last dot. */
function importedFields(byParent: ReadonlyMap<string, ImportedDataset["columns"]>, parent: string): Fields {
  const columns = (byParent.get(parent) ?? []).map(({ name, type = "" }) => {
    const stated = parseType(type);
    const hasFields = fieldsIn(stated) !== undefined && byParent.has(`${name}.`);
    return {
      name: name.slice(parent.length),
      type: hasFields ? withElement(stated, structOf(importedFields(byParent, `${name}.`))) : stated,
    };
  });
  return { columns, open: true };
}

function parseOrExplain(file: SourceFile): Import | string {
  try {
    return parseImport(file.text);
  } catch (error) {
    return messageOf(error);
  }
}
