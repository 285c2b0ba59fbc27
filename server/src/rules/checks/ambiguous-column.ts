import type { Rule } from "../rule";
import { findingOf, problemsOf, readsReshapedTable } from "../support/sql-problems";

export const ambiguousColumn: Rule = {
  code: "ambiguous-column",
  severity: "error",
  crossesProjects: true,
  docs: {
    what: "A name without a table could be more than one column.",
    why: "BigQuery refuses the query. Adding a column upstream can cause this in a join that used to work.",
    example: {
      "definitions/pairs.sqlx": 'config { type: "view" }\nSELECT id FROM (SELECT 1 AS id) AS a, (SELECT 2 AS id) AS b',
    },
    fix: "Put the table's alias before the name, or join with `USING`.",
  },

  checkAction: (action, ask) =>
    problemsOf(action, "ambiguous-column")
      .filter(() => !readsReshapedTable(action, ask))
      .map((problem) => findingOf(action, problem, ask, "It could be this one.")),
};
