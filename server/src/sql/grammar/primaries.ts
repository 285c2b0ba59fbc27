// The operands of expressions.
import type { Cursor } from "../cursor";
import type { Token } from "../lexer";
import type {
  Aliased,
  ArrayConstructor,
  Case,
  Cast,
  DatePart,
  Expression,
  Extract,
  Interval,
  Literal,
  NamedArgument,
  StructConstructor,
  Subquery,
  Type,
  WithExpression,
} from "../tree";
import { call } from "./calls";
import { atClause, bracketList, close, inBrackets, nextInBrackets, skipUntil } from "./lists";
import { literal, numberLiteral, stringLiteral, typedLiteral } from "./literals";
import { anyWord, atReservedName, columnPath, identifier, isName, splitAtDots } from "./names";
import { expression } from "./operators";
import { atBracketedQuery, bracketedQuery } from "./queries";
import { type } from "./types";

const LITERAL_TYPES = new Map<Token["key"], Literal["type"]>([
  ...(["DATE", "DATETIME", "TIME", "TIMESTAMP", "NUMERIC", "BIGNUMERIC", "JSON"] as const).map(
    (key) => [key, key] as const,
  ),
  ["DECIMAL", "NUMERIC"],
  ["BIGDECIMAL", "BIGNUMERIC"],
]);

export function primary(cursor: Cursor): Expression {
  const { kind, key, start, end } = cursor.token;
  if (kind === "word" || kind === "quoted") return named(cursor);
  if (kind === "string") return stringLiteral(cursor);
  if (kind === "number") return numberLiteral(cursor);
  if (kind === "bytes") return literal(cursor, start, "BYTES", stringLiteral(cursor).value);
  if (kind === "parameter" || key === "?")
    return { kind: "parameter", start, end, name: cursor.textOf(cursor.advance()) };
  if (key === "(") return atBracketedQuery(cursor) ? subquery(cursor, "scalar", start) : bracketed(cursor);
  if (key === "[") return array(cursor, start, undefined);
  return keywordForm(cursor) ?? (atReservedName(cursor) ? columnPath(cursor) : cursor.missing("an expression"));
}

function named(cursor: Cursor): Expression {
  const { key } = cursor.token;
  if (key !== "") {
    if (cursor.atBoth("SAFE_CAST", "(")) return cast(cursor);
    const literalType = cursor.peek(1).kind === "string" && LITERAL_TYPES.get(key);
    if (literalType) return typedLiteral(cursor, cursor.advance().start, literalType);
  }
  const path = columnPath(cursor);
  return cursor.at("(") ? call(cursor, splitAtDots(cursor, path)) : path;
}

/** Gives nothing, and takes nothing, where no expression starts with this reserved word. */
function keywordForm(cursor: Cursor): Expression | undefined {
  const { key, start } = cursor.token;
  const next = cursor.peek(1).key;
  switch (key) {
    case "NULL":
    case "TRUE":
    case "FALSE":
      return literal(cursor, cursor.advance().start, key === "NULL" ? key : "BOOL", key);
    case "CASE":
      return atReservedName(cursor) ? undefined : caseExpression(cursor);
    case "INTERVAL":
      return atReservedName(cursor) ? undefined : interval(cursor);
    case "STRUCT":
      return next === "(" || next === "<" || next === "<>" ? struct(cursor) : undefined;
    case "ARRAY":
      if (next === "(") return subquery(cursor, "array", cursor.advance().start);
      if (next === "[") return array(cursor, cursor.advance().start, undefined);
      return next === "<" ? array(cursor, start, type(cursor)) : undefined;
    default:
      if (key === "RANGE" && next === "<") return typedLiteral(cursor, start, key, type(cursor).element);
      return next === "(" ? keywordCall(cursor) : undefined;
  }
}

function keywordCall(cursor: Cursor): Expression | undefined {
  switch (cursor.token.key) {
    case "CAST":
      return cast(cursor);
    case "EXTRACT":
      return extract(cursor);
    case "EXISTS":
      return subquery(cursor, "exists", cursor.advance().start);
    case "WITH":
      return withExpression(cursor);
    case "IF":
    case "LEFT":
    case "RIGHT":
    case "GROUPING":
    case "COLLATE":
    case "RANGE": {
      const name = anyWord(cursor);
      return call(cursor, { kind: "path", start: name.start, end: name.end, parts: [name] });
    }
    default:
      return undefined;
  }
}

export function subquery(cursor: Cursor, form: Subquery["form"], start: number): Subquery {
  return { kind: "subquery", start, form, query: bracketedQuery(cursor), end: cursor.end };
}

function bracketed(cursor: Cursor): Expression {
  const { start } = cursor.advance();
  const first = expression(cursor);
  if (!cursor.at(",")) {
    close(cursor, ")");
    return Object.assign(first, { start, end: cursor.end });
  }
  const values = [first];
  while (nextInBrackets(cursor, ")")) values.push(expression(cursor));
  close(cursor, ")");
  const fields = values.map((value): Aliased => ({
    kind: "aliased",
    start: value.start,
    expression: value,
    alias: undefined,
    end: value.end,
  }));
  return { kind: "struct", start, type: undefined, tuple: true, fields, end: cursor.end };
}

