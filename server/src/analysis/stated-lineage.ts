// The `lineage` section of sqlx-lineage.yaml: what analysis cannot see, stated by hand.
import { isDeepStrictEqual } from "node:util";
import { sameName, topLevelName } from "../graph/column-path";
import type { ColumnRef, Job } from "../graph/model";
import { CONFIG_FILE } from "../project/config";
import type { StatedConsumer, StatedJob, StatedSection, StatedSource } from "../project/config-schema";
import type { TableSchema } from "../resolve/catalog";
import { jobId } from "../sources/ids";
import type { ImportedSource } from "../sources/import-file";
import { outsideJob, withLineage, type OutsideLineage } from "../sources/outside-job";
import { getOrCreate, groupBy } from "../text/maps";
import type { Key, StatedNames } from "./stated-names";

interface Project {
  jobOf(action: string): Job | undefined;
  schemaOf(table: string): TableSchema;
}

const earlierJobs = new WeakMap<StatedSection, Map<string, Job>>();

/** By id. A job under an action's id replaces the action's own. Each keeps its identity while it stays equal. */
export function statedJobs(section: StatedSection, names: StatedNames, project: Project): Map<string, Job> {
  const earlier = getOrCreate(earlierJobs, section, () => new Map<string, Job>());
  const jobs = new StatedLineage(names, project).read(section);
  for (const [id, job] of jobs) {
    const before = earlier.get(id);
    if (before && isDeepStrictEqual(before, job)) jobs.set(id, before);
  }
  earlierJobs.set(section, jobs);
  return jobs;
}

class StatedLineage {
  constructor(
    private readonly names: StatedNames,
    private readonly project: Project,
  ) {}

  read({ actions, jobs, consumers }: StatedSection): Map<string, Job> {
    const result = new Map<string, Job>();
    const add = (id: string, lineage: OutsideLineage): unknown =>
      result.set(id, outsideJob({ id, origin: "stated", file: CONFIG_FILE }, lineage));

    for (const [name, stated] of Object.entries(actions ?? {})) {
      const key = ["lineage", "actions", name];
      const action = this.names.action(name, key);
      const job = action && (result.get(action.id) ?? this.project.jobOf(action.id));
      if (job) result.set(job.id, { ...withLineage(job, this.lineageOf(stated, key, job)), stated: true });
    }
    for (const [name, stated] of Object.entries(jobs ?? {})) {
      add(jobId("stated", name), this.lineageOf(stated, ["lineage", "jobs", name]));
    }
    for (const [name, stated] of Object.entries(consumers ?? {})) {
      add(jobId("consumer", name), this.usesOf(stated, ["lineage", "consumers", name]));
    }
    return result;
  }

  private lineageOf(stated: StatedJob, key: Key, action?: Job): OutsideLineage {
    const inputs = this.tables(stated.inputs, [...key, "inputs"]);
    const outputs = this.tables(stated.outputs, [...key, "outputs"]);
    const own = action?.own ? [action.id] : [];
    const written = [...new Set([...own, ...outputs, ...(action?.writes ?? [])])];
    const read = [...inputs, ...(action?.reads ?? []), ...written];
    const mainOutput = own[0] ?? (written.length === 1 ? written[0] : undefined);

    const columns = Object.entries(stated.columns ?? {}).flatMap(([name, sources]) => {
      const at = [...key, "columns", name];
      const to = this.names.column(name, at, written, mainOutput);
      if (!to || !this.exists(to, at)) return [];
      const found = sources.flatMap((source, index) => this.source(source, [...at, index], read));
      // With a source missing, the others would pass for all of them.
      return { table: to.table, name: to.column, sources: found.length === sources.length ? found : undefined };
    });
    const byTable = groupBy(columns, ({ table }) => table);
    const tables = new Set([...outputs, ...byTable.keys()]);
    return { inputs, outputs: [...tables].map((table) => ({ table, columns: byTable.get(table) ?? [] })) };
  }

  private usesOf(stated: StatedConsumer, key: Key): OutsideLineage {
    const inputs = this.tables(stated.inputs, [...key, "inputs"]);
    const uses = (stated.columns ?? []).flatMap((name, index) => this.use(name, [...key, "columns", index], inputs));
    return { inputs, outputs: [], uses };
  }

  private source(stated: StatedSource, key: Key, listed: readonly string[]): ImportedSource[] {
    const { column, subtype = "TRANSFORMATION", masking } = typeof stated === "string" ? { column: stated } : stated;
    return this.use(column, key, listed).map((from) => ({ ...from, subtype, ...(masking && { masking }) }));
  }

  /** A use of a column that is gone is kept, since that is what makes its removal a breaking change. */
  private use(written: string, key: Key, listed: readonly string[]): ColumnRef[] {
    const column = this.names.column(written, key, listed);
    if (column) this.exists(column, key);
    return column ? [column] : [];
  }

  private tables(written: readonly string[] | undefined, key: Key): string[] {
    return (written ?? []).flatMap((name, index) => this.names.table(name, [...key, index]) ?? []);
  }

  /** Reports a column that its table surely lacks. */
  private exists({ table, column }: ColumnRef, key: Key): boolean {
    const { open, columns } = this.project.schemaOf(table);
    if (open || columns.some(({ name }) => sameName(name, topLevelName(column)))) return true;
    this.names.report(key, `${table} has no column "${topLevelName(column)}".`);
    return false;
  }
}
