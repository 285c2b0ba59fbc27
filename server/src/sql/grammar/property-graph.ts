// CREATE PROPERTY GRAPH. A clause that names no table and no column is passed over.
import type { Cursor } from "../cursor";
import type { CreateGraph, Expression, GraphElement, SelectItem } from "../tree";
import { atBoundary, bracketList, NONE, skipUnparsed } from "./lists";
import { identifier, identifierList, tablePath } from "./names";
import { expression } from "./operators";
import { withVerbatim } from "./verbatim";

/** Reads from PROPERTY. */
export function createGraph(cursor: Cursor, start: number): CreateGraph {
  cursor.advance();
  cursor.advance();
  cursor.eatPhrase("IF", "NOT", "EXISTS");
  const name = tablePath(cursor);
  const lists: GraphElement[][] = [];
  for (;;) {
    skipUnparsed(cursor, () => cursor.at("TABLES"));
    if (!cursor.eat("TABLES"))
      return withVerbatim(cursor, { kind: "create_graph", start, end: cursor.end, name, elements: lists.flat() });
    lists.push(bracketList(cursor, element, "loose"));
  }
}

function element(cursor: Cursor): GraphElement {
  const table = tablePath(cursor);
  const alias = cursor.eat("AS") ? identifier(cursor) : undefined;
  const keys: Expression[] = [];
  const references: GraphElement["references"][number][] = [];
  const labels: (SelectItem[] | undefined)[] = [];
  while (!cursor.at(",") && !atBoundary(cursor)) {
    if (cursor.eat("KEY")) keys.push(...keyList(cursor));
    else if (cursor.eat("REFERENCES")) references.push({ node: identifier(cursor), keys: keyList(cursor) });
    else if (cursor.eatPhrase("DEFAULT", "LABEL") || (cursor.eat("LABEL") && identifier(cursor)))
      labels.push(undefined);
    else if (cursor.eatPhrase("NO", "PROPERTIES")) labels.splice(-1, 1, []);
    else if (cursor.eat("PROPERTIES")) labels.splice(-1, 1, properties(cursor));
    else skipWord(cursor);
  }
  if (labels.length === 0) labels.push(undefined);
  return withVerbatim(cursor, {
    kind: "graph_element",
    start: table.start,
    end: cursor.end,
    table,
    alias,
    keys,
    references,
    labels,
  });
}

function keyList(cursor: Cursor): readonly Expression[] {
  return cursor.at("(") ? bracketList(cursor, expression) : NONE;
}

function properties(cursor: Cursor): SelectItem[] {
  if (cursor.at("(")) return bracketList(cursor, property, "loose");
  const { start } = cursor.token;
  cursor.eat("ARE");
  if (cursor.expect("ALL")) cursor.expect("COLUMNS");
  const except = cursor.eat("EXCEPT") ? identifierList(cursor) : NONE;
  return [{ kind: "star", start, end: cursor.end, operand: undefined, except, replace: NONE, damaged: false }];
}

function property(cursor: Cursor): SelectItem {
  const { faults } = cursor;
  const value = expression(cursor);
  const alias = cursor.eat("AS") ? identifier(cursor) : undefined;
  const { end } = cursor;
  if (cursor.at("OPTIONS")) skipUnparsed(cursor, () => cursor.at(","));
  return {
    kind: "item",
    start: value.start,
    end,
    expression: value,
    alias,
    order: undefined,
    damaged: cursor.takeFaultsSince(faults),
  };
}

/** One token, or all of a bracket. */
function skipWord(cursor: Cursor): void {
  const { index } = cursor;
  skipUnparsed(cursor, () => cursor.index > index);
}
