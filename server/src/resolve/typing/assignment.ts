// A value that is put into a column or a variable, which keeps its own type.
import { counted } from "../../text/plural";
import { encloses, type Span } from "../../text/span";
import { typeHolding } from "../../types/supertype";
import { fieldsIn, type Type } from "../../types/type";
import type { Context } from "../context";
import type { Column, Row } from "../model/row";
import { shapeOf, withShape, type Value } from "../model/value";
import { refuseWidth } from "../validity/refuse";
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

export function expectWidth(context: Context, columns: Row, source: Row, query: Span): boolean {
  const wanted = columns.columns.length;
  const given = source.columns.filter(({ at }) => !source.open || (at && encloses(query, at))).length;
  const isUnsure = columns.open || [...columns.columns, ...source.columns].some(({ uncertain }) => uncertain);
  if (isUnsure || (source.open ? given <= wanted : given === wanted)) return true;
  const has = `${source.open ? "at least " : ""}${counted(given, "value")}`;
  refuseWidth(context, `This gives ${has} for ${counted(wanted, "column")}.`, query);
  return false;
}

/** Stops at the first fault, since one column out of place puts all later ones out too. */
export function expectFitsRow(context: Context, columns: Row, source: Row, query: Span): void {
  if (!expectWidth(context, columns, source, query)) return;
  source.columns.slice(0, Math.min(columns.leading, source.leading)).every((each, at) => {
    const target = columns.columns[at];
    return !target || expectFitsColumn(context, target, typedColumn(each, at, query));
  });
}
