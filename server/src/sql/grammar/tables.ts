// The statements that make a table, view or model, or move one in or out of BigQuery.
import type { Cursor } from "../cursor";
import type {
  ColumnReferences,
  CreateTable,
  Export,
  Expression,
  Load,
  NamedArgument,
  OtherStatement,
  Query,
  TypedName,
} from "../tree";
import { connectionName } from "./calls";
import type { CreateHeader } from "./ddl";
import { systemTimeClause } from "./from";
import { bracketList, commaList, inBrackets, NONE, skipBrackets, skipUnparsed } from "./lists";
import { isName, tablePath } from "./names";
import { expression } from "./operators";
import { atQuery, commonTable, query } from "./queries";
import { selectItems } from "./select";
import { columnDefinitions, optionList, options } from "./types";
import { withVerbatim } from "./verbatim";

interface TableClauses {
  columns: readonly TypedName[] | undefined;
  origin: CreateTable["origin"];
  layout: readonly Expression[];
  options: readonly NamedArgument[];
  readonly columnReferences: ColumnReferences[];
}

export function createTable(cursor: Cursor, creation: CreateHeader, object: CreateTable["object"]): CreateTable {
  const name = tablePath(cursor);
  const clauses = tableClauses(cursor);
  let queries: readonly Query[] = NONE;
  if (cursor.atBoth("AS", "REPLICA")) {
    cursor.eatPhrase("AS", "REPLICA", "OF");
    clauses.origin = { how: "CLONE", table: tablePath(cursor) };
  } else if (cursor.eat("AS")) {
    queries = object === "model" ? trainingQueries(cursor) : [query(cursor)];
  } else if (object === "view" || atQuery(cursor)) {
    cursor.expect("AS");
    if (atQuery(cursor)) queries = [query(cursor)];
  }
  const [first, ...extraQueries] = queries;
  return withVerbatim(cursor, {
    kind: "create_table",
    ...creation,
    end: cursor.end,
    object,
    name,
    ...clauses,
    query: first,
    extraQueries,
  });
}

function trainingQueries(cursor: Cursor): Query[] {
  if (!cursor.at("(") || !isName(cursor.peek(1)) || cursor.peek(2).key !== "AS") return [query(cursor)];
  return bracketList(cursor, commonTable).map((table) => table.query);
}

/** Takes the clauses in any order, since that differs between the kinds of table. */
function tableClauses(cursor: Cursor): TableClauses {
  const clauses: TableClauses = {
    columns: undefined,
    origin: undefined,
    layout: NONE,
    options: NONE,
    columnReferences: [],
  };
  if (cursor.at("(") && !atQuery(cursor)) clauses.columns = columnDefinitions(cursor, clauses.columnReferences);
  while (addTableClause(cursor, clauses) || settingClause(cursor) || modelClause(cursor));
  return clauses;
}

function addTableClause(cursor: Cursor, clauses: TableClauses): boolean {
  const how = cursor.eatOneOf("LIKE", "COPY", "CLONE");
  if (how) {
    clauses.origin = { how, table: tablePath(cursor) };
    systemTimeClause(cursor);
  } else if (cursor.eatPhrase("PARTITION", "BY") || cursor.eatPhrase("CLUSTER", "BY")) {
    clauses.layout = clauses.layout.concat(commaList(cursor, expression));
  } else if (cursor.at("OPTIONS")) {
    clauses.options = options(cursor);
  } else if (cursor.atBoth("WITH", "PARTITION")) {
    cursor.eatPhrase("WITH", "PARTITION", "COLUMNS");
    const partitionColumns = cursor.at("(") ? columnDefinitions(cursor) : NONE;
    // Without a column list the other columns come from the files, so the partition columns alone are not the list.
    clauses.columns &&= clauses.columns.concat(partitionColumns);
  } else {
    return false;
  }
  return true;
}

/** A clause of a table or a routine that has no bearing on lineage. */
export function settingClause(cursor: Cursor): boolean {
  if (cursor.atBoth("WITH", "CONNECTION")) {
    cursor.eatPhrase("WITH", "CONNECTION");
    connectionName(cursor);
  } else if (cursor.eatPhrase("DEFAULT", "COLLATE")) {
    expression(cursor);
  } else if (cursor.eatPhrase("SQL", "SECURITY") || cursor.eatPhrase("EXTERNAL", "SECURITY")) {
    cursor.expectOneOf("INVOKER", "DEFINER");
  } else {
    return cursor.eat("REMOTE");
  }
  return true;
}

function modelClause(cursor: Cursor): boolean {
  const clause = cursor.eatOneOf("TRANSFORM", "INPUT", "OUTPUT");
  if (clause === "TRANSFORM") inBrackets(cursor, selectItems);
  else if (clause) columnDefinitions(cursor);
  return clause !== undefined;
}

export function loadData(cursor: Cursor): Load {
  const { start } = cursor.advance();
  cursor.expect("DATA");
  cursor.expectOneOf("INTO", "OVERWRITE");
  const temporary = cursor.peek(1).key === "TABLE" && cursor.eatOneOf("TEMP", "TEMPORARY") !== undefined;
  if (temporary) cursor.advance();
  const table = tablePath(cursor);
  const declared = cursor.at("(") ? columnDefinitions(cursor) : undefined;
  cursor.eat("OVERWRITE");
  if (cursor.eat("PARTITIONS")) skipBrackets(cursor);
  const clauses = tableClauses(cursor);
  clauses.columns ??= declared;
  const files = cursor.expect("FROM") && cursor.expect("FILES") ? optionList(cursor) : NONE;
  while (addTableClause(cursor, clauses) || settingClause(cursor));
  return withVerbatim(cursor, {
    kind: "load",
    start,
    end: cursor.end,
    table,
    temporary,
    columns: clauses.columns,
    files,
  });
}

export function exportStatement(cursor: Cursor): Export | OtherStatement {
  const { start } = cursor.advance();
  const object = cursor.expectOneOf("DATA", "MODEL", "TABLE");
  if (object !== "DATA" && object !== "MODEL") {
    skipUnparsed(cursor);
    return withVerbatim(cursor, { kind: object ? "other" : "unreadable", start, end: cursor.end, expressions: NONE });
  }
  const model = object === "MODEL" ? tablePath(cursor) : undefined;
  settingClause(cursor);
  const settings = options(cursor);
  if (!model) cursor.expect("AS");
  return withVerbatim(cursor, {
    kind: "export",
    start,
    options: settings,
    source: model ?? query(cursor),
    end: cursor.end,
  });
}
