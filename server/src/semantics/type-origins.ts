// Where a column got its type: the last place upstream that did more than pass the value on.
import { schemaColumnAt } from "../analysis/schema-columns";
import type { Snapshot } from "../analysis/snapshot";
import { columnKey } from "../graph/column-path";
import type { ColumnRef } from "../graph/model";
import type { Location } from "../text/span";
import { surelyDiffer, UNKNOWN, type Type } from "../types/type";
import { definitionsOfColumn } from "./column-definitions";
import { COPIES_UPSTREAM } from "./column-notes";
import { firstNamed } from "./cursor-in-sql";
import { walk } from "./flow";
import { locate, sqlTextAt } from "./locate";

export interface TypeOrigin {
  readonly column: ColumnRef;
  /** The expression, or the entry of a schema file. Absent where the project has no text for it. */
  readonly place: Location | undefined;
  /** The SQL at that place. */
  readonly sql: string | undefined;
}

export function typeOriginOf(snapshot: Snapshot, start: ColumnRef): TypeOrigin {
  const typeOf = ({ table, column }: ColumnRef): Type =>
    schemaColumnAt(snapshot.schemaOf(table), column)?.type ?? UNKNOWN;
  const type = typeOf(start);
  // A union or an UNNEST copies a value into another type.
  const hasIt = (column: ColumnRef): boolean =>
    typeOf(column).kind !== "unknown" && !surelyDiffer(typeOf(column), type);
  let column = start;
  for (const visit of walk(snapshot, [start], { ...COPIES_UPSTREAM, follows: ({ from }) => hasIt(from) })) {
    column = visit.node;
    if (!visit.links.some(({ from }) => hasIt(from))) break;
  }
  const action = snapshot.anyDefinerOf(column.table);
  const made = action && snapshot.detailOf(action).columns.find((each) => columnKey(each) === columnKey(column));
  const symbol = made?.symbols.map(firstNamed).find((each) => each.kind === "local");
  if (!action || !symbol) return { column, place: definitionsOfColumn(snapshot, column)[0], sql: undefined };
  const { file, span } = locate(action, symbol.item);
  return { column, place: { file, span }, sql: sqlTextAt(action, symbol.item) };
}
