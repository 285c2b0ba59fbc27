// Types that the SQL spells out.
import { isTemplateType } from "../../sql/parts";
import type * as Tree from "../../sql/tree";
import { scalarNamed } from "../../types/spelling";
import {
  arrayOf,
  BIGNUMERIC,
  BYTES,
  DATE,
  DATETIME,
  FLAT,
  NUMERIC,
  rangeOf,
  STRING,
  TIMESTAMP,
  UNKNOWN,
  type Type,
} from "../../types/type";
import type { Context } from "../context";
import { Row, type Column } from "../model/row";
import { empty, shapeOf, struct, withShape, type Shape, type Value } from "../model/value";
import { reportUnknownType } from "../typing/unknown-names";

const PARAMETERIZED: readonly Type[] = [STRING, BYTES, NUMERIC, BIGNUMERIC, TIMESTAMP];

export function declaredShape(context: Context, type: Tree.Type | undefined): Shape {
  if (!type || isTemplateType(type) || type.name === "") return { type: UNKNOWN };
  if (type.name === "ARRAY") {
    const element = declaredShape(context, type.element);
    if (element.type.kind !== "array") return { ...element, type: arrayOf(element.type) };
    context.problem("type-mismatch", "An array cannot hold arrays. Put a STRUCT between the two.", type);
    return { type: UNKNOWN };
  }
  if (type.name === "RANGE") {
    const bounds = declaredShape(context, type.element).type;
    if (bounds.kind === "unknown" || [DATE, DATETIME, TIMESTAMP].some((each) => each === bounds))
      return { type: rangeOf(bounds) };
    context.problem("type-mismatch", "A RANGE is of DATE, DATETIME or TIMESTAMP.", type);
    return { type: FLAT };
  }
  if (type.fields) return shapeOf(struct(declaredRow(context, type.fields)));
  const scalar = scalarNamed(type.name);
  if (!scalar && type.name !== "STRUCT" && type.name !== "TABLE") reportUnknownType(context, type);
  if (scalar && type.parameters.length > 0 && !PARAMETERIZED.includes(scalar))
    context.problem("type-mismatch", `${type.name} takes no length or precision.`, type);
  return { type: scalar ?? FLAT };
}

export function declaredRow(context: Context, fields: readonly Tree.TypedName[]): Row {
  return new Row(fields.map((field) => declaredColumn(context, field)));
}

export function declaredColumn(context: Context, field: Tree.TypedName): Column {
  const value = empty(declaredShape(context, field.type));
  return context.define(field.name?.name ?? "", value, { item: field, alias: field.name });
}

/** A value that is coerced to a declared type, if there is one. */
export function coerced(context: Context, value: Value, type: Tree.Type | undefined): Value {
  return type && !isTemplateType(type) ? withShape(value, declaredShape(context, type)) : value;
}