function array(cursor: Cursor, start: number, declared: Type | undefined): ArrayConstructor {
  const elements: Expression[] = [];
  if (cursor.expect("[") && !cursor.eat("]")) {
    do elements.push(expression(cursor));
    while (nextInBrackets(cursor, "]"));
    close(cursor, "]");
  }
  return { kind: "array", start, end: cursor.end, type: declared, elements };
}

function struct(cursor: Cursor): StructConstructor {
  const { start } = cursor.token;
  const declared = cursor.peek(1).key === "(" ? undefined : type(cursor);
  if (!declared) cursor.advance();
  const fields = bracketList(cursor, structField, cursor.atBoth("(", ")") ? "loose" : "strict");
  return { kind: "struct", start, type: declared, tuple: false, fields, end: cursor.end };
}

/** Unlike a select item, it needs AS before its name. */
function structField(cursor: Cursor): Aliased {
  const { start } = cursor.token;
  return {
    kind: "aliased",
    start,
    expression: expression(cursor),
    alias: cursor.eat("AS") ? identifier(cursor) : undefined,
    end: cursor.end,
  };
}

function caseExpression(cursor: Cursor): Case {
  const { start } = cursor.advance();
  cursor.openCases++;
  const operand = cursor.at("WHEN") ? undefined : expression(cursor);
  const branches: Case["branches"][number][] = [];
  if (!cursor.at("WHEN")) skipInCase(cursor, "WHEN");
  while (cursor.eat("WHEN")) {
    const when = expression(cursor);
    if (!cursor.at("THEN")) skipInCase(cursor, "THEN");
    branches.push({ when, then: cursor.eat("THEN") ? expression(cursor) : cursor.missing("THEN") });
    if (!cursor.at("WHEN") && !cursor.at("ELSE") && !cursor.at("END")) skipInCase(cursor, "WHEN, ELSE or END");
  }
  const otherwise = cursor.eat("ELSE") ? expression(cursor) : undefined;
  if (!cursor.at("END")) skipInCase(cursor, "END");
  cursor.eat("END");
  cursor.openCases--;
  return { kind: "case", start, end: cursor.end, operand, branches, otherwise };
}

const CASE_STOPS: ReadonlySet<Token["key"]> = new Set(["WHEN", "THEN", "ELSE", "END", "AS", ","]);

function skipInCase(cursor: Cursor, expected: string): void {
  cursor.expected(expected);
  skipUntil(cursor, () => CASE_STOPS.has(cursor.token.key) || atClause(cursor));
  if (cursor.at(",") && CASE_STOPS.has(cursor.peek(1).key)) cursor.advance();
}

function cast(cursor: Cursor): Cast {
  const { key, start } = cursor.advance();
  cursor.expect("(");
  const operand = expression(cursor);
  cursor.expect("AS");
  const declared = type(cursor);
  const format = cursor.eat("FORMAT") ? expression(cursor) : undefined;
  const timeZone = timeZoneClause(cursor);
  close(cursor, ")");
  return { kind: "cast", start, end: cursor.end, safe: key === "SAFE_CAST", operand, type: declared, format, timeZone };
}

function extract(cursor: Cursor): Extract {
  const { start } = cursor.advance();
  cursor.expect("(");
  const part = datePart(cursor, cursor.peek(1).key === "(");
  cursor.expect("FROM");
  const operand = expression(cursor);
  const timeZone = timeZoneClause(cursor);
  close(cursor, ")");
  return { kind: "extract", start, end: cursor.end, part, operand, timeZone };
}

function timeZoneClause(cursor: Cursor): Expression | undefined {
  return cursor.eatPhrase("AT", "TIME", "ZONE") ? expression(cursor) : undefined;
}

function interval(cursor: Cursor): Interval {
  const { start } = cursor.advance();
  const operand = expression(cursor);
  const part = datePart(cursor);
  return {
    kind: "interval",
    start,
    operand,
    part,
    to: cursor.eat("TO") ? datePart(cursor) : undefined,
    end: cursor.end,
  };
}

function datePart(cursor: Cursor, hasWeekday = false): DatePart {
  if (!isName(cursor.token))
    return { ...cursor.missing("a date part such as DAY"), kind: "date_part", name: "", weekday: undefined };
  const { name, start } = anyWord(cursor);
  const weekday = hasWeekday ? inBrackets(cursor, identifier).name.toUpperCase() : undefined;
  return { kind: "date_part", start, end: cursor.end, name: name.toUpperCase(), weekday };
}

function withExpression(cursor: Cursor): WithExpression {
  const { start } = cursor.advance();
  const variables: NamedArgument[] = [];
  cursor.expect("(");
  while (cursor.peek(1).key === "AS") {
    variables.push(definition(cursor));
    if (!cursor.expect(",")) break;
  }
  const body = expression(cursor);
  close(cursor, ")");
  return { kind: "with_expression", start, end: cursor.end, variables, body };
}

/** `name AS value`. */
export function definition(cursor: Cursor): NamedArgument {
  const name = identifier(cursor);
  cursor.expect("AS");
  return { kind: "named_argument", start: name.start, name, value: expression(cursor), end: cursor.end };
}
