import type { Rule } from "../rule";
import { findingOf, problemsOf, readsReshapedTable } from "../support/sql-problems";

export const unionWidth: Rule = {
  code: "union-width",
  severity: "error",
  crossesProjects: true,
  docs: {
    what: "The branches of a `UNION`, `INTERSECT` or `EXCEPT` have different numbers of columns.",
    why: "BigQuery refuses the query. With `SELECT *`, a column added to one table is enough.",
    example: { "definitions/orders.sqlx": 'config { type: "table" }\nSELECT 1 AS id, 2 AS amount UNION ALL SELECT 3' },
    fix: "List the same columns in each branch, or use `FULL UNION ALL BY NAME`.",
  },

  checkAction: (action, ask) =>
    problemsOf(action, "union-width")
      .filter(() => !readsReshapedTable(action, ask))
      .map((problem) => findingOf(action, problem, ask, "The first branch.")),
};
