// Expressions, by precedence climbing.
import type { Cursor } from "../cursor";
import type {
  Aliased,
  Between,
  Binary,
  BinaryOperator,
  ComparisonOperator,
  Expression,
  In,
  Path,
  Subscript,
} from "../tree";
import { chainedCall } from "./calls";
import { bracketList, close, inBrackets } from "./lists";
import { literal } from "./literals";
import { columnPath, fieldName, optionalAlias, splitAtDots } from "./names";
import { primary, subquery } from "./primaries";
import { atBracketedQuery } from "./queries";

const enum Precedence {
  None,
  Or,
  And,
  Not,
  Comparison,
  BitOr,
  BitXor,
  BitAnd,
  Shift,
  Sum,
  Product,
  Sign,
}

export function expression(cursor: Cursor): Expression {
  return expressionAbove(cursor, Precedence.None);
}

/** An expression that ends before any comparison, such as the one before IN in a PIVOT. */
export function comparisonOperand(cursor: Cursor): Expression {
  return expressionAbove(cursor, Precedence.Comparison);
}

export function expressionOrDefault(cursor: Cursor): Expression {
  return cursor.at("DEFAULT") ? literal(cursor, cursor.advance().start, "DEFAULT", "DEFAULT") : expression(cursor);
}

export function aliased(cursor: Cursor): Aliased {
  const { start } = cursor.token;
  return { kind: "aliased", start, expression: expression(cursor), alias: optionalAlias(cursor), end: cursor.end };
}

function expressionAbove(cursor: Cursor, floor: Precedence): Expression {
  const level = cursor.enter();
  let left = prefixed(cursor);
  for (let precedence = infixPrecedence(cursor); precedence > floor; precedence = infixPrecedence(cursor)) {
    cursor.deepen();
    left = precedence === Precedence.Comparison ? comparison(cursor, left) : binary(cursor, left, precedence);
  }
  cursor.leave(level);
  return left;
}

function prefixed(cursor: Cursor): Expression {
  const { key, start } = cursor.token;
  if (key !== "NOT" && key !== "-" && key !== "+" && key !== "~") return withPostfixes(cursor, primary(cursor));
  cursor.advance();
  const operand = expressionAbove(cursor, key === "NOT" ? Precedence.Not : Precedence.Sign);
  return { kind: "unary", start, end: cursor.end, operator: key, operand };
}

function infixPrecedence(cursor: Cursor): Precedence {
  switch (cursor.token.key) {
    case ",":
    case ")":
    case "AS":
      return Precedence.None;
    case "OR":
      return Precedence.Or;
    case "AND":
      return Precedence.And;
    case "=":
    case "!=":
    case "<>":
    case "<":
    case "<=":
    case ">=":
    case "IS":
    case "IN":
    case "LIKE":
    case "BETWEEN":
      return Precedence.Comparison;
    case ">":
      return atShiftRight(cursor) ? Precedence.Shift : Precedence.Comparison;
    case "NOT": {
      const { key } = cursor.peek(1);
      return key === "IN" || key === "LIKE" || key === "BETWEEN" ? Precedence.Comparison : Precedence.None;
    }
    case "|":
      return Precedence.BitOr;
    case "^":
      return Precedence.BitXor;
    case "&":
      return Precedence.BitAnd;
    case "<<":
      return Precedence.Shift;
    case "+":
    case "-":
      return Precedence.Sum;
    case "*":
    case "/":
    case "||":
      return Precedence.Product;
    default:
      return Precedence.None;
  }
}

function atShiftRight(cursor: Cursor): boolean {
  return cursor.atBoth(">", ">") && cursor.peek(1).start === cursor.token.end;
}

function binary(cursor: Cursor, first: Expression, precedence: Precedence): Binary {
  const operators = [binaryOperator(cursor)];
  const operands = [first, expressionAbove(cursor, precedence)];
  while (infixPrecedence(cursor) === precedence) {
    operators.push(binaryOperator(cursor));
    operands.push(expressionAbove(cursor, precedence));
  }
  return { kind: "binary", start: first.start, end: cursor.end, operands, operators };
}

