// The statements that change rows. Each reads from its keyword.
import type { Cursor } from "../cursor";
import type { Assignment, Delete, Expression, Insert, Merge, MergeAction, MergeClause, Update, Values } from "../tree";
import { condition } from "./clauses";
import { from, fromItem } from "./from";
import { bracketList, commaList, skipUntil } from "./lists";
import { identifierList, optionalAlias, tablePath } from "./names";
import { comparisonOperand, expressionOrDefault } from "./operators";
import { atBracketedQuery, atNextStatement, query } from "./queries";

export function insert(cursor: Cursor): Insert {
  const { start } = cursor.advance();
  cursor.eat("INTO");
  const table = tablePath(cursor);
  const columns = cursor.at("(") && !atBracketedQuery(cursor) ? identifierList(cursor) : undefined;
  const source = cursor.at("VALUES") ? values(cursor) : query(cursor);
  return { kind: "insert", start, end: cursor.end, table, columns, source };
}

function values(cursor: Cursor): Values {
  return { kind: "values", start: cursor.advance().start, rows: commaList(cursor, row), end: cursor.end };
}

function row(cursor: Cursor): Expression[] {
  return bracketList(cursor, expressionOrDefault);
}

export function update(cursor: Cursor): Update {
  const { start } = cursor.advance();
  const table = tablePath(cursor);
  const alias = optionalAlias(cursor);
  const changes = assignments(cursor);
  const sources = cursor.at("FROM") ? from(cursor) : undefined;
  const where = condition(cursor, "WHERE");
  return { kind: "update", start, end: cursor.end, table, alias, assignments: changes, from: sources, where };
}

function assignments(cursor: Cursor): Assignment[] {
  cursor.expect("SET");
  return commaList(cursor, () => {
    const column = comparisonOperand(cursor);
    cursor.expect("=");
    return { kind: "assignment", start: column.start, column, value: expressionOrDefault(cursor), end: cursor.end };
  });
}

export function deleteRows(cursor: Cursor): Delete {
  const { key, start } = cursor.advance();
  const truncate = key === "TRUNCATE";
  if (truncate) cursor.expect("TABLE");
  else cursor.eat("FROM");
  const table = tablePath(cursor);
  const alias = truncate ? undefined : optionalAlias(cursor);
  return { kind: "delete", start, truncate, table, alias, where: condition(cursor, "WHERE"), end: cursor.end };
}

export function merge(cursor: Cursor): Merge {
  const { start } = cursor.advance();
  cursor.eat("INTO");
  const table = tablePath(cursor);
  const alias = optionalAlias(cursor);
  cursor.expect("USING");
  const source = fromItem(cursor);
  const on = condition(cursor, "ON") ?? missingOn(cursor);
  const clauses: MergeClause[] = [];
  while (clauses.length === 0 || !(cursor.atStatementEnd() || atNextStatement(cursor))) {
    if (!cursor.at("WHEN")) {
      cursor.expected("WHEN");
      skipUntil(cursor, () => cursor.at("WHEN"));
      if (!cursor.at("WHEN")) break;
    }
    clauses.push(mergeClause(cursor));
  }
  return { kind: "merge", start, end: cursor.end, table, alias, source, on, clauses };
}

function missingOn(cursor: Cursor): Merge["on"] {
  const expression = cursor.missing("ON");
  return { ...expression, kind: "condition", keyword: "ON", expression };
}

function mergeClause(cursor: Cursor): MergeClause {
  const { start } = cursor.advance();
  const matched = !cursor.eat("NOT");
  cursor.expect("MATCHED");
  const bySource = !matched && cursor.eat("BY") && cursor.expectOneOf("SOURCE", "TARGET") === "SOURCE";
  const when = matched ? "matched" : bySource ? "not_matched_by_source" : "not_matched_by_target";
  const guard = condition(cursor, "AND");
  cursor.expect("THEN");
  return { kind: "merge_clause", start, when, condition: guard, action: mergeAction(cursor), end: cursor.end };
}

function mergeAction(cursor: Cursor): MergeAction {
  const verb = cursor.expectOneOf("UPDATE", "INSERT", "DELETE");
  if (verb === "DELETE") return { kind: "delete" };
  if (verb !== "INSERT") return { kind: "update", assignments: verb ? assignments(cursor) : [] };
  const columns = cursor.at("(") ? identifierList(cursor) : undefined;
  const source = cursor.expectOneOf("VALUES", "ROW");
  return { kind: "insert", columns, values: source === "ROW" ? undefined : row(cursor) };
}
