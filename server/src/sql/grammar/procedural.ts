// The statements of a script that hold no other statements.
import type { Cursor } from "../cursor";
import type {
  Declare,
  ExecuteImmediate,
  Expression,
  Identifier,
  OtherStatement,
  SetVariables,
  Statement,
} from "../tree";
import { call } from "./calls";
import { bracketList, commaList, NONE, skipUnparsed } from "./lists";
import { anyWord, declaredName, identifier, isName, tablePath } from "./names";
import { aliased, expression } from "./operators";
import { type } from "./types";
import { withVerbatim } from "./verbatim";

/** Gives nothing, and takes nothing, at any other statement. */
export function proceduralStatement(cursor: Cursor): Statement | undefined {
  const { start } = cursor.token;
  if (cursor.eat("DECLARE")) return declare(cursor, start);
  if (cursor.eat("SET")) return setVariables(cursor, start);
  if (cursor.eatPhrase("EXECUTE", "IMMEDIATE")) return executeImmediate(cursor, start);
  if (cursor.eat("CALL"))
    return { kind: "call_procedure", start, call: call(cursor, tablePath(cursor)), end: cursor.end };
  return statementWithoutData(cursor, start);
}

function declare(cursor: Cursor, start: number): Declare {
  const names = commaList(cursor, () => (cursor.at("DEFAULT") ? identifier(cursor) : declaredName(cursor)));
  const declared = cursor.at("DEFAULT") ? undefined : type(cursor);
  const value = cursor.eat("DEFAULT") ? expression(cursor) : undefined;
  return { kind: "declare", start, end: cursor.end, names, type: declared, value };
}

function setVariables(cursor: Cursor, start: number): SetVariables {
  const names = cursor.at("(") ? bracketList(cursor, variable) : [variable(cursor)];
  cursor.expect("=");
  return { kind: "set", start, names, value: expression(cursor), end: cursor.end };
}

function variable(cursor: Cursor): Identifier {
  return cursor.token.kind === "parameter" ? anyWord(cursor) : identifier(cursor);
}

function executeImmediate(cursor: Cursor, start: number): ExecuteImmediate {
  const sql = expression(cursor);
  const targets = (): readonly Identifier[] | undefined =>
    cursor.eat("INTO") ? commaList(cursor, identifier) : undefined;
  const into = targets();
  const using = cursor.eat("USING") ? commaList(cursor, aliased) : NONE;
  return { kind: "execute", start, sql, into: into ?? targets() ?? NONE, using, end: cursor.end };
}

function statementWithoutData(cursor: Cursor, start: number): OtherStatement | undefined {
  const expressions: Expression[] = [];
  if (cursor.eat("ASSERT")) {
    expressions.push(expression(cursor));
    if (cursor.eat("AS")) expression(cursor);
  } else if (cursor.eat("RAISE")) {
    if (cursor.eatPhrase("USING", "MESSAGE", "=")) expressions.push(expression(cursor));
  } else if (cursor.eatOneOf("BEGIN", "COMMIT", "ROLLBACK")) {
    cursor.eat("TRANSACTION");
  } else if (cursor.eatOneOf("BREAK", "LEAVE", "CONTINUE", "ITERATE")) {
    if (isName(cursor.token)) identifier(cursor);
    return withVerbatim(cursor, { kind: "jump", start, end: cursor.end, expressions });
  } else if (cursor.eatOneOf("GRANT", "REVOKE", "UNDROP")) {
    skipUnparsed(cursor);
  } else if (!cursor.eat("RETURN")) {
    return undefined;
  }
  return withVerbatim(cursor, { kind: "other", start, end: cursor.end, expressions });
}
