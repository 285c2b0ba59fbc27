import type { AnalyzedAction } from "../../analysis/analyzed-action";
import { entryOf, spanOf } from "../../sqlx/values";
import { listed } from "../../text/wording";
import type { Fix } from "../diagnostic";
import type { Rule } from "../rule";
import { setOperationKeys } from "../support/config-edits";
import { makeOutput } from "../support/make-output";
import { filledTables, tablesWithoutAction } from "../support/operations";
import { askConfig, askOf, placeOfAction, placeOfSql } from "../support/places";

export const hasOutputNotWritten: Rule<string> = {
  code: "has-output-not-written",
  severity: "warning",
  hasNoSafeFix: true,
  docs: {
    what: "An operation has `hasOutput: true`, yet its SQL surely never creates or writes `self()`. Routines and models count as created.",
    why: "The catalog is told of a table that the operation does not make, and `ref()` leads readers to it.",
    example: {
      "definitions/load_rates.sqlx":
        'config { type: "operations", hasOutput: true }\nCREATE OR REPLACE TABLE shop.rates AS SELECT 1.2 AS usd',
    },
    fix: "Write to `${self()}`. Quick fixes name the action after the one table that it writes, or turn `hasOutput` off if nothing refers to it.",
  },

  checkAction(action, ask) {
    const { id, compiled, inputs } = action;
    if (
      !compiled.config.hasOutput ||
      compiled.config.disabled ||
      inputs.warehouse !== "bigquery" ||
      mayWriteSelf(action)
    )
      return [];
    const writes = filledTables(action);
    const instead = writes.length > 0 ? `; it writes ${listed(writes.map(({ table }) => table))}` : "";
    const remedy = writes.length > 0 ? "name the action after its table" : "remove hasOutput";
    const config = askConfig(action, ask);
    const entry = entryOf(config, "hasOutput");
    return [
      {
        ...(entry ? { file: config.file.path, span: spanOf(entry) } : placeOfAction(action)),
        message: `hasOutput is true, but the SQL never creates or writes ${id}${instead}. Write to \${self()}, or ${remedy}.`,
        related: writes.map(({ table, at }) => ({ ...placeOfSql(action, at), message: `It writes ${table} here.` })),
        subject: id,
      },
    ];
  },

  fixes(id, snapshot): Fix[] {
    const action = snapshot.action(id);
    if (!action) return [];
    const [write, another] = tablesWithoutAction(action, askOf(snapshot));
    if (write) {
      const fix = another ? undefined : makeOutput(snapshot, action, write).fix;
      return fix ? [{ ...fix, safe: false }] : [];
    }
    const isNamed = snapshot.actions.some(({ compiled }) =>
      compiled.refs.some(({ via, matches }) => via !== "dependency" && matches.includes(id)),
    );
    // Dataform describes columns only for an operation that has output.
    const canDoWithout = !isNamed && action.compiled.config.columns.length === 0;
    const edits = canDoWithout ? setOperationKeys(action, snapshot, { hasOutput: false }) : undefined;
    return edits ? [{ title: "Set hasOutput to false", safe: false, edits }] : [];
  },
};

function mayWriteSelf({ id, compiled, resolution, job }: AnalyzedAction): boolean {
  // Without a default project, the action's id lacks the one that the SQL may spell.
  const isSelf = (table: string): boolean => table === id || (!compiled.target.database && table.endsWith(`.${id}`));
  if (job.gaps.length > 0 || resolution.writes.some(({ table, how }) => isSelf(table) && how !== "drop")) return true;
  // A procedure can write anything, and other kinds of object have no writes to show.
  return compiled.sql.some(({ text }) =>
    /\bCALL\s|\bCREATE\s+(OR\s+REPLACE\s+)?(SCHEMA|PROPERTY\s+GRAPH)\b/i.test(text),
  );
}
