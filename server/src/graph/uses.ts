// Which columns a job names.
import { groupBy } from "../text/maps";
import { memoize } from "../text/memoize";
import { pathsOverlap, topLevelKey } from "./column-path";
import type { ColumnRef, Job } from "./model";

const usesByColumn = memoize((job: Job) => groupBy(job.uses, topLevelKey));

/** Whether the job names the column, one of its fields, or a struct that holds it. */
export function namesColumn(job: Job, ref: ColumnRef): boolean {
  return (
    usesByColumn(job)
      .get(topLevelKey(ref))
      ?.some((use) => pathsOverlap(use.column, ref.column)) ?? false
  );
}
