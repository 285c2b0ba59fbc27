import { resolverWarningRule } from "../support/sql-findings";

export const leftJoinFiltered = resolverWarningRule("left-join-filtered", "hint", {
  what: "`WHERE` has a condition on the right table of a `LEFT JOIN` that no unmatched row can meet.",
  why: "The join keeps only matched rows, as an inner join does.",
  example: {
    "definitions/report.sqlx":
      'config { type: "view" }\nSELECT o.id FROM raw.orders AS o LEFT JOIN raw.refunds AS r USING (id) WHERE r.amount > 0',
  },
  fix: "Move the condition to `ON`, or write `JOIN`.",
});
