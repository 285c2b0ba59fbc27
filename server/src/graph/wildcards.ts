// A job that reads `events_*` reads each table of the project that has the prefix: its shards. The wildcard stays a
// table of its own, as it may match others too.
import { getOrCreate, groupBy, uniqueBy } from "../text/maps";
import { sortedUnique } from "../text/order";
import { sameName, topLevelName } from "./column-path";
import type { Column, ColumnRef, Job, KnownColumns, Output, Shard } from "./model";

export function isWildcard(table: string): boolean {
  return table.endsWith("*");
}

export function matchesWildcard(wildcard: string, table: string): boolean {
  return isWildcard(wildcard) && !isWildcard(table) && table.startsWith(wildcard.slice(0, -1));
}

/** The jobs, each with a copy for every shard of all that it takes from a wildcard. `tables` are those that can match. */
export function withShards(
  jobs: readonly Job[],
  tables: () => readonly string[],
  knownColumns: (table: string) => KnownColumns,
): Job[] {
  const matches = new Map<string, string[]>();
  let candidates: readonly string[] | undefined;
  const tablesOf = (wildcard: string): string[] =>
    getOrCreate(matches, wildcard, () => (candidates ??= tables()).filter((table) => matchesWildcard(wildcard, table)));
  return jobs.map((job) => {
    if (!job.reads.some(isWildcard)) return job;
    const pairs = job.reads
      .filter(isWildcard)
      .flatMap((wildcard) => tablesOf(wildcard).flatMap((table) => (table === job.id ? [] : { wildcard, table })));
    const shards = [...groupBy(pairs, ({ table }) => table)].map(([table, found]): [string, Shard] => [
      table,
      { wildcards: found.map(({ wildcard }) => wildcard), columns: knownColumns(table) },
    ]);
    return shards.length > 0 ? reading({ ...job, shards: new Map(shards) }, tablesOf) : job;
  });
}

/** A shard that lacks a column gives NULL for it, and is no source. */
export function isLackedByShard({ shards }: Job, { table, column }: ColumnRef): boolean {
  const { names = [], open = true } = shards?.get(table)?.columns ?? {};
  return !open && column !== "" && !names.some((name) => sameName(name, topLevelName(column)));
}

function reading(job: Job, tablesOf: (wildcard: string) => readonly string[]): Job {
  const copies = <T extends ColumnRef>(refs: readonly T[]): T[] =>
    refs
      .filter(({ table, column }) => isWildcard(table) && !sameName(column, "_TABLE_SUFFIX"))
      .flatMap((ref) => tablesOf(ref.table).flatMap((table) => (table === job.id ? [] : { ...ref, table })));
  // A table may be read both by its name and through a wildcard.
  const spread = <T extends ColumnRef>(refs: readonly T[]): T[] =>
    uniqueBy([...refs, ...copies(refs).filter((copy) => !isLackedByShard(job, copy))], (ref) => JSON.stringify(ref));
  const column = (each: Column): Column => ({
    ...each,
    sources: spread(each.sources),
    ...(each.fields && { fields: each.fields.map(column) }),
    ...(each.candidates && { candidates: spread(each.candidates) }),
  });
  const output = (each: Output): Output => ({
    ...each,
    columns: each.columns.map(column),
    stars: each.stars.map((star) => ({
      ...star,
      from: spread(star.from),
      ...(star.pairedWith && { pairedWith: spread(star.pairedWith) }),
    })),
    influences: spread(each.influences),
    ...(each.candidates && { candidates: spread(each.candidates) }),
  });
  return {
    ...job,
    reads: sortedUnique([...job.reads, ...(job.shards?.keys() ?? [])]),
    own: job.own && output(job.own),
    outputs: job.outputs.map(output),
    uses: spread(job.uses),
  };
}
