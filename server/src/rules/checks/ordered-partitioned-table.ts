import { statementsIn } from "../../semantics/syntax";
import type { Rule } from "../rule";
import { findingAt, runsOwnSql } from "../support/sql-findings";

const ORDER_BY = /\bORDER\s+BY\b/gi;

export const orderedPartitionedTable: Rule = {
  code: "ordered-partitioned-table",
  severity: "warning",
  docs: {
    what: "The query of a table with `partitionBy` or `clusterBy` ends in `ORDER BY`.",
    why: "BigQuery does not partition or cluster the result of an ordered query, so making the table fails.",
    example: {
      "definitions/days.sqlx":
        'config { type: "table", bigquery: { partitionBy: "day" } }\nSELECT day FROM UNNEST([CURRENT_DATE()]) AS day ORDER BY day',
    },
    fix: "Remove the `ORDER BY`. A table keeps no order of rows.",
  },

  checkAction(action) {
    const { type, config, sql } = action.compiled;
    const key = config.partitionBy ? "partitionBy" : config.clusterBy?.length ? "clusterBy" : undefined;
    if (!key || (type !== "table" && type !== "incremental") || !runsOwnSql(action)) return [];
    // Later runs of an incremental table insert or merge.
    const piece = sql.findIndex(({ role, run }) => role === "query" && run === "full");
    if (!mayEndInOrder(sql[piece]?.text ?? "") || action.resolution.problems.some(({ kind }) => kind === "syntax"))
      return [];
    const [query] = statementsIn(action)[piece] ?? [];
    if (query?.kind !== "query" || !query.orderBy || query.limit || query.pipes.length > 0) return [];
    const { start, end } = query.orderBy;
    const message = `BigQuery refuses to make a table with ${key} from an ordered query. Remove this ORDER BY.`;
    return [findingAt<never>(action, { piece, start, end }, message)];
  },
};

/** Spares parsing the many queries whose last ORDER BY is that of a window. */
function mayEndInOrder(text: string): boolean {
  const last = [...text.matchAll(ORDER_BY)].at(-1);
  const rest = last && text.slice(last.index);
  return rest !== undefined && rest.split(")").length <= rest.split("(").length;
}
