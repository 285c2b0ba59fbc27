// The value of an expression with operators.
import { operandsOf } from "../../sql/parts";
import type * as Tree from "../../sql/tree";
import { BOOL, DATE, INT64, INTERVAL, isFlat, UNKNOWN, type Type } from "../../types/type";
import type { Context } from "../context";
import { commonShape, computed, literalValue, NOTHING, passThrough, type Value } from "../model/value";
import { checkOperator, type TypedArgument } from "../typing/check-call";
import { expectType, expectValidLiteral } from "../typing/expect";
import { reportMismatch, type Typed } from "../typing/report";
import { resolveFlattened, resolveTyped } from "./expression";
import { checkNullComparison } from "./likely-mistakes";
import type { Scope } from "./scope";

const TAKING_STRUCTS = /^(!?=|IS.*|IN.*|\|\|)$/;
const EXTRACTED_TYPES = ["DATE", "TIME", "DATETIME"];

export function operatorValue(scope: Scope, node: Tree.OperatorExpression): Value {
  const { context } = scope;
  if (node.kind === "comparison") checkNullComparison(context, node);
  const isUnnest = node.kind === "in" && node.form === "unnest";
  const operands = operandsOf(node).map((at, index) =>
    isUnnest && index > 0 ? { at, value: resolveFlattened(scope, at) } : resolveTyped(scope, at),
  );
  const values = operands.map(({ value }) => value);
  const name = operatorName(node);
  const hasScalar = values.some(({ type, literal }) => isFlat(type) && literal?.kind !== "null");
  // Most operators take only scalars, and the others pair a scalar only with a scalar.
  if (hasScalar || !TAKING_STRUCTS.test(name)) context.pass.evidence.proveScalars(values);
  const type = node.kind === "binary" ? runType(context, node, operands) : checkOperator(context, name, operands);
  if (name === "||" && !hasScalar) return passThrough(values, { ...commonShape(values), type }, "TRANSFORMATION");
  const { literal } = values[0] ?? NOTHING;
  const isSign = node.kind === "unary" && (name === "-" || name === "+");
  if (isSign && literal?.kind === "number") return literalValue(type, literal, values);
  return computed(values.length > 16 ? [...new Set(values)] : values, type);
}

/** Its entry in the catalog, which a negated form shares. */
function operatorName(node: Tree.OperatorExpression): string {
  switch (node.kind) {
    case "binary":
      return node.operators[0] ?? "";
    case "unary":
      return node.operator;
    case "is":
      return `IS ${node.test}`;
    case "between":
      return "BETWEEN";
    case "comparison":
      return node.operator.replace("NOT ", "");
    case "in": {
      const name = node.operator.replace("NOT ", "");
      return node.form !== "unnest" ? name : name === "LIKE" ? "LIKE UNNEST" : "IN UNNEST";
    }
  }
}

/** Applies the operators of `a + b - c` from left to right, as far as the first fault. */
function runType(context: Context, { operators }: Tree.Binary, operands: readonly Typed[]): Type {
  const [first = ""] = operators;
  if (first === "AND" || first === "OR")
    return operands.filter((operand) => !expectType(context, first, operand, BOOL)).length > 0 ? UNKNOWN : BOOL;
  if (operators.length === 1) return checkOperator(context, first, operands);
  const { problems } = context.pass;
  const reported = problems.length;
  const result = operands.reduce((left, right, at) => {
    const type = problems.length > reported ? UNKNOWN : checkOperator(context, operators[at - 1] ?? "", [left, right]);
    return { at: { start: left.at.start, end: right.at.end }, value: computed([], type) };
  });
  return result.value.type;
}

export function extractValue(scope: Scope, { part, operand, timeZone }: Tree.Extract): Value {
  const args: TypedArgument[] = [operand, timeZone].flatMap((node) => (node ? resolveTyped(scope, node) : []));
  const values = args.map(({ value }) => value);
  const [source] = args;
  // Neither coerces here, though each would elsewhere.
  if (
    source?.value.literal?.kind === "string" ||
    (source?.value.type === DATE && EXTRACTED_TYPES.includes(part.name))
  ) {
    const wanted = EXTRACTED_TYPES.includes(part.name) ? "TIMESTAMP or DATETIME" : "a date, a time or an interval";
    reportMismatch(scope.context, `EXTRACT of ${part.name} needs ${wanted}`, source);
    return computed(values);
  }
  const type = EXTRACTED_TYPES.includes(part.name)
    ? checkOperator(scope.context, `EXTRACT ${part.name}`, args, "EXTRACT")
    : checkOperator(scope.context, "EXTRACT", [{ at: part, value: NOTHING, keyword: part.name }, ...args]);
  return computed(values, type);
}

/** With `isStep`, it is the argument of a function that says which parts it takes, such as DATE_ADD. */
export function intervalValue(scope: Scope, { operand, part, to }: Tree.Interval, isStep = false): Value {
  const { context } = scope;
  const amount = resolveTyped(scope, operand);
  // A string literal is read as the number, or as the parts of `'1:30' HOUR TO MINUTE`.
  const isText = to !== undefined || amount.value.literal?.kind === "string";
  if (!isText) expectType(context, "INTERVAL", amount, INT64);
  else if (to && operand.kind !== "string" && amount.value.type === INT64)
    reportMismatch(context, `INTERVAL with TO needs a string, such as '1-6' YEAR TO MONTH`, amount);
  else if (!to && (isStep || part.name !== "SECOND")) expectValidLiteral(context, amount, INT64);
  if (!isStep) checkOperator(context, "INTERVAL", [{ at: part, value: NOTHING, keyword: part.name }]);
  return computed([amount.value], INTERVAL);
}
