import { resolverWarningRule } from "../support/sql-findings";

export const unionOrder = resolverWarningRule("union-order", "warning", {
  what: "The branches of a `UNION`, `INTERSECT` or `EXCEPT` have the same names in another order.",
  why: "Columns are paired by position. Where their types agree, values land in the wrong column without an error.",
  example: {
    "definitions/report.sqlx":
      'config { type: "view" }\nSELECT 1 AS clicks, 2 AS views UNION ALL SELECT 3 AS views, 4 AS clicks',
  },
  fix: "Put them in one order, or write `BY NAME`.",
});
