// PIVOT, UNPIVOT, MATCH_RECOGNIZE and TABLESAMPLE, which follow a table or a `|>`.
import type { Cursor } from "../cursor";
import type { MatchRecognize, Pivot, TableOperator, TableSample, Unpivot } from "../tree";
import { orderBy, partitionBy } from "./clauses";
import { tableAlias } from "./from";
import { bracketList, close, commaList, inBrackets, NONE, skipBrackets, skipUnparsed } from "./lists";
import { columnPath, identifier, identifierList } from "./names";
import { aliased, comparisonOperand, expression } from "./operators";
import { definition } from "./primaries";
import { options } from "./types";
import { verbatim } from "./verbatim";

export function atTableOperator(cursor: Cursor): boolean {
  const { key } = cursor.token;
  if (key !== "PIVOT" && key !== "UNPIVOT" && key !== "MATCH_RECOGNIZE") return key === "TABLESAMPLE";
  const next = cursor.peek(1).key;
  return next === "(" || (key === "UNPIVOT" && (next === "INCLUDE" || next === "EXCLUDE"));
}

export function tableOperator(cursor: Cursor): TableOperator {
  const { key, start } = cursor.advance();
  if (key === "PIVOT") return pivot(cursor, start);
  if (key === "UNPIVOT") return unpivot(cursor, start);
  return key === "MATCH_RECOGNIZE" ? matchRecognize(cursor, start) : tableSample(cursor, start);
}

function pivot(cursor: Cursor, start: number): Pivot {
  cursor.expect("(");
  const aggregates = commaList(cursor, aliased);
  cursor.expect("FOR");
  const column = comparisonOperand(cursor);
  cursor.expect("IN");
  const values = bracketList(cursor, aliased);
  close(cursor, ")");
  return { kind: "pivot", start, aggregates, for: column, values, alias: tableAlias(cursor), end: cursor.end };
}

function unpivot(cursor: Cursor, start: number): Unpivot {
  const includeNulls = cursor.eatPhrase("INCLUDE", "NULLS");
  if (!includeNulls) cursor.eatPhrase("EXCLUDE", "NULLS");
  cursor.expect("(");
  const valueColumns = cursor.at("(") ? identifierList(cursor) : [identifier(cursor)];
  cursor.expect("FOR");
  const nameColumn = identifier(cursor);
  cursor.expect("IN");
  const groups = bracketList(cursor, unpivotGroup);
  close(cursor, ")");
  const alias = tableAlias(cursor);
  return { kind: "unpivot", start, end: cursor.end, includeNulls, valueColumns, nameColumn, groups, alias };
}

function unpivotGroup(cursor: Cursor): Unpivot["groups"][number] {
  const columns = cursor.at("(") ? bracketList(cursor, columnPath) : [columnPath(cursor)];
  const hasLabel = cursor.eat("AS") || cursor.token.kind === "string" || cursor.token.kind === "number";
  return { columns, label: hasLabel ? expression(cursor) : undefined };
}

function matchRecognize(cursor: Cursor, start: number): MatchRecognize {
  cursor.expect("(");
  const partitions = partitionBy(cursor);
  const order = cursor.at("ORDER") ? orderBy(cursor).items : NONE;
  const measures = cursor.expect("MEASURES") ? commaList(cursor, aliased) : NONE;
  const pattern = verbatim(cursor, () => {
    skipUnparsed(cursor, () => cursor.at("PATTERN") || cursor.at("DEFINE"));
    if (cursor.expect("PATTERN")) skipBrackets(cursor);
  });
  const definitions = cursor.expect("DEFINE") ? commaList(cursor, definition) : NONE;
  const settings = options(cursor);
  close(cursor, ")");
  const alias = tableAlias(cursor);
  return {
    kind: "match_recognize",
    start,
    end: cursor.end,
    partitionBy: partitions,
    orderBy: order,
    measures,
    pattern,
    definitions,
    options: settings,
    alias,
  };
}

function tableSample(cursor: Cursor, start: number): TableSample {
  const method = identifier(cursor);
  cursor.expect("(");
  const size = expression(cursor);
  const unit = cursor.expectOneOf("PERCENT", "ROWS") ?? "PERCENT";
  const partitions = partitionBy(cursor);
  close(cursor, ")");
  const seed = cursor.eat("REPEATABLE") ? inBrackets(cursor, expression) : undefined;
  return { kind: "tablesample", start, end: cursor.end, method, size, unit, partitionBy: partitions, seed };
}
