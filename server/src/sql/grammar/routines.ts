// CREATE FUNCTION, CREATE TABLE FUNCTION and CREATE PROCEDURE.
import type { Cursor } from "../cursor";
import type { CreateRoutine, RoutineParameter, Type } from "../tree";
import { block } from "./control";
import type { CreateHeader } from "./ddl";
import { bracketList } from "./lists";
import { stringLiteral } from "./literals";
import { declaredName, identifier, tablePath } from "./names";
import { expression } from "./operators";
import { query } from "./queries";
import { settingClause } from "./tables";
import { options, type } from "./types";
import { verbatim, withVerbatim } from "./verbatim";

/** Reads from the name. */
export function createRoutine(cursor: Cursor, creation: CreateHeader, object: CreateRoutine["object"]): CreateRoutine {
  const name = tablePath(cursor);
  const parameters = bracketList(cursor, parameter, "loose");
  let returns: Type | undefined;
  while (routineClause(cursor));
  if (cursor.eat("RETURNS")) returns = type(cursor);
  while (routineClause(cursor));
  const body = routineBody(cursor, object);
  options(cursor);
  const { start, temporary } = creation;
  return withVerbatim(cursor, {
    kind: "create_routine",
    start,
    end: cursor.end,
    object,
    name,
    temporary,
    parameters,
    returns,
    body,
  });
}

function parameter(cursor: Cursor): RoutineParameter {
  const { start } = cursor.token;
  // A parameter may itself be called `out`, and then only its type follows.
  const afterNext = cursor.peek(2).key;
  const hasMode = cursor.at("IN") || (afterNext !== "," && afterNext !== ")" && afterNext !== "<" && afterNext !== "(");
  const mode = (hasMode ? cursor.eatOneOf("IN", "OUT", "INOUT") : undefined) ?? "IN";
  const name = declaredName(cursor);
  const declared = type(cursor);
  const value = cursor.eat("DEFAULT") ? expression(cursor) : undefined;
  const attributes = verbatim(cursor, () => cursor.eatPhrase("NOT", "AGGREGATE"));
  return { kind: "typed_name", start, end: cursor.end, name, type: declared, attributes, mode, default: value };
}

function routineClause(cursor: Cursor): boolean {
  if (cursor.eat("LANGUAGE")) identifier(cursor);
  else if (cursor.at("OPTIONS")) options(cursor);
  else return cursor.eat("DETERMINISTIC") || cursor.eatPhrase("NOT", "DETERMINISTIC") || settingClause(cursor);
  return true;
}

function routineBody(cursor: Cursor, object: CreateRoutine["object"]): CreateRoutine["body"] {
  if (object === "procedure" && cursor.at("BEGIN")) return block(cursor);
  if (!cursor.eat("AS")) return undefined;
  if (cursor.token.kind === "string") {
    stringLiteral(cursor);
    return undefined;
  }
  if (object === "table_function") return query(cursor);
  return cursor.at("(") ? expression(cursor) : cursor.missing('"(" or a string');
}
