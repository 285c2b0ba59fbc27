// The resolver offers what is known to exist. What other SQL reads from an open table is worth offering too.
import type { AnalyzedAction } from "../../analysis/analyzed-action";
import { columnKey, joinPath, topLevelName } from "../../graph/column-path";
import type { LineageGraph } from "../../graph/lineage-graph";
import type { ColumnRef } from "../../graph/model";
import { UNKNOWN_SCHEMA, type SchemaColumn, type TableSchema } from "../../resolve/catalog";
import { groupBy } from "../../text/maps";
import { fieldsIn, isFlat, structOf, UNKNOWN, withElement } from "../../types/type";

export class InferredColumns {
  private readonly added = new Set<string>();

  constructor(private readonly graph: LineageGraph) {}

  /** The action, seeing the inferred columns and fields of its tables as if they were known. */
  shownTo(action: AnalyzedAction): AnalyzedAction {
    const tables = action.inputs.tables.map(({ answer: { id, schema }, ...lookup }) => ({
      ...lookup,
      answer: { id, schema: this.widened(schema, { table: id, column: "" }, this.pathsOf(id, schema)) },
    }));
    return { ...action, inputs: { ...action.inputs, tables } };
  }

  has(column: ColumnRef | undefined): boolean {
    return column !== undefined && this.added.has(columnKey(column));
  }

  private pathsOf(table: string, { open }: TableSchema): string[] {
    const columns = open ? this.graph.columnsOf(table).filter(({ inferred }) => inferred) : [];
    const fields = this.graph.jobs
      .readersOf(table)
      .flatMap(({ uses }) => uses.filter((use) => use.table === table && use.column.includes(".")));
    return [...columns.map(({ name }) => name), ...fields.map(({ column }) => column)];
  }

  private widened(schema: TableSchema, parent: ColumnRef, paths: readonly string[]): TableSchema {
    if (paths.length === 0) return schema;
    const byName = groupBy(paths, (path) => topLevelName(path).toLowerCase());
    const refOf = (name: string): ColumnRef => ({ table: parent.table, column: joinPath(parent.column, name) });
    const listed = new Set(schema.columns.map(({ name }) => name.toLowerCase()));
    const unlisted = [...byName].flatMap(([key, [path = ""]]) =>
      schema.open && !listed.has(key) ? { name: topLevelName(path), type: UNKNOWN } : [],
    );
    for (const { name } of unlisted) this.added.add(columnKey(refOf(name)));

    const withFields = (column: SchemaColumn): SchemaColumn => {
      const { name, type } = column;
      const below = (byName.get(name.toLowerCase()) ?? []).map((path) => path.slice(name.length + 1)).filter(Boolean);
      return below.length > 0 && !isFlat(type)
        ? {
            ...column,
            type: withElement(type, structOf(this.widened(fieldsIn(type) ?? UNKNOWN_SCHEMA, refOf(name), below))),
          }
        : column;
    };
    return { ...schema, columns: [...schema.columns, ...unlisted].map(withFields) };
  }
}
