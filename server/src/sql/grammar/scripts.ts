// Lists of statements, and the choice of statement by its first word.
import { lackingAtLineEnd } from "../blame";
import type { Cursor } from "../cursor";
import type { Token, TokenKey } from "../lexer";
import type { Statement } from "../tree";
import { block, blockRemainder, caseStatement, forLoop, ifStatement, loop } from "./control";
import { alter, create, drop } from "./ddl";
import { deleteRows, insert, merge, update } from "./dml";
import { NONE } from "./lists";
import { anyWord, isName } from "./names";
import { proceduralStatement } from "./procedural";
import { atNextStatement, query } from "./queries";
import { exportStatement, loadData } from "./tables";
import { withVerbatim } from "./verbatim";

const BLOCK_ENDS: ReadonlySet<Token["key"]> = new Set(["END", "ELSE", "ELSEIF", "WHEN", "UNTIL", "EXCEPTION"]);

// prettier-ignore
const COMMON_STARTS: readonly TokenKey[] = [
  "SELECT", "WITH", "CREATE", "INSERT", "UPDATE", "DELETE", "MERGE", "DECLARE", "DROP", "ALTER", "TRUNCATE", "EXECUTE",
  "BEGIN", "CALL", "GRANT", "EXPORT", "ASSERT", "COMMIT",
];

export function topLevelStatements(cursor: Cursor): Statement[] {
  const statements: Statement[] = [];
  while (atStatement(cursor)) {
    const { start } = cursor.token;
    const closesBlock = cursor.fragment && BLOCK_ENDS.has(cursor.token.key);
    const statement = cursor.withinLimit(closesBlock ? blockRemainder : terminatedStatement);
    // With blocks too deep to follow, there is no telling which END closes what.
    if (!statement) while (cursor.token.kind !== "end") cursor.advance();
    statements.push(statement ?? unreadable(cursor, start));
  }
  return statements;
}

/** The statements of a block, up to the word that ends or divides it. */
export function nestedStatements(cursor: Cursor): Statement[] {
  const level = cursor.enter();
  const statements: Statement[] = [];
  cursor.openBlocks++;
  while (atStatement(cursor) && !BLOCK_ENDS.has(cursor.token.key)) statements.push(terminatedStatement(cursor));
  cursor.openBlocks--;
  cursor.leave(level);
  return statements;
}

function atStatement(cursor: Cursor): boolean {
  while (cursor.eat(";")) cursor.startStatement();
  return cursor.token.kind !== "end";
}

/** Always takes a token, and ends at a semicolon or at a statement that has none before it. */
function terminatedStatement(cursor: Cursor): Statement {
  const { start } = cursor.token;
  const statement = compoundStatement(cursor) ?? cursor.withinLimit(simpleStatement);
  if (!statement) {
    while (!cursor.atStatementEnd()) cursor.advance();
    return unreadable(cursor, start);
  }
  if (cursor.atStatementEnd()) return statement;
  if (cursor.at(")")) cursor.fail('This ")" closes no bracket.');
  else cursor.expected('";"', [], atNextStatement(cursor) || cursor.at("SET") ? lackingAtLineEnd : undefined);
  if (cursor.openBlocks > 0 && BLOCK_ENDS.has(cursor.token.key) && cursor.startsLine(cursor.token)) return statement;
  while (!cursor.atStatementEnd() && !atNextStatement(cursor)) cursor.advance();
  return Object.assign(statement, { end: cursor.end });
}

/** Gives nothing, and takes nothing, at any other statement. */
function compoundStatement(cursor: Cursor): Statement | undefined {
  if (!isName(cursor.token) || cursor.peek(1).key !== ":") return controlStatement(cursor);
  const label = anyWord(cursor);
  cursor.advance();
  const statement = controlStatement(cursor);
  if (!statement) return void cursor.expected("BEGIN or a loop after the label");
  const closing = isName(cursor.token) ? anyWord(cursor) : label;
  if (closing.name.toUpperCase() !== label.name.toUpperCase())
    cursor.fail(`The label after END must be ${label.name}, as at the start.`, closing);
  return Object.assign(statement, { start: label.start, label });
}

function controlStatement(cursor: Cursor): Statement | undefined {
  const { key } = cursor.token;
  switch (key) {
    case "BEGIN": {
      const next = cursor.peek(1);
      return next.key === "TRANSACTION" || next.key === ";" || next.kind === "end" ? undefined : block(cursor);
    }
    case "IF":
      return ifStatement(cursor);
    case "CASE":
      return caseStatement(cursor);
    case "LOOP":
    case "WHILE":
    case "REPEAT":
      return loop(cursor, key);
    case "FOR":
      return forLoop(cursor);
    case "CREATE":
      return atProcedure(cursor) ? create(cursor) : undefined;
    default:
      return undefined;
  }
}

function atProcedure(cursor: Cursor): boolean {
  const ahead = cursor.peek(1).key === "OR" ? 3 : 1;
  return cursor.peek(ahead).key === "PROCEDURE" || cursor.peek(ahead + 1).key === "PROCEDURE";
}

function simpleStatement(cursor: Cursor): Statement {
  switch (cursor.token.key) {
    case "SELECT":
    case "WITH":
    case "FROM":
    case "TABLE":
    case "GRAPH":
    case "(":
      return query(cursor);
    case "INSERT":
      return insert(cursor);
    case "UPDATE":
      return update(cursor);
    case "DELETE":
    case "TRUNCATE":
      return deleteRows(cursor);
    case "MERGE":
      return merge(cursor);
    case "CREATE":
      return create(cursor);
    case "ALTER":
      return alter(cursor);
    case "DROP":
      return drop(cursor);
    case "LOAD":
      return loadData(cursor);
    case "EXPORT":
      return exportStatement(cursor);
    default:
      return proceduralStatement(cursor) ?? unknownStatement(cursor);
  }
}

function unknownStatement(cursor: Cursor): Statement {
  const { start } = cursor.missing("a statement", COMMON_STARTS);
  while (!cursor.atStatementEnd()) cursor.advance();
  return unreadable(cursor, start);
}

function unreadable(cursor: Cursor, start: number): Statement {
  return withVerbatim(cursor, { kind: "unreadable", start, end: cursor.end, expressions: NONE });
}
