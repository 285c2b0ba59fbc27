// Keys, indexes and row policies move no data, but they name columns, which a rename must find.
import type { Cursor } from "../cursor";
import type { ColumnReferences, Expression } from "../tree";
import { bracketList, inBrackets, skipUnparsed, type ParseFunction } from "./lists";
import { columnPath, isName, tablePath } from "./names";
import { expression } from "./operators";

/** Passes over a constraint, or any other part of a table's definition, and gives the columns of its keys. */
export function keyColumns(cursor: Cursor, atEnd: ParseFunction<boolean>): ColumnReferences[] {
  const columnReferences: ColumnReferences[] = [];
  for (;;) {
    skipUnparsed(cursor, () => atEnd(cursor) || cursor.atBoth("KEY", "(") || atReference(cursor));
    const keyword = cursor.eatOneOf("KEY", "REFERENCES");
    if (keyword === undefined) return columnReferences;
    const table = keyword === "REFERENCES" ? tablePath(cursor) : undefined;
    if (cursor.at("(")) columnReferences.push({ table, expressions: columnList(cursor) });
  }
}

/** Passes over the rest of a statement. Of an index or a row access policy, gives what it names of its table. */
export function indexOrPolicyColumns(cursor: Cursor): ColumnReferences[] {
  const isOnTable = [1, 2].some((ahead) => /^(INDEX|POLICY)$/i.test(cursor.textOf(cursor.peek(ahead))));
  skipUnparsed(cursor, () => isOnTable && cursor.at("ON"));
  if (!cursor.eat("ON")) return [];
  const table = tablePath(cursor);
  const expressions = cursor.at("(") ? columnList(cursor) : [];
  skipUnparsed(cursor, () => cursor.at("USING") || cursor.textOf(cursor.token).toUpperCase() === "STORING");
  if (cursor.peek(1).key === "(" && !cursor.atStatementEnd()) {
    const isFilter = cursor.advance().key === "USING";
    expressions.push(...(isFilter ? [inBrackets(cursor, expression)] : columnList(cursor)));
  }
  skipUnparsed(cursor);
  return expressions.length > 0 ? [{ table, expressions }] : [];
}

function atReference(cursor: Cursor): boolean {
  return cursor.at("REFERENCES") && cursor.peek(-1).key === ")";
}

/** An entry may have options after its name, or be ALL COLUMNS. */
function columnList(cursor: Cursor): Expression[] {
  const entry = (): Expression[] => {
    const names = isName(cursor.token) ? [columnPath(cursor)] : [];
    skipUnparsed(cursor, () => cursor.at(","));
    return names;
  };
  return bracketList(cursor, entry, "loose").flat();
}
