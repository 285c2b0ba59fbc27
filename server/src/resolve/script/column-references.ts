// The columns that partitioning, clustering, keys, indexes and row policies name. They are uses, and nothing more.
import type { ColumnReferences } from "../../sql/tree";
import { UNKNOWN_SCHEMA } from "../catalog";
import { NO_TABLE, type Context } from "../context";
import { storedTable } from "../model/fields";
import type { Row } from "../model/row";
import { resolveAll } from "../query/expression";
import { Scope } from "../query/scope";
import { catalogTable, permanentRelation } from "../query/tables";

/** `own` has the columns of the statement's own table. */
export function resolveColumnReferences(context: Context, mentions: readonly ColumnReferences[], own?: Row): void {
  for (const { table, expressions } of mentions) {
    const row = table ? permanentRelation(context, catalogTable(context, table)).row : own;
    const scope = new Scope(context.with({ reportsProblems: false }));
    if (row) scope.rows.push(row);
    // This brings the pseudo-columns into scope.
    scope.tables.push(storedTable(NO_TABLE, UNKNOWN_SCHEMA));
    resolveAll(scope, expressions);
  }
}
