import { resolverWarningRule } from "../support/sql-findings";

export const nullComparison = resolverWarningRule("null-comparison", "warning", {
  what: "`= NULL` or `!= NULL`.",
  why: "The comparison is never true.",
  example: { "definitions/report.sqlx": 'config { type: "view" }\nSELECT id FROM raw.orders WHERE shipped_at = NULL' },
  fix: "The quick fix writes `IS NULL` or `IS NOT NULL`.",
});
