// Identifiers, aliases, and the paths of columns and tables.
import { BACKTICK, DASH, DOLLAR, DOT, isWordCharacter, STAR } from "../characters";
import type { Cursor } from "../cursor";
import type { Token } from "../lexer";
import { unquote } from "../strings";
import type { Identifier, Path } from "../tree";
import { atClause, bracketList } from "./lists";

export function isName({ kind }: Token): boolean {
  return kind === "word" || kind === "quoted";
}

export function identifier(cursor: Cursor): Identifier {
  if (isName(cursor.token)) return anyWord(cursor);
  if (atReservedName(cursor)) return reservedName(cursor);
  const { start, end } = cursor.missing("a name");
  return { kind: "identifier", name: "", start, end };
}

/** Takes the current token as a name, even a reserved word. */
export function anyWord(cursor: Cursor): Identifier {
  const token = cursor.advance();
  const name = token.kind === "quoted" ? unquote(cursor.text, token) : cursor.textOf(token);
  if (name === "") cursor.fail("A name in backticks cannot be empty.", token);
  return { kind: "identifier", name, start: token.start, end: token.end };
}

// prettier-ignore
const AFTER_NAME: ReadonlySet<Token["key"]> = new Set([
  ",", ")", "]", ";", ".", "=", "!=", "<>", "<", "<=", ">", ">=", "/", "||", "|>", "AS", "FROM", "WHERE", "ON", "IS",
  "IN", "LIKE", "BETWEEN", "AND", "OR", "THEN", "ASC", "DESC", "GROUP", "ORDER", "LIMIT", "UNION",
]);

/** Whether a reserved word is meant as a name here, and is not the next keyword after a name that is lacking. */
export function atReservedName(cursor: Cursor): boolean {
  if (cursor.token.kind !== "reserved" || (cursor.at("END") && cursor.openCases > 0)) return false;
  const next = cursor.peek(1);
  if (cursor.at("GROUP") || cursor.at("ORDER")) return next.key !== "BY" && cursor.peek(2).key !== "ORDER";
  return next.kind === "end" ? !atClause(cursor) : AFTER_NAME.has(next.key);
}

/** For places where a reserved word can only be meant as a name. */
export function declaredName(cursor: Cursor): Identifier {
  return cursor.token.kind === "reserved" ? reservedName(cursor) : identifier(cursor);
}

function reservedName(cursor: Cursor): Identifier {
  const name = anyWord(cursor);
  cursor.fail(`${name.name.toUpperCase()} is a reserved word. To use it as a name, write \`${name.name}\`.`, name);
  return name;
}

export function identifierList(cursor: Cursor): Identifier[] {
  return bracketList(cursor, identifier);
}

/** `AS name`, or the name alone. */
export function optionalAlias(cursor: Cursor): Identifier | undefined {
  if (cursor.eat("AS")) return identifier(cursor);
  if (!isName(cursor.token) || cursor.atBoth("INSERT", "INTO")) return undefined;
  if (cursor.end === cursor.token.start && cursor.peek(-1).kind === "number" && cursor.token.kind === "word") {
    const span = { start: cursor.peek(-1).start, end: cursor.token.end };
    cursor.fail("A name that starts with a digit needs backticks, and an alias needs a space before it.", span);
  }
  cursor.bareAlias = cursor.token;
  return anyWord(cursor);
}

// prettier-ignore
const AFTER_EXPRESSION: ReadonlySet<Token["key"]> = new Set([
  "AND", "AS", "ASC", "AT", "BETWEEN", "CASE", "CAST", "CREATE", "CROSS", "DESC", "ELSE", "END", "EXCEPT", "FOR", "FROM",
  "FULL", "HAVING", "IF", "IGNORE", "IN", "INNER", "INTERSECT", "IS", "JOIN", "LEFT", "LIKE", "LIMIT", "NOT", "NULLS",
  "ON", "OR", "QUALIFY", "RANGE", "RESPECT", "RIGHT", "ROWS", "SELECT", "SET", "THEN", "UNION", "USING", "WHEN", "WHERE",
  "WINDOW", "WITH",
]);

