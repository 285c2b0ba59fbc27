import type { Snapshot } from "../../analysis/snapshot";
import { lastPart, sameName } from "../../graph/column-path";
import { sqlTextAt } from "../../semantics/locate";
import type { Fix } from "../diagnostic";
import type { Rule } from "../rule";
import { problemsOf } from "../support/sql-problems";
import { typeFindings } from "../support/type-findings";

export const unknownFunction: Rule<Fix> = {
  code: "unknown-function",
  severity: "error",
  docs: {
    what:
      "A function or type name without a dataset is neither BigQuery's nor the project's. A name with a dataset is " +
      "taken for a routine of yours, and raises nothing.",
    why: "BigQuery refuses the query.",
    example: { "definitions/orders.sqlx": "config { type: \"table\" }\nSELECT NVL(NULL, 'new') AS status" },
    fix:
      "The quick fix offers BigQuery's name for another dialect's, or the nearest name. `lint --fix` applies it only " +
      "where the two mean the same, as `NVL` and `COALESCE` do. For a function that is newer than this tool, ignore the rule.",
  },

  checkAction(action, ask) {
    const problems = problemsOf(action, "unknown-function").filter(
      ({ at }) => !ask(hasRoutineNamed, sqlTextAt(action, at).replaceAll("`", "")),
    );
    return typeFindings(action, problems, ask);
  },

  fixes: (fix) => [fix],
};

/** Where the job has a default dataset, a bare name finds the routines in it. */
function hasRoutineNamed({ actions }: Snapshot, name: string): boolean {
  return actions.some(({ resolution }) => resolution.routines.some(({ id }) => sameName(lastPart(id), name)));
}
