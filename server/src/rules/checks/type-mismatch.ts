import { isDeepStrictEqual } from "node:util";
import type { Fix } from "../diagnostic";
import type { Rule } from "../rule";
import { problemsOf, readsReshapedTable } from "../support/sql-problems";
import { sureMismatches } from "../support/stale-types";
import { typeFindings } from "../support/type-findings";

export const typeMismatch: Rule<Fix> = {
  code: "type-mismatch",
  severity: "error",
  crossesProjects: true,
  docs: {
    what:
      "The types fit no signature, coercion, cast or common type: in a comparison, a call, the branches of a `CASE` or a " +
      "`UNION`, a write, or between the full and the incremental query. Or a literal is no value of its type. " +
      "A type that is not known, or that rests on an imported schema, raises nothing.",
    why: "BigQuery refuses the query. Changing a column's type shows here in every action that it breaks.",
    example: {
      "definitions/customers.sqlx": 'config { type: "table" }\nSELECT CAST(7 AS STRING) AS id',
      "definitions/report.sqlx": 'config { type: "view" }\nSELECT id FROM ${ref("customers")} WHERE id = 7',
    },
    fix: "The message says where each type comes from. Change it there, or take the cast that the quick fix offers.",
  },

  checkAction(action, ask) {
    const problems = problemsOf(action, "type-mismatch");
    const sure = problems.length > 0 ? ask(sureMismatches, action.id) : undefined;
    const kept = problems.filter(({ at }) => sure?.some((place) => isDeepStrictEqual(place, at)) ?? true);
    // SYNCHRONIZE drops the column from the table.
    const isDropped = action.compiled.config.onSchemaChange === "SYNCHRONIZE";
    const missing = problemsOf(action, "missing-incremental-column").filter(
      () => !isDropped && !readsReshapedTable(action, ask),
    );
    return typeFindings(action, [...kept, ...missing], ask);
  },

  hasNoSafeFix: true,
  fixes: (fix) => [fix],
};
