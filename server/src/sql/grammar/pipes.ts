import type { Cursor } from "../cursor";
import type { TokenKey } from "../lexer";
import type { Aggregate, NamedArgument, PipeOperator, Rename } from "../tree";
import { call } from "./calls";
import { condition, groupBy, limit, namedWindows, orderBy } from "./clauses";
import { atJoin, join } from "./from";
import { atBoundary, NONE, skipUnparsed, skipUntil, trailingCommaList } from "./lists";
import { identifier, optionalAlias, tablePath } from "./names";
import { expression } from "./operators";
import { atNextStatement, atSetOperator, bracketedQuery, setOperator, withClause } from "./queries";
import { privacyOptions, select, selectItems } from "./select";
import { atTableOperator, tableOperator } from "./table-operators";
import { verbatimAt } from "./verbatim";

// prettier-ignore
const COMMON_OPERATORS: readonly TokenKey[] = [
  "SELECT", "EXTEND", "DROP", "RENAME", "WHERE", "AGGREGATE", "DISTINCT", "JOIN", "CALL", "ORDER", "LIMIT", "UNION",
];

/** GoogleSQL has these, and BigQuery may come to. They are passed over without an error. */
// prettier-ignore
const UNREAD_OPERATORS: ReadonlySet<string> = new Set<TokenKey>([
  "ASSERT", "CREATE", "DESCRIBE", "EXPORT", "FORK", "IF", "INSERT", "LOG", "RECURSIVE", "STATIC_DESCRIBE", "TEE",
]);

export function pipeOperators(cursor: Cursor): PipeOperator[] {
  const operators: PipeOperator[] = [];
  while (cursor.eat("|>")) {
    cursor.resume();
    const { faults } = cursor;
    const operator = pipeOperator(cursor);
    operators.push(operator);
    const start = cursor.end;
    if (!atPipe(cursor) && !atBoundary(cursor) && !atNextStatement(cursor)) {
      cursor.expected('"|>" or the end of the query');
      skipUntil(cursor, atPipe);
    }
    const damaged = cursor.takeFaultsSince(faults);
    if (damaged && operator.kind !== "missing") operators.push({ kind: "missing", start, end: cursor.end });
  }
  return operators;
}

function atPipe(cursor: Cursor): boolean {
  return cursor.at("|>");
}

function pipeOperator(cursor: Cursor): PipeOperator {
  const { key, start } = cursor.token;
  switch (key) {
    case "SELECT":
      return select(cursor, "pipe");
    case "ORDER":
      return orderBy(cursor, trailingCommaList);
    case "LIMIT":
      return limit(cursor);
    case "WITH":
      return withClause(cursor, "pipe");
    case "AGGREGATE":
      return aggregate(cursor);
    default:
      if (atJoin(cursor)) return join(cursor);
      if (atTableOperator(cursor)) return tableOperator(cursor);
      if (!atSetOperator(cursor)) return condition(cursor, "WHERE") ?? columnOperator(cursor) ?? unreadOperator(cursor);
      return {
        kind: "pipe_set_operation",
        start,
        operator: setOperator(cursor),
        operands: trailingCommaList(cursor, bracketedQuery),
        end: cursor.end,
      };
  }
}

function columnOperator(cursor: Cursor): PipeOperator | undefined {
  const { start } = cursor.token;
  switch (cursor.eatOneOf("EXTEND", "WINDOW", "SET", "DROP", "RENAME", "AS", "DISTINCT", "CALL")) {
    case "EXTEND":
    case "WINDOW": {
      const items = selectItems(cursor);
      return {
        kind: "extend",
        start,
        items,
        windows: cursor.at("WINDOW") ? namedWindows(cursor) : NONE,
        end: cursor.end,
      };
    }
    case "SET":
      return { kind: "pipe_set", start, items: trailingCommaList(cursor, setItem), end: cursor.end };
    case "DROP":
      return { kind: "pipe_drop", start, columns: trailingCommaList(cursor, identifier), end: cursor.end };
    case "RENAME":
      return { kind: "rename", start, items: trailingCommaList(cursor, renameItem), end: cursor.end };
    case "AS":
      return { kind: "as", start, alias: identifier(cursor), end: cursor.end };
    case "DISTINCT":
      return { kind: "distinct", start, end: cursor.end };
    case "CALL":
      return {
        kind: "pipe_call",
        start,
        call: call(cursor, tablePath(cursor)),
        alias: optionalAlias(cursor),
        end: cursor.end,
      };
    case undefined:
      return undefined;
  }
}

function unreadOperator(cursor: Cursor): PipeOperator {
  const { key, start } = cursor.token;
  const isKnown = UNREAD_OPERATORS.has(key);
  if (!isKnown) cursor.expected("a pipe operator", COMMON_OPERATORS);
  skipUnparsed(cursor, atPipe);
  return isKnown ? verbatimAt(cursor, start, cursor.end) : { kind: "missing", start, end: cursor.end };
}

function aggregate(cursor: Cursor): Aggregate {
  const { start } = cursor.advance();
  const privacy = privacyOptions(cursor);
  const items = cursor.at("GROUP") ? NONE : selectItems(cursor, true);
  const groups = cursor.at("GROUP") ? groupBy(cursor, "pipe") : undefined;
  return { kind: "aggregate", start, end: cursor.end, privacy, items, groupBy: groups };
}

function setItem(cursor: Cursor): NamedArgument {
  const name = identifier(cursor);
  cursor.expect("=");
  return { kind: "named_argument", start: name.start, name, value: expression(cursor), end: cursor.end };
}

function renameItem(cursor: Cursor): Rename["items"][number] {
  const from = identifier(cursor);
  cursor.eat("AS");
  return { from, to: identifier(cursor) };
}
