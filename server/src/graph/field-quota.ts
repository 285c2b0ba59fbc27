// `STRUCT(s AS l, s AS r)` puts each field of a column into two, so the paths along a chain of those never stop doubling.
import { getOrCreate } from "../text/maps";
import { topLevelKey } from "./column-path";
import type { ColumnRef } from "./model";

const FIELDS_PER_COLUMN = 1000;

/** Bounds how many fields of each column one search keeps apart. */
export class FieldQuota {
  private readonly admitted = new Map<string, Set<string>>();

  /** The same field always gets the same answer, and a whole column is always admitted. */
  admits(ref: ColumnRef): boolean {
    if (!ref.column.includes(".")) return true;
    const fields = getOrCreate(this.admitted, topLevelKey(ref), () => new Set<string>());
    const path = ref.column.toLowerCase();
    if (fields.size < FIELDS_PER_COLUMN) fields.add(path);
    return fields.has(path);
  }
}
