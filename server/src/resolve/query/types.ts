// Types that the SQL spells out.
import { isTemplateType } from "../../sql/parts";
import type { Type, TypedName } from "../../sql/tree";
import type { Context } from "../context";
import { Row, type Column } from "../model/row";
import { empty, struct, withShape, type Shape, type Value } from "../model/value";
import { arrayOf, namedType, STRUCT_TYPE, UNKNOWN_TYPE } from "../model/value-type";

export function declaredShape(context: Context, type: Type | undefined): Shape {
  if (!type || isTemplateType(type) || type.name === "") return { type: UNKNOWN_TYPE };
  if (type.name === "ARRAY") {
    const element = declaredShape(context, type.element);
    return { ...element, type: arrayOf(element.type) };
  }
  if (type.fields) return { type: STRUCT_TYPE, template: struct(declaredRow(context, type.fields)) };
  return { type: namedType(type.name) };
}

export function declaredRow(context: Context, fields: readonly TypedName[]): Row {
  return new Row(fields.map((field) => declaredColumn(context, field)));
}

export function declaredColumn(context: Context, field: TypedName): Column {
  const value = empty(declaredShape(context, field.type));
  return context.define(field.name?.name ?? "", value, { item: field, alias: field.name });
}

/** A value that is coerced to a declared type, if there is one. */
export function coerced(context: Context, value: Value, type: Type | undefined): Value {
  return type && !isTemplateType(type) ? withShape(value, declaredShape(context, type)) : value;
}
