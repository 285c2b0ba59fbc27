import { getOrCreate } from "../text/maps";
import { jobsThatMayUse, outputsInto, outputsThatMayFill, outputsThatMayUse, type JobOutput } from "./column-index";
import { columnNamed, topLevelName } from "./column-path";
import { edgesInto, influenceEdges, listedEdgesFrom, starEdgesFrom } from "./edges";
import { ColumnInference } from "./inference";
import { JobIndex } from "./job-index";
import type { Column, ColumnEdge, ColumnRef, Job, KnownColumns } from "./model";
import { columnBehindStars } from "./stars";
import { namesColumn } from "./uses";

/** Tables, columns and the edges between them. Columns are worked out when asked for, so an edit costs little. */
export class LineageGraph {
  private readonly inference: ColumnInference;
  private readonly columns = new Map<string, readonly Column[]>();

  constructor(
    readonly jobs: JobIndex,
    readonly knownColumns: (table: string) => KnownColumns,
  ) {
    this.inference = new ColumnInference(this.jobs, knownColumns);
  }

  /** Those of the table's own SQL in output order, then the others that are known, then the inferred ones. */
  columnsOf(table: string): readonly Column[] {
    return getOrCreate(this.columns, table, () => this.listColumns(table));
  }

  /** The edges that make a column's value. Without a column, those that choose the table's rows. */
  edgesInto(table: string, column?: string): ColumnEdge[] {
    if (column === undefined) return this.outputsInto(table).flatMap(({ job, output }) => influenceEdges(job, output));
    const name = topLevelName(column);
    // A column that is added later did not come through a star of the table's own query.
    const isAdded = this.jobs.isAddedLater(table, name);
    return outputsThatMayFill(this.jobs, { table, column }).flatMap(({ job, output }) =>
      isAdded && output === job.own && !columnNamed(output.columns, name) ? [] : edgesInto(job, output, column),
    );
  }

  /** The edges to every value and every set of rows that a column has a part in. */
  edgesFrom(source: ColumnRef): ColumnEdge[] {
    return jobsThatMayUse(this.jobs, source).flatMap((job) =>
      outputsThatMayUse(job, source).flatMap((output) => [
        ...listedEdgesFrom(job, output, source),
        ...starEdgesFrom(job, output, source),
      ]),
    );
  }

  /** The jobs that name the column, and so break without it. */
  jobsNaming(ref: ColumnRef): Job[] {
    return jobsThatMayUse(this.jobs, ref).filter((job) => namesColumn(job, ref));
  }

  /** What each job puts into the table. */
  outputsInto(table: string): readonly JobOutput[] {
    return outputsInto(this.jobs, table);
  }

  private listColumns(table: string): readonly Column[] {
    const job = this.jobs.get(table);
    const listed = job?.own?.columns ?? [];
    const { names, open } = this.knownColumns(table);
    const addedNames = this.jobs.columnsAddedTo(table);
    if (!open && names.length === listed.length && addedNames.length === 0) return listed;

    const seen = new Set<string>();
    const isNew = (name: string): boolean =>
      !columnNamed(listed, name) && seen.size < seen.add(name.toLowerCase()).size;
    const unlisted = (name: string): Column =>
      job?.own ? columnBehindStars(job, job.own, name) : { name, sources: [] };
    const known = [...names, ...addedNames, ...(open ? this.namesWrittenByOthers(table) : [])]
      .filter(isNew)
      .map((name) => (this.jobs.isAddedLater(table, name) ? { name, sources: [] } : unlisted(name)));
    const inferred = (open ? this.inference.namesDemandedOf(table) : []).filter(isNew).map(unlisted);
    return [...listed, ...known, ...inferred.map((column): Column => ({ ...column, inferred: true }))];
  }

  private namesWrittenByOthers(table: string): string[] {
    return this.outputsInto(table)
      .filter(({ job, output }) => output !== job.own)
      .flatMap(({ output }) => output.columns.map(({ name }) => topLevelName(name)));
  }
}