function binaryOperator(cursor: Cursor): BinaryOperator {
  const { key } = cursor.advance();
  return key === ">" && cursor.eat(">") ? ">>" : (key as BinaryOperator);
}

function comparison(cursor: Cursor, operand: Expression): Expression {
  const { start } = operand;
  const negated = cursor.eat("NOT");
  const { key } = cursor.advance();
  if (key === "IS") return isTest(cursor, operand);
  if (key === "BETWEEN") return { kind: "between", start, operand, negated, ...bounds(cursor), end: cursor.end };
  if (key === "IN") return quantified(cursor, operand, negated ? "NOT IN" : "IN", undefined);
  const operator = negated ? "NOT LIKE" : key === "<>" ? "!=" : (key as ComparisonOperator);
  if (cursor.eat("ANY") || cursor.eat("SOME")) return quantified(cursor, operand, operator, "ANY");
  if (cursor.eat("ALL")) return quantified(cursor, operand, operator, "ALL");
  return { kind: "comparison", start, operator, left: operand, right: comparisonOperand(cursor), end: cursor.end };
}

function isTest(cursor: Cursor, operand: Expression): Expression {
  const { start } = operand;
  const negated = cursor.eat("NOT");
  if (cursor.eatPhrase("DISTINCT", "FROM")) {
    const operator = negated ? "IS NOT DISTINCT FROM" : "IS DISTINCT FROM";
    return { kind: "comparison", start, operator, left: operand, right: comparisonOperand(cursor), end: cursor.end };
  }
  const test = cursor.expectOneOf("NULL", "TRUE", "FALSE", "UNKNOWN") ?? "NULL";
  return { kind: "is", start, end: cursor.end, operand, negated, test };
}

/** What follows BETWEEN. */
export function bounds(cursor: Cursor): Pick<Between, "low" | "high"> {
  return {
    low: comparisonOperand(cursor),
    high: cursor.expect("AND") ? comparisonOperand(cursor) : cursor.missing("AND"),
  };
}

function quantified(cursor: Cursor, operand: Expression, operator: In["operator"], quantifier: In["quantifier"]): In {
  const form = cursor.eat("UNNEST") ? "unnest" : atBracketedQuery(cursor) ? "subquery" : "list";
  const values = candidates(cursor, form);
  return { kind: "in", start: operand.start, end: cursor.end, operand, operator, quantifier, form, candidates: values };
}

function candidates(cursor: Cursor, form: In["form"]): Expression[] {
  if (form === "unnest") return [inBrackets(cursor, expression)];
  if (form === "subquery") return [subquery(cursor, "in", cursor.token.start)];
  return cursor.at("(") ? bracketList(cursor, expression) : [cursor.missing('"(" or UNNEST', ["UNNEST"])];
}

/** Applies the subscripts, fields and chained calls that follow an operand. */
export function withPostfixes(cursor: Cursor, operand: Expression): Expression {
  let result = operand;
  while (cursor.at("[") || (cursor.at(".") && cursor.peek(1).key !== "*")) {
    cursor.deepen();
    result = cursor.advance().key === "[" ? subscript(cursor, result) : member(cursor, result);
  }
  return result;
}

function subscript(cursor: Cursor, operand: Expression): Subscript {
  const mode =
    cursor.peek(1).key === "(" ? cursor.eatOneOf("OFFSET", "SAFE_OFFSET", "ORDINAL", "SAFE_ORDINAL") : undefined;
  const index = mode ? inBrackets(cursor, expression) : expression(cursor);
  close(cursor, "]");
  return { kind: "subscript", start: operand.start, end: cursor.end, operand, mode, index };
}

function member(cursor: Cursor, operand: Expression): Expression {
  if (cursor.at("(")) return chainedCall(cursor, operand, inBrackets(cursor, functionName));
  const field = fieldName(cursor);
  if (!cursor.at("(")) return { kind: "field", start: operand.start, end: field.end, operand, field };
  return chainedCall(cursor, operand, { kind: "path", start: field.start, end: field.end, parts: [field] });
}

function functionName(cursor: Cursor): Path {
  return splitAtDots(cursor, columnPath(cursor));
}
