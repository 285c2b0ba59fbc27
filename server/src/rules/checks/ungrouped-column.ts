import type { Fix } from "../diagnostic";
import type { Rule } from "../rule";
import { sureProblemsOf } from "../support/sql-problems";
import { typeFindings } from "../support/type-findings";

export const ungroupedColumn: Rule<Fix> = {
  code: "ungrouped-column",
  severity: "error",
  docs: {
    what:
      "A query that aggregates reads a column outside every aggregate, and does not group by it. This needs no types, " +
      "so it works over tables of unknown schema.",
    why: "BigQuery refuses the query.",
    example: {
      "definitions/totals.sqlx": 'config { type: "table" }\nSELECT n, COUNT(*) AS total FROM UNNEST([1, 1, 2]) AS n',
    },
    fix: "Put it in an aggregate such as `ANY_VALUE`, or take the quick fix, which adds it to `GROUP BY`.",
  },

  checkAction: (action, ask) => typeFindings(action, sureProblemsOf(action, "ungrouped-column", ask), ask),

  hasNoSafeFix: true,
  fixes: (fix) => [fix],
};
