// Types, and the column lists and options that go with them.
import type { Cursor } from "../cursor";
import type { ColumnReferences, NamedArgument, Type, TypedName } from "../tree";
import { keyColumns } from "./column-references";
import { bracketList, commaList, NONE, skipBrackets, type ParseFunction } from "./lists";
import {
  anyWord,
  atReservedName,
  columnPath,
  declaredName,
  identifier,
  identifierList,
  isName,
  tablePath,
} from "./names";
import { expression, expressionOrDefault } from "./operators";
import { verbatim } from "./verbatim";

/** Inside another type it is `nested`, and may have the attributes of a column. */
export function type(cursor: Cursor, nested = false): Type {
  const level = cursor.enter();
  const { start } = cursor.token;
  const name = typeName(cursor);
  let element: Type | undefined;
  let fields: readonly TypedName[] | undefined;
  let parameters: Type["parameters"] = NONE;
  if (name === "ARRAY" || name === "RANGE") element = inAngles(cursor, () => type(cursor, true));
  else if (name === "STRUCT" || name === "TABLE") fields = structFields(cursor);
  else if (cursor.at("(")) parameters = bracketList(cursor, expression);
  const attributes = verbatim(cursor, () => {
    if (cursor.eat("COLLATE")) cursor.advance();
    if (nested) columnAttributes(cursor);
  });
  cursor.leave(level);
  return { kind: "type", start, end: cursor.end, name, parameters, element, fields, attributes };
}

function typeName(cursor: Cursor): string {
  if (cursor.eat("ANY")) return `ANY ${cursor.expectOneOf("TYPE", "TABLE") ?? "TYPE"}`;
  if (isName(cursor.token))
    return columnPath(cursor)
      .parts.map(({ name }) => name.toUpperCase())
      .join(".");
  const keyword = cursor.eatOneOf("ARRAY", "STRUCT", "RANGE", "INTERVAL");
  if (keyword === undefined) cursor.expected("a type");
  return keyword ?? "";
}

function inAngles<T>(cursor: Cursor, content: ParseFunction<T>): T | undefined {
  if (!cursor.expect("<")) return undefined;
  const result = content(cursor);
  cursor.expect(">");
  return result;
}

function structFields(cursor: Cursor): readonly TypedName[] | undefined {
  if (cursor.eat("<>")) return NONE;
  return inAngles(cursor, () => (cursor.at(">") ? NONE : commaList(cursor, structField)));
}

function structField(cursor: Cursor): TypedName {
  const { start } = cursor.token;
  const next = cursor.peek(1);
  const named =
    isName(next) || next.key === "ARRAY" || next.key === "STRUCT" || next.key === "RANGE" || next.key === "INTERVAL";
  const name = named ? declaredName(cursor) : undefined;
  return { kind: "typed_name", start, name, type: type(cursor, true), attributes: undefined, end: cursor.end };
}

function columnAttributes(cursor: Cursor): void {
  while (columnAttribute(cursor));
}

function columnAttribute(cursor: Cursor): boolean {
  if (cursor.eat("NOT")) cursor.expectOneOf("NULL", "ENFORCED");
  else if (cursor.eat("DEFAULT") || cursor.eat("COLLATE")) expression(cursor);
  else if (cursor.at("OPTIONS")) options(cursor);
  else if (cursor.eat("CONSTRAINT")) identifier(cursor);
  else if (cursor.eat("REFERENCES")) references(cursor);
  else if (cursor.eat("GENERATED") || cursor.atBoth("AS", "(")) generatedValue(cursor);
  else return cursor.eatPhrase("PRIMARY", "KEY") || cursor.eat("ENFORCED") || cursor.eat("STORED");
  return true;
}

function references(cursor: Cursor): void {
  tablePath(cursor);
  if (cursor.at("(")) identifierList(cursor);
}

function generatedValue(cursor: Cursor): void {
  if (!cursor.eat("ALWAYS")) cursor.eatPhrase("BY", "DEFAULT");
  cursor.expect("AS");
  if (!cursor.eat("IDENTITY") || cursor.at("(")) skipBrackets(cursor);
}

/** The columns of a table or a view. What the constraints among them name is added to `columnReferences`. */
export function columnDefinitions(cursor: Cursor, columnReferences: ColumnReferences[] = []): TypedName[] {
  const entries = bracketList(
    cursor,
    () => (atConstraint(cursor) ? constraint(cursor, columnReferences) : columnDefinition(cursor)),
    "loose",
  );
  return entries.filter((entry) => entry !== undefined);
}

export function columnDefinition(cursor: Cursor): TypedName {
  const { start } = cursor.token;
  const name = declaredName(cursor);
  const untyped = cursor.at(",") || cursor.at(")") || cursor.at("OPTIONS");
  const declared = untyped ? undefined : type(cursor);
  const attributes = verbatim(cursor, columnAttributes);
  return { kind: "typed_name", start, end: cursor.end, name, type: declared, attributes };
}

function atConstraint(cursor: Cursor): boolean {
  if (cursor.at("CONSTRAINT")) return cursor.peek(3).key === "KEY";
  return cursor.atBoth("PRIMARY", "KEY") || cursor.atBoth("FOREIGN", "KEY");
}

function constraint(cursor: Cursor, columnReferences: ColumnReferences[]): undefined {
  columnReferences.push(...keyColumns(cursor, () => cursor.at(",")));
}

/** `OPTIONS (name = value, ...)`, if it is there. */
export function options(cursor: Cursor): readonly NamedArgument[] {
  return cursor.eat("OPTIONS") ? optionList(cursor) : NONE;
}

export function optionList(cursor: Cursor): NamedArgument[] {
  return bracketList(cursor, option, "loose");
}

function option(cursor: Cursor): NamedArgument {
  const name = atReservedName(cursor) ? anyWord(cursor) : identifier(cursor);
  cursor.expect("=");
  return { kind: "named_argument", start: name.start, name, value: expressionOrDefault(cursor), end: cursor.end };
}
