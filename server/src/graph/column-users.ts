// Which jobs to ask about one column. Asking all that touch its table would cost columns times jobs.
import { addTo, getOrCreate, groupBy } from "../text/maps";
import { memoize } from "../text/memoize";
import { topLevelKey, withFields } from "./column-path";
import { outputsOf, type JobIndex } from "./job-index";
import type { ColumnRef, Job } from "./model";

/** Up to this many jobs, asking each is quicker than indexing them after every edit. */
const FEW = 100;

/** Positions among the jobs that touch one table. */
interface Users {
  readonly byColumn: ReadonlyMap<string, readonly number[]>;
  /** They have an open star, and so may take any column. */
  readonly ofAny: readonly number[];
}

export class ColumnUsers {
  private readonly touching = new Map<string, readonly Job[]>();
  private readonly users = new Map<string, Users>();

  constructor(private readonly jobs: JobIndex) {}

  /** Among them are all that name the column or have an edge from it, in the order of `JobIndex.touching`. */
  of(ref: ColumnRef): readonly Job[] {
    const { table } = ref;
    const jobs = getOrCreate(this.touching, table, () => this.jobs.touching(table));
    if (jobs.length <= FEW) return jobs;
    const { byColumn, ofAny } = getOrCreate(this.users, table, () => usersAmong(jobs, table));
    const positions = [...(byColumn.get(topLevelKey(ref)) ?? []), ...ofAny];
    return positions.sort((a, b) => a - b).flatMap((position) => jobs[position] ?? []);
  }
}

function usersAmong(jobs: readonly Job[], table: string): Users {
  const byColumn = new Map<string, number[]>();
  const ofAny: number[] = [];
  for (const [position, job] of jobs.entries()) {
    if (outputsOf(job).some(({ stars }) => stars.length > 0)) ofAny.push(position);
    else for (const key of new Set(refsByTable(job).get(table)?.map(topLevelKey))) addTo(byColumn, key, position);
  }
  return { byColumn, ofAny };
}

const refsByTable = memoize((job: Job) => {
  const sources = outputsOf(job).flatMap(({ columns, influences, candidates = [] }) => [
    ...[...withFields(columns)].flatMap(({ column }) => [...column.sources, ...(column.candidates ?? [])]),
    ...influences,
    ...candidates,
  ]);
  return groupBy([...job.uses, ...sources], ({ table }) => table);
});
