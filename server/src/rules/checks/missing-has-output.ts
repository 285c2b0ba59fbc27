import type { Snapshot } from "../../analysis/snapshot";
import { listed } from "../../text/wording";
import type { Rule } from "../rule";
import { makeOutput, type FixOrAdvice } from "../support/make-output";
import { reportsOnlyARun, tablesWithoutAction } from "../support/operations";
import { askOf, placeOfAction, placeOfSql } from "../support/places";

export const missingHasOutput: Rule<string> = {
  code: "missing-has-output",
  severity: "warning",
  docs: {
    what: "An operation without `hasOutput: true` creates or fills a lasting table that no other action defines. A file with no config block is an operation.",
    why: "The catalog gets no link to the table, and no other action can `ref()` it.",
    example: {
      "definitions/load_rates.sqlx":
        'config { type: "operations" }\nCREATE OR REPLACE TABLE shop.rates AS SELECT 1.2 AS usd',
    },
    fix:
      "In one step, the quick fix and `lint --fix` set `hasOutput`, name the action after the table, write to `${self()}`, and turn every other use of the table into `ref()`. " +
      "Where that could break the project or a development run, the message says what to do instead. `lint --fix` takes only an operation that creates its table.",
  },

  checkAction(action, ask) {
    const writes = reportsOnlyARun(action) ? tablesWithoutAction(action, ask) : [];
    if (writes.length === 0) return [];
    const tables = listed(writes.map(({ table }) => table));
    const advice =
      ask(adviceFor, action.id) ?? "Set hasOutput: true, name the action after the table, and write to ${self()}.";
    return [
      {
        ...placeOfAction(action),
        message: `This operation writes ${tables} without hasOutput: true, so the catalog gets no link. ${advice}`,
        related: writes.map(({ table, at }) => ({ ...placeOfSql(action, at), message: `It writes ${table} here.` })),
        subject: action.id,
      },
    ];
  },

  fixes(id, snapshot) {
    const { fix } = outputFixOf(snapshot, id);
    return fix ? [fix] : [];
  },
};

function adviceFor(snapshot: Snapshot, id: string): string | undefined {
  return outputFixOf(snapshot, id).advice;
}

function outputFixOf(snapshot: Snapshot, id: string): FixOrAdvice {
  const action = snapshot.action(id);
  const [write, another] = action ? tablesWithoutAction(action, askOf(snapshot)) : [];
  if (action && write && !another) return makeOutput(snapshot, action, write);
  return {
    advice: "An action has one output, so split it into one operation for each table, each with hasOutput: true.",
  };
}
