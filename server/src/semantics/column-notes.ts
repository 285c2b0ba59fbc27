// What the project says about one column of a table.
import { schemaColumnAt } from "../analysis/schema-columns";
import type { Snapshot } from "../analysis/snapshot";
import { pathsOverlap } from "../graph/column-path";
import type { ColumnRef } from "../graph/model";
import type { SchemaColumn } from "../resolve/catalog";
import type { ColumnNote } from "../sources/known-table";
import { groupBy } from "../text/maps";
import { memoizeWithin } from "../text/memoize";
import { sortedUnique } from "../text/order";
import { linksAt, walk } from "./flow";

/** So that an answer takes a few milliseconds however much lies upstream. */
export const MAX_COLUMNS_WALKED = 2500;
export const COPIES_UPSTREAM = { direction: "upstream", along: "copies", maxVisits: MAX_COLUMNS_WALKED } as const;

/** Something that is said of the column itself or, with `from`, of one upstream whose value it has untouched. */
export interface Noted<T> {
  readonly value: T;
  readonly from?: ColumnRef;
}

export interface ColumnNotes {
  readonly description?: Noted<string>;
  readonly policyTags?: Noted<readonly string[]>;
}

export function schemaColumnOf(snapshot: Snapshot, { table, column }: ColumnRef): SchemaColumn | undefined {
  return schemaColumnAt(snapshot.schemaOf(table), column);
}

/** The notes of `own`, or else those that the value brings along from `sources`. */
export function notesOf(snapshot: Snapshot, own: ColumnRef | undefined, sources: readonly ColumnRef[]): ColumnNotes {
  const nearest = <T>(pick: (note: ColumnNote) => T | undefined): Noted<T> | undefined => {
    const read = (column: ColumnRef): T | undefined => notesOn(snapshot, column).map(pick).find(Boolean);
    const value = own && read(own);
    return value ? { value } : agreed(nearestUpstream(snapshot, sources, read));
  };
  return {
    description: nearest(({ description }) => description),
    policyTags: nearest(({ policyTags }) => (policyTags.length > 0 ? policyTags : undefined)),
  };
}

/** Those that guard the column itself, a field of it, or the column that it is a key of. */
export function policyTagsOn(snapshot: Snapshot, { table, column }: ColumnRef): string[] {
  const notes = snapshot.columnNotesOf(table).filter(({ path }) => pathsOverlap(path.join("."), column));
  return sortedUnique(notes.flatMap(({ policyTags }) => policyTags));
}

/** The columns that a column is a plain copy of. None if anything is done to the value. */
export function copiedFrom(snapshot: Snapshot, column: ColumnRef): ColumnRef[] {
  return linksAt(snapshot, column, "upstream", "copies").map(({ from }) => from);
}

function notesOn(snapshot: Snapshot, { table, column }: ColumnRef): ColumnNote[] {
  return notesByPath(snapshot, table).get(column.toLowerCase()) ?? [];
}

const notesByPath = memoizeWithin((snapshot: Snapshot, table: string) =>
  groupBy(snapshot.columnNotesOf(table), ({ path }) => path.join(".").toLowerCase()),
);

/** What `read` says of the nearest column that it knows, on each way up along plain copies. */
export function nearestUpstream<T>(
  snapshot: Snapshot,
  sources: readonly ColumnRef[],
  read: (column: ColumnRef) => T | undefined,
): Required<Noted<T>>[] {
  const found: Required<Noted<T>>[] = [];
  for (const visit of walk(snapshot, sources, COPIES_UPSTREAM)) {
    const value = read(visit.node);
    if (!value) continue;
    found.push({ value, from: visit.node });
    visit.prune();
  }
  return found;
}

/** Where the branches of a union disagree, none of them speaks for the column. */
export function agreed<T>(found: readonly Noted<T>[]): Noted<T> | undefined {
  const [first] = found;
  return found.every(({ value }) => String(value) === String(first?.value)) ? first : undefined;
}

export function descriptionOn(snapshot: Snapshot, column: ColumnRef): string | undefined {
  return notesOn(snapshot, column).find(({ description }) => description)?.description;
}
