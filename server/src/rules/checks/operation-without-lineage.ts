import type { Rule } from "../rule";
import { reportsOnlyARun, tablesWithoutAction } from "../support/operations";
import { placeOfAction } from "../support/places";

export const operationWithoutLineage: Rule = {
  code: "operation-without-lineage",
  severity: "hint",
  docs: {
    what: "An operation has no `hasOutput`, and makes no table of its own.",
    why: "Hosted Dataform reports a process and a run for it, but no inputs and no outputs. Its CLI reports links for every operation.",
    example: {
      "definitions/purge.sqlx": 'config { type: "operations" }\nDELETE FROM logs.events WHERE day < "2020-01-01"',
    },
    fix: "That is right for grants and housekeeping. If the operation does make a table, set `hasOutput: true` and create `${self()}`.",
  },

  checkAction(action, ask) {
    if (!reportsOnlyARun(action) || action.resolution.problems.some(({ kind }) => kind === "syntax")) return [];
    if (tablesWithoutAction(action, ask).length > 0) return [];
    const message =
      "In hosted Dataform this operation reports a process and a run, but no inputs or outputs. If it makes a table, set hasOutput: true and create ${self()}.";
    return [{ ...placeOfAction(action), message }];
  },
};
