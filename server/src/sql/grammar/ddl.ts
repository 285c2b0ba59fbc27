// CREATE, ALTER and DROP: which object they concern, and the forms of ALTER and DROP.
import type { Cursor } from "../cursor";
import type { TokenKey } from "../lexer";
import { misspeltKeyword } from "../messages";
import type { AlterAction, ColumnReferences, CreateRoutine, ObjectKind, OtherStatement, Statement } from "../tree";
import { indexOrPolicyColumns, keyColumns } from "./column-references";
import { commaList, NONE } from "./lists";
import { identifier, tablePath } from "./names";
import { createGraph } from "./property-graph";
import { createRoutine } from "./routines";
import { createTable } from "./tables";
import { columnDefinition } from "./types";
import { withVerbatim } from "./verbatim";

type DefinedObject = "table" | "view" | "model" | CreateRoutine["object"];

/** What CREATE says before the name. */
export interface CreateHeader {
  readonly start: number;
  readonly temporary: boolean;
  readonly ifNotExists: boolean;
}

const OBJECT_WORDS: readonly TokenKey[] = [
  "TABLE",
  "VIEW",
  "MODEL",
  "FUNCTION",
  "PROCEDURE",
  "MATERIALIZED",
  "EXTERNAL",
  "TEMP",
  "TEMPORARY",
];

const ALTER_VERBS = ["ADD", "DROP", "ALTER", "RENAME", "SET"] as const;

export function create(cursor: Cursor): Statement {
  const { start } = cursor.advance();
  cursor.eatPhrase("OR", "REPLACE");
  const scope = cursor.eatOneOf("TEMP", "TEMPORARY", "PUBLIC", "PRIVATE");
  if (cursor.atBoth("PROPERTY", "GRAPH")) return createGraph(cursor, start);
  const object = definedObject(cursor);
  if (object === undefined) return otherDefinition(cursor, start);
  const ifNotExists = cursor.eatPhrase("IF", "NOT", "EXISTS");
  const creation = { start, temporary: scope === "TEMP" || scope === "TEMPORARY", ifNotExists };
  return isRelation(object) ? createTable(cursor, creation, object) : createRoutine(cursor, creation, object);
}

export function alter(cursor: Cursor): Statement {
  const { start } = cursor.advance();
  const object = definedObject(cursor);
  if (object === undefined) return otherDefinition(cursor, start);
  cursor.eatPhrase("IF", "EXISTS");
  const name = tablePath(cursor);
  const columnReferences: ColumnReferences[] = [];
  const actions = commaList(cursor, () => alterAction(cursor, columnReferences)).filter(
    (action) => action !== undefined,
  );
  return withVerbatim(cursor, {
    kind: "alter",
    start,
    end: cursor.end,
    object: kindOf(object),
    name,
    actions,
    columnReferences,
  });
}

export function drop(cursor: Cursor): Statement {
  const { start } = cursor.advance();
  const object = definedObject(cursor);
  if (object === undefined) return otherDefinition(cursor, start);
  cursor.eatPhrase("IF", "EXISTS");
  const name = tablePath(cursor);
  cursor.eatOneOf("CASCADE", "RESTRICT");
  return withVerbatim(cursor, { kind: "drop", start, end: cursor.end, object: kindOf(object), name });
}

function isRelation(object: DefinedObject): object is "table" | "view" | "model" {
  return object === "table" || object === "view" || object === "model";
}

function kindOf(object: DefinedObject): ObjectKind {
  return isRelation(object) ? object : "routine";
}

function definedObject(cursor: Cursor): DefinedObject | undefined {
  if (cursor.peek(1).key === "TABLE") cursor.eatOneOf("EXTERNAL", "SNAPSHOT");
  if (cursor.eatOneOf("MATERIALIZED", "APPROX", "RECURSIVE")) return cursor.expect("VIEW") ? "view" : undefined;
  if (cursor.eatPhrase("AGGREGATE", "FUNCTION")) return "aggregate_function";
  if (cursor.eat("TABLE")) return cursor.peek(1).key !== "." && cursor.eat("FUNCTION") ? "table_function" : "table";
  if (cursor.eat("VIEW")) return "view";
  if (cursor.eat("MODEL")) return "model";
  if (cursor.eat("FUNCTION")) return "function";
  return cursor.eat("PROCEDURE") ? "procedure" : undefined;
}

/** Schemas, indexes, policies, reservations and so on. BigQuery keeps adding kinds, so any plausible word is one. */
function otherDefinition(cursor: Cursor, start: number): OtherStatement {
  const { faults } = cursor;
  const next = cursor.peek(1);
  const plausible = cursor.token.kind === "word" && next.key !== "." && next.key !== "AS" && next.key !== "(";
  if (!cursor.at("ALL") && (!plausible || misspeltKeyword(cursor.textOf(cursor.token), OBJECT_WORDS))) {
    cursor.expected("a kind of object, such as TABLE,", OBJECT_WORDS);
  }
  const columnReferences = indexOrPolicyColumns(cursor);
  return withVerbatim(cursor, {
    kind: cursor.faults === faults ? "other" : "unreadable",
    start,
    end: cursor.end,
    expressions: NONE,
    columnReferences,
  });
}

/** Gives nothing for an action that leaves the columns as they are. */
function alterAction(cursor: Cursor, columnReferences: ColumnReferences[]): AlterAction | undefined {
  const verb = cursor.expectOneOf(...ALTER_VERBS);
  if (verb === "RENAME" && cursor.eat("TO")) return { kind: "rename", to: tablePath(cursor) };
  const action = verb !== undefined && verb !== "SET" && cursor.eat("COLUMN") ? columnAction(cursor, verb) : undefined;
  if (action === undefined || action.kind === "alter_column")
    columnReferences.push(...keyColumns(cursor, atNextAction));
  return action;
}

/** A comma alone may be one inside a struct type. */
function atNextAction(cursor: Cursor): boolean {
  return cursor.at(",") && ALTER_VERBS.some((verb) => cursor.peek(1).key === verb);
}

function columnAction(cursor: Cursor, verb: "ADD" | "DROP" | "ALTER" | "RENAME"): AlterAction {
  if (verb === "ADD") {
    cursor.eatPhrase("IF", "NOT", "EXISTS");
    return { kind: "add_column", column: columnDefinition(cursor) };
  }
  cursor.eatPhrase("IF", "EXISTS");
  const column = identifier(cursor);
  if (verb !== "RENAME") return { kind: verb === "DROP" ? "drop_column" : "alter_column", column };
  cursor.expect("TO");
  return { kind: "rename_column", column, to: identifier(cursor) };
}
