// A value that is put into a column or a variable, which keeps its own type.
import { encloses, type Span } from "../../text/span";
import { typeHolding } from "../../types/supertype";
import { fieldsIn, type Type } from "../../types/type";
import type { Context } from "../context";
import type { Column, Row } from "../model/row";
import { shapeOf, withShape, type Value } from "../model/value";
import { expectType } from "./expect";
import type { Typed } from "./report";

/** The lineage of `value` under the type of `holder`, or under what that type must be if it is not known. */
export function storedIn(holder: Value, value: Value): Value {
  if (holder.template?.kind === "struct" || holder.kind === "struct") return withShape(value, shapeOf(holder));
  const type: Type = holder.type.kind === "unknown" ? typeHolding(value) : holder.type;
  return withShape(value, { ...shapeOf(value), type, mixed: fieldsIn(type) && type !== value.type });
}

export function expectFitsColumn(context: Context, { name, value }: Column, typed: Typed): boolean {
  return expectType(context, name ? `The column ${name}` : "The column", typed, value.type);
}

/** A column of a query, at the item that names it if that is within `query`. */
export function typedColumn({ name, value, at }: Column, position: number, query: Span): Typed {
  const isWithin = at && encloses(query, at);
  return { at: isWithin ? at : query, value, subject: name || `column ${position + 1}` };
}

/** Stops at the first fault, since one column out of place puts all later ones out too. */
export function expectFitsRow(context: Context, columns: Row, source: Row, query: Span): void {
  if (!columns.open && !source.open && columns.columns.length !== source.columns.length) return;
  source.columns.slice(0, Math.min(columns.leading, source.leading)).every((each, at) => {
    const target = columns.columns[at];
    return !target || expectFitsColumn(context, target, typedColumn(each, at, query));
  });
}