/** Any word may follow a dot, even after a space. But in `SELECT o. FROM orders` the name has yet to be typed. */
function atFieldName(cursor: Cursor): boolean {
  if (cursor.token.kind !== "reserved") return isName(cursor.token);
  if (atReservedName(cursor) || (cursor.at("END") && cursor.openCases === 0)) return true;
  return cursor.peek(1).key !== "BY" && !AFTER_EXPRESSION.has(cursor.token.key);
}

/** The name after a dot that has just been taken. */
export function fieldName(cursor: Cursor): Identifier {
  if (atFieldName(cursor)) return anyWord(cursor);
  const dot = cursor.peek(-1);
  cursor.fail('Expected a name after ".".', dot);
  return { kind: "identifier", name: "", start: dot.end, end: dot.end };
}

/** Leaves `.*` and `.(` to the caller. */
export function columnPath(cursor: Cursor): Path {
  const first = identifier(cursor);
  // Few paths are longer, and a list that grows takes five times the room.
  const parts = eatPathDot(cursor) ? [first, fieldName(cursor)] : [first];
  while (eatPathDot(cursor)) parts.push(fieldName(cursor));
  return { kind: "path", start: first.start, end: (parts[parts.length - 1] ?? first).end, parts };
}

function eatPathDot(cursor: Cursor): boolean {
  return cursor.at(".") && cursor.peek(1).key !== "*" && cursor.peek(1).key !== "(" && cursor.eat(".");
}

export function atTablePath(cursor: Cursor, token = cursor.token): boolean {
  const { text } = cursor;
  if (isName(token)) return true;
  // A project such as new-shop starts with a reserved word.
  return (
    token.kind === "reserved" && text.charCodeAt(token.end) === DASH && isWordCharacter(text.charCodeAt(token.end + 1))
  );
}

/**
 * The name of a table, routine, model or connection. It is read by character, since the tokens of
 * `my-project-1.2024_sales.events_*` do not end where its parts do.
 */
export function tablePath(cursor: Cursor): Path {
  const { start } = cursor.token;
  if (!atTablePath(cursor)) return { kind: "path", start, parts: [identifier(cursor)], end: cursor.end };
  const parts: Identifier[] = [];
  for (let at = start; ;) {
    const part = tablePathPart(cursor, at);
    parts.push(part);
    at = part.end + 1;
    if (cursor.text.charCodeAt(part.end) === DOT) advanceTo(cursor, at);
    else if (part.name !== "" && cursor.eat(".")) at = cursor.end;
    else return splitAtDots(cursor, { kind: "path", start, end: part.end, parts });
  }
}

function tablePathPart(cursor: Cursor, at: number): Identifier {
  const { text, token } = cursor;
  const start = token.kind === "word" && !isWordCharacter(text.charCodeAt(at)) ? token.start : at;
  if (!isWordCharacter(text.charCodeAt(start))) return fieldName(cursor);
  let end = start;
  for (let code = text.charCodeAt(end); ; code = text.charCodeAt(++end)) {
    const joins = (code === DASH || code === DOLLAR) && isWordCharacter(text.charCodeAt(end + 1));
    if (!joins && !isWordCharacter(code)) break;
  }
  if (text.charCodeAt(end) === STAR) end++;
  advanceTo(cursor, end);
  return { kind: "identifier", name: text.slice(start, end), start, end };
}

function advanceTo(cursor: Cursor, offset: number): void {
  while (cursor.token.start < offset) cursor.advance();
}

/** Makes three parts of `project.dataset.table` in one pair of backticks. */
export function splitAtDots(cursor: Cursor, path: Path): Path {
  const isDotted = (part: Identifier): boolean =>
    cursor.text.charCodeAt(part.start) === BACKTICK && part.name.includes(".");
  if (!path.parts.some(isDotted)) return path;
  const parts: Identifier[] = [];
  for (const part of path.parts) {
    if (!isDotted(part)) {
      parts.push(part);
      continue;
    }
    const dotted = `${part.name}.`;
    for (let from = 0, to = dotted.indexOf("."); to >= 0; from = to + 1, to = dotted.indexOf(".", from)) {
      const name = dotted.slice(from, to);
      parts.push({ kind: "identifier", name, start: part.start + 1 + from, end: part.start + 1 + to });
    }
  }
  return { kind: "path", start: path.start, end: path.end, parts };
}
