import type { Rule } from "../rule";
import { findingOf, sureProblemsOf } from "../support/sql-problems";

export const invalidQuery: Rule = {
  code: "invalid-query",
  severity: "error",
  docs: {
    what:
      "The SQL breaks a rule of the language that needs no types: a misplaced aggregate or window function, a column " +
      "of the table without a name, an alias used twice, a join without a condition, a subquery or an `INSERT` with the " +
      "wrong number of columns, `UPDATE` without `WHERE`, and the like.",
    why: "BigQuery refuses the query.",
    example: { "definitions/totals.sqlx": 'config { type: "table" }\nSELECT COUNT(*) FROM UNNEST([1, 1, 2])' },
    fix: "The message names the rule that is broken.",
  },

  checkAction: (action, ask) =>
    sureProblemsOf(action, "invalid-query", ask).map((problem) => findingOf(action, problem, ask, "The first one.")),
};
