import type { Fix } from "../diagnostic";
import type { Rule } from "../rule";
import { problemsOf } from "../support/sql-problems";
import { typeFindings } from "../support/type-findings";

export const invalidCall: Rule<Fix> = {
  code: "invalid-call",
  severity: "error",
  docs: {
    what:
      "A call has the wrong number of arguments, or an argument name, date part or modifier that the function does not " +
      "take. This needs no types, so it works over tables of unknown schema.",
    why: "BigQuery refuses the query.",
    example: {
      "definitions/days.sqlx": "config { type: \"table\" }\nSELECT DATE_TRUNC(CURRENT_DATE(), 'month') AS month",
    },
    fix: "The message shows what the function takes. For a date part, the quick fix offers the nearest one.",
  },

  checkAction: (action, ask) => typeFindings(action, problemsOf(action, "invalid-call"), ask),

  hasNoSafeFix: true,
  fixes: (fix) => [fix],
};
