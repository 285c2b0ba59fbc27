import type { Snapshot } from "../../analysis/snapshot";
import { joinPath, withFields } from "../../graph/column-path";
import { outputsOf } from "../../graph/job-index";
import type { Column, Job, Output, Source } from "../../graph/model";
import { schemaPathsOf } from "../../semantics/column-search";
import { getOrCreate, groupBy } from "../../text/maps";
import { memoize } from "../../text/memoize";

/** From a path in lower case to its spelling. */
type Spellings = Map<string, string>;

/**
 * The column paths of each table that lineage can name, each in one spelling. BigQuery ignores letter case, but
 * catalogs match names exactly. Neither depends on which actions are selected, so all events agree.
 */
export class ColumnNames {
  private readonly byTable = new Map<string, Spellings>();

  constructor(private readonly snapshot: Snapshot) {}

  spell(table: string, path: string): string {
    return this.spellingsOf(table).get(path.toLowerCase()) ?? path;
  }

  /** Every column and field that is known, inferred or named by a source. Parents come before their fields. */
  pathsOf(table: string): string[] {
    return [...this.spellingsOf(table).values()];
  }

  /** Whether a link between two columns starts or ends in the table. */
  hasColumnLinks(table: string): boolean {
    return this.snapshot.graph.jobs.touching(table).some((job) => this.linkedTablesOf(job).has(table));
  }

  private readonly linkedTablesOf = memoize((job: Job): Set<string> => {
    const ends = outputsOf(job).flatMap((output) =>
      [...withFields(columnsWritten(this.snapshot, job, output))]
        .flatMap(({ column }) => (column.unknown ? [] : column.sources))
        .flatMap(({ table, column }) => (column === "" ? [] : [table, output.table])),
    );
    return new Set(ends);
  });

  private spellingsOf(table: string): Spellings {
    return getOrCreate(this.byTable, table, () => {
      const { graph } = this.snapshot;
      const columns = [...graph.columnsOf(table), ...graph.outputsInto(table).flatMap(({ output }) => output.columns)];
      const sources = graph.jobs.touching(table).flatMap((job) => this.sourcesOf(job).get(table) ?? []);
      const spellings: Spellings = new Map();
      for (const path of schemaPathsOf(this.snapshot.schemaOf(table))) addSpelling(spellings, path);
      for (const { path } of withFields(columns)) addSpelling(spellings, path);
      for (const { column } of sources) addSpelling(spellings, column);
      return spellings;
    });
  }

  private readonly sourcesOf = memoize((job: Job): Map<string, Source[]> => {
    const sources = outputsOf(job).flatMap((output) => [
      ...[...withFields(columnsWritten(this.snapshot, job, output))].flatMap(({ column }) => column.sources),
      ...output.influences,
    ]);
    return groupBy(sources, ({ table }) => table);
  });
}

/** The columns that the output lists and, for a job's own table, those that are known to pass through its stars. */
export function columnsWritten({ graph }: Snapshot, job: Job, output: Output): readonly Column[] {
  if (output !== job.own) return output.columns;
  const unlisted = graph.columnsOf(output.table).slice(output.columns.length);
  return [...output.columns, ...unlisted.filter(({ sources }) => sources.length > 0)];
}

function addSpelling(spellings: Spellings, path: string): void {
  if (path === "" || spellings.has(path.toLowerCase())) return;
  let parent = "";
  for (const name of path.split(".")) {
    const child = joinPath(parent, name);
    parent = getOrCreate(spellings, child.toLowerCase(), () => child);
  }
}
