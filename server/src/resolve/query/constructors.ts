// The values of literals, arrays, structs and casts.
import type * as Tree from "../../sql/tree";
import { counted } from "../../text/plural";
import { badLiteral, casts } from "../../types/coercion";
import { NULL_LITERAL, NUMBER_LITERAL } from "../../types/literals";
import { scalarNamed } from "../../types/spelling";
import { arrayOf, elementOf, INT64, isFlat, rangeOf, STRING, UNKNOWN, type Type } from "../../types/type";
import type { Context } from "../context";
import { column, Row } from "../model/row";
import {
  commonShape,
  computed,
  empty,
  isEmpty,
  literalValue,
  NOTHING,
  passThrough,
  shapeOf,
  struct,
  type Shape,
  type Value,
} from "../model/value";
import { expectAbility, expectSupertype, expectType } from "../typing/expect";
import { reportBadLiteral, reportMismatch, typeText, type Typed } from "../typing/report";
import { resolveAliased, resolveAll, resolveExpression, resolveTyped } from "./expression";
import type { Scope } from "./scope";
import { declaredRow, declaredShape } from "./types";

/** Only its negative is an INT64, and the sign is no part of the literal. */
const INT64_LIMIT = 2n ** 63n;

export function nullValue(): Value {
  return { kind: "empty", type: INT64, literal: NULL_LITERAL };
}

export function stringValue(value: string): Value {
  return literalValue(STRING, { kind: "string", value });
}

export function literal(context: Context, node: Tree.Literal): Value {
  if (node.type === "NULL" || node.type === "DEFAULT") return nullValue();
  if (node.type === "RANGE") return computed([], rangeOf(declaredShape(context, node.element).type));
  const type = scalarNamed(node.type) ?? UNKNOWN;
  if (node.type === "INT64" && node.text.length > 18 && /^\d+$/.test(node.text) && BigInt(node.text) > INT64_LIMIT)
    context.problem("type-mismatch", `${node.text} is too large for an INT64. Write NUMERIC '${node.text}'.`, node);
  if (node.type === "INT64" || node.type === "FLOAT64") return literalValue(type, NUMBER_LITERAL);
  const bad = node.type === "BOOL" ? undefined : badLiteral(stringValue(node.text), type);
  if (bad) reportBadLiteral(context, node, bad);
  return computed([], type);
}

export function cast(scope: Scope, node: Tree.Cast): Value {
  const { context } = scope;
  const operand = resolveTyped(scope, node.operand);
  const { value } = operand;
  const declared = declaredShape(context, node.type);
  const shape = checkCast(context, node, operand, declared.type) ? declared : { ...declared, type: UNKNOWN };
  if (value.literal?.kind === "null" && isEmpty(value)) return empty(shape);
  if (shape.template) return passThrough([value], shape, "TRANSFORMATION");
  if (isFlat(shape.type)) context.pass.evidence.proveScalars([value]);
  return computed([value, ...resolveAll(scope, [node.format, node.timeZone])], shape.type);
}

function checkCast(context: Context, { safe, format }: Tree.Cast, operand: Typed, type: Type): boolean {
  if (!casts(operand.value, type)) {
    reportMismatch(context, `A cast to ${typeText(type)} needs a type that converts to it`, operand);
    return false;
  }
  const bad = safe || format ? undefined : badLiteral(operand.value, type);
  if (bad) reportBadLiteral(context, operand.at, bad, { failsAtRunTime: true });
  return true;
}

export function arrayConstructor(scope: Scope, node: Tree.ArrayConstructor): Value {
  const { context } = scope;
  const elements = node.elements.map((element) => resolveTyped(scope, element));
  const values = elements.map(({ value }) => value);
  const shape = node.type ? declaredArray(context, node.type, elements) : inferredArray(context, elements);
  const value = values.length === 0 ? empty(shape) : passThrough(values, shape, "TRANSFORMATION");
  const isLiteral = !node.type && shape.type !== UNKNOWN && values.every((each) => each.literal);
  return isLiteral ? { ...value, literal: { kind: "array", parts: values } } : value;
}

function declaredArray(context: Context, type: Tree.Type, elements: readonly Typed[]): Shape {
  const shape = declaredShape(context, type);
  elements.every((element) => expectType(context, "The array", element, elementOf(shape.type)));
  return shape;
}

function inferredArray(context: Context, elements: readonly Typed[]): Shape {
  const type = expectSupertype(context, "The elements of an array need one type", elements);
  const fits = type && elements.every((element) => expectAbility(context, "An array", element, "collected"));
  return commonShape(
    elements.map(({ value }) => value),
    fits ? arrayOf(type) : UNKNOWN,
  );
}

export function structConstructor(scope: Scope, node: Tree.StructConstructor): Value {
  const { context } = scope;
  if (!node.type?.fields && !node.tuple)
    return builtStruct(new Row(node.fields.map((field) => resolveAliased(scope, field))));
  const values = node.fields.map((field) => context.step(field, resolveExpression(scope, field.expression)));
  if (!node.type?.fields) return builtStruct(new Row(values.map((value) => column("", value))));
  const declared = declaredRow(context, node.type.fields);
  if (declared.columns.length !== values.length) {
    const message = `The struct has ${counted(declared.columns.length, "field")}, but ${counted(values.length, "value")}.`;
    context.problem("type-mismatch", message, node);
  } else {
    declared.columns.every(({ name, value: { type } }, at) =>
      expectType(
        context,
        `The field ${name || at + 1}`,
        { at: node.fields[at] ?? node, value: values[at] ?? NOTHING },
        type,
      ),
    );
  }
  return struct(declared.mapValues((field, _, at) => passThrough([values[at] ?? NOTHING], shapeOf(field))));
}

/** Its fields that are literals still coerce as such. */
export function builtStruct(row: Row): Value {
  const parts = row.columns.map(({ value }) => value);
  return struct(row, !row.open && parts.some((part) => part.literal) ? { kind: "struct", parts } : undefined);
}
