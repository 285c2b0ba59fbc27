// What the project says about one column of a table.
import { schemaColumnAt } from "../analysis/schema-columns";
import type { Snapshot } from "../analysis/snapshot";
import { columnKey, sameName } from "../graph/column-path";
import type { ColumnRef } from "../graph/model";
import type { SchemaColumn } from "../resolve/catalog";
import type { ColumnNote } from "../sources/known-table";

/** So that an answer takes a few milliseconds however much lies upstream. */
export const MAX_COLUMNS_WALKED = 2500;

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
    return value ? { value } : inherited(snapshot, sources, read);
  };
  return {
    description: nearest(({ description }) => description),
    policyTags: nearest(({ policyTags }) => (policyTags.length > 0 ? policyTags : undefined)),
  };
}

/** The columns that a column is a plain copy of. None if anything is done to the value. */
export function copiedFrom({ graph }: Snapshot, { table, column }: ColumnRef): ColumnRef[] {
  const edges = graph.edgesInto(table, column);
  return edges.every(({ from, possible }) => from.subtype === "IDENTITY" && !possible)
    ? edges.map(({ from }) => from)
    : [];
}

function notesOn(snapshot: Snapshot, { table, column }: ColumnRef): ColumnNote[] {
  return snapshot.columnNotesOf(table).filter(({ path }) => sameName(path.join("."), column));
}

/** Where the branches of a union disagree, none of them speaks for the column. */
function inherited<T>(
  snapshot: Snapshot,
  sources: readonly ColumnRef[],
  read: (column: ColumnRef) => T | undefined,
): Noted<T> | undefined {
  const reached = new Map(sources.map((source) => [columnKey(source), source]));
  let found: Noted<T> | undefined;
  for (const from of reached.values()) {
    if (reached.size > MAX_COLUMNS_WALKED) break;
    const value = read(from);
    if (value && found && String(value) !== String(found.value)) return undefined;
    if (value) found ??= { value, from };
    else for (const source of copiedFrom(snapshot, from)) reached.set(columnKey(source), source);
  }
  return found;
}
