import type { AnalyzedAction } from "../../analysis/analyzed-action";
import { replace } from "../../project/object-edits";
import type { SqlProblem } from "../../resolve/resolution";
import { tableName } from "../../semantics/display-names";
import { locate, sqlTextAt } from "../../semantics/locate";
import { quoteIdentifier } from "../../sql/keywords";
import { didYouMean, MAX_SUGGESTIONS, nearest } from "../../text/spelling";
import { listed } from "../../text/wording";
import type { Fix } from "../diagnostic";
import type { Ask, Finding, Rule } from "../rule";
import { definitionOf } from "../support/places";
import { mayBeReshaped } from "../support/reshaped-tables";
import { findingOf, problemsOf, readsReshapedTable } from "../support/sql-problems";

export const unknownColumn: Rule<Fix> = {
  code: "unknown-column",
  severity: "error",
  crossesProjects: true,
  docs: {
    what:
      "The SQL names a column or field that none of its tables has. The rule speaks only when all their columns are known, " +
      "and not of a table that is disabled, altered, or created again by another action.",
    why: "BigQuery refuses the query. Removing or renaming a column shows here in every action that it breaks.",
    example: {
      "definitions/orders.sqlx": 'config { type: "table" }\nSELECT 1 AS id, 2 AS amount',
      "definitions/report.sqlx": 'config { type: "view" }\nSELECT amout FROM ${ref("orders")}',
    },
    fix: "The quick fix offers the nearest name. If a schema file is out of date, fetch it again.",
  },

  checkAction(action, ask) {
    // Those of a built-in assertion are faults of the config.
    const problems = action.compiled.parent === undefined ? problemsOf(action, "unknown-column") : [];
    return problems.flatMap((problem, index): Finding<Fix>[] => {
      const { tables = [], known = [] } = problem;
      // With no table, the name was looked for in a subquery or a struct, which may have come from any.
      if (tables.length > 0 ? tables.some((table) => ask(mayBeReshaped, table)) : readsReshapedTable(action, ask))
        return [];
      const finding = findingOf(action, problem, ask);
      const name = sqlTextAt(action, problem.at).replaceAll("`", "");
      const match = nearest(name, index < MAX_SUGGESTIONS ? known : []);
      return [
        {
          ...finding,
          message: finding.message + searched(tables, ask) + didYouMean(match),
          missingNames: [name],
          related: [
            ...tables.filter((table) => table !== action.id).flatMap((table) => ask(definitionOf, table)),
            ...(finding.related ?? []),
          ],
          subject: match === undefined ? undefined : respelling(action, problem, match),
        },
      ];
    });
  },

  fixes: (fix) => [fix],
};

function searched(tables: readonly string[], ask: Ask): string {
  return tables.length > 0 ? ` Searched: ${listed(tables.map((table) => ask(tableName, table)))}.` : "";
}

/** A literal may serve other actions, for which the name is right, so only one in a SQLX file is edited. */
function respelling(action: AnalyzedAction, { at }: SqlProblem, name: string): Fix | undefined {
  const { file, span, generated, literal } = locate(action, at);
  const isOwnLiteral = literal && file === action.file.path && file.endsWith(".sqlx") && quoteIdentifier(name) === name;
  if (generated && !(isOwnLiteral && !sqlTextAt(action, at).includes("`"))) return undefined;
  return { title: `Change to "${name}"`, safe: false, edits: [replace(action.file, span, quoteIdentifier(name))] };
}
