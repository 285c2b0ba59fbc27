// Which jobs and outputs to ask about one column. Asking all that touch its table would cost columns times jobs.
import { groupBy } from "../text/maps";
import { memoize, memoizeWithin } from "../text/memoize";
import { shortlist } from "../text/shortlist";
import { topLevelKey, withFields } from "./column-path";
import { outputsOf, type JobIndex } from "./job-index";
import type { ColumnRef, Job, Output } from "./model";

export interface JobOutput {
  readonly job: Job;
  readonly output: Output;
}

/** What each job puts into the table. */
export const outputsInto = memoizeWithin((jobs: JobIndex, table: string): readonly JobOutput[] => {
  const owner = jobs.get(table);
  return [...new Set([...(owner ? [owner] : []), ...jobs.writersOf(table)])].flatMap((job) =>
    (outputsByTable(job).get(table) ?? []).map((output) => ({ job, output })),
  );
});

/** Among them are all that list the column or have an open star. */
export function outputsThatMayFill(jobs: JobIndex, ref: ColumnRef): readonly JobOutput[] {
  return fillersOf(jobs, ref.table)(() => [topLevelKey(ref)]);
}

/** Among them are all that name the column or have an edge from it. */
export function jobsThatMayUse(jobs: JobIndex, ref: ColumnRef): readonly Job[] {
  return usersOf(jobs, ref.table)(() => [topLevelKey(ref)]);
}

/** Among them are all of the job's that have an edge from the column. */
export function outputsThatMayUse(job: Job, ref: ColumnRef): readonly Output[] {
  return outputsBySource(job)(() => [topLevelKey(ref)]);
}

export const outputsByTable = memoize((job: Job) => groupBy(outputsOf(job), ({ table }) => table));

const fillersOf = memoizeWithin((jobs: JobIndex, table: string) =>
  shortlist(outputsInto(jobs, table), ({ output }) =>
    isOpen(output) ? undefined : output.columns.map(({ name }) => topLevelKey({ table, column: name })),
  ),
);

const usersOf = memoizeWithin((jobs: JobIndex, table: string) =>
  shortlist(jobs.touching(table), (job) =>
    outputsOf(job).some(isOpen) ? undefined : (refsByTable(job).get(table) ?? []).map(topLevelKey),
  ),
);

const outputsBySource = memoize((job: Job) =>
  shortlist(outputsOf(job), (output) => (isOpen(output) ? undefined : sourcesOf(output).map(topLevelKey))),
);

const refsByTable = memoize((job: Job) =>
  groupBy([...job.uses, ...outputsOf(job).flatMap(sourcesOf)], ({ table }) => table),
);

function isOpen({ stars }: Output): boolean {
  return stars.length > 0;
}

/** Every source and candidate that it lists. Its stars are left out. */
export function sourcesOf({ columns, influences, candidates = [] }: Output): ColumnRef[] {
  const ofColumns = [...withFields(columns)].flatMap(({ column }) => [...column.sources, ...(column.candidates ?? [])]);
  return [...ofColumns, ...influences, ...candidates];
}
