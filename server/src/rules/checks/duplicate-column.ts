import type { Rule } from "../rule";
import { findingOf, problemsOf, readsReshapedTable } from "../support/sql-problems";

export const duplicateColumn: Rule = {
  code: "duplicate-column",
  severity: "error",
  crossesProjects: true,
  docs: {
    what: "A table or view would get two columns of one name. Letter case makes no difference.",
    why: "BigQuery refuses to create it.",
    example: { "definitions/orders.sqlx": 'config { type: "table" }\nSELECT 1 AS id, 2 AS ID' },
    fix: "Give one of them another alias, or leave it out of a star with `EXCEPT`.",
  },

  checkAction: (action, ask) =>
    // A built-in assertion only repeats the columns of its table.
    (action.compiled.parent === undefined ? problemsOf(action, "duplicate-column") : [])
      .filter(() => !readsReshapedTable(action, ask))
      .map((problem) => findingOf(action, problem, ask, "The first column of that name.")),
};
