// The new names of actions and columns, as far as they have been found.
import { columnKey, joinPath } from "../graph/column-path";
import type { ColumnRef } from "../graph/model";

export class Renames {
  private readonly newIds = new Map<string, string>();
  private readonly oldIds = new Map<string, string>();
  private readonly newColumns = new Map<string, string>();

  addAction(oldId: string, newId: string): void {
    this.newIds.set(oldId, newId);
    this.oldIds.set(newId, oldId);
  }

  /** The table goes by its newer id. */
  addColumn(old: ColumnRef, to: string): void {
    this.newColumns.set(columnKey(old), to);
  }

  newIdOf(id: string): string {
    return this.newIds.get(id) ?? id;
  }

  oldIdOf(id: string): string {
    return this.oldIds.get(id) ?? id;
  }

  newRefOf(ref: ColumnRef): ColumnRef {
    const table = this.newIdOf(ref.table);
    const parts = ref.column.split(".");
    for (let length = parts.length; length > 0; length--) {
      const to = this.newColumns.get(columnKey({ table, column: parts.slice(0, length).join(".") }));
      if (to !== undefined) return { table, column: joinPath(to, parts.slice(length).join(".")) };
    }
    return { table, column: ref.column };
  }
}
