import type { AnalyzedAction } from "../../analysis/analyzed-action";
import type { Snapshot } from "../../analysis/snapshot";
import { topLevelName } from "../../graph/column-path";
import type { Job } from "../../graph/model";
import { configuredColumns } from "../../semantics/config-columns";
import type { Rule } from "../rule";
import { placeOfColumn } from "../support/column-config";

export const unusedColumn: Rule = {
  code: "unused-column",
  severity: "off",
  docs: {
    what: "Nothing in the project reads a column. Actions that nothing reads are left out, as are those with a reader whose SQL is not fully known.",
    why: "It may cost storage and time for nothing. A dashboard may still read it, so the rule is off until you give it a severity.",
    example: {
      "sqlx-lineage.yaml": "rules:\n  unused-column: hint",
      "definitions/orders.sqlx": 'config { type: "table" }\nSELECT 1 AS id, 2 AS legacy_code',
      "definitions/report.sqlx": 'config { type: "view" }\nSELECT id FROM ${ref("orders")}',
    },
    fix: "Remove the column, once you know that nothing outside the project reads it.",
  },

  checkProject: (snapshot) =>
    snapshot.actions.flatMap((action) =>
      unusedColumnsOf(snapshot, action).map((name) => ({
        ...placeOfColumn(snapshot, action, action.id, name),
        action: action.id,
        message: `Nothing in the project reads "${name}" of ${action.compiled.refTarget.name}. Remove it, unless something outside does.`,
      })),
    ),
};

function unusedColumnsOf(snapshot: Snapshot, { id, job, compiled }: AnalyzedAction): string[] {
  const { graph } = snapshot;
  // A built-in assertion copies every column, and an incremental table reads itself.
  const isOther = (other: string): boolean => other !== id && snapshot.action(other)?.compiled.parent !== id;
  const users = [...graph.jobs.touching(id), ...graph.jobs.dependentsOf(id)];
  const isRead = graph.jobs.readersOf(id).some((reader) => isOther(reader.id));
  if (!job.own || !isRead || users.some((user) => user.id !== id && user.gaps.length > 0)) return [];

  const configured = configuredColumns(compiled).flatMap(({ key, path }) =>
    key === "columns" ? [] : path.slice(0, 1),
  );
  const named = new Set(
    [...configured, ...users.flatMap((user) => namesUsedBy(user, id))].map((name) => name.toLowerCase()),
  );
  return job.own.columns
    .map(({ name }) => name)
    .filter((name) => !named.has(name.toLowerCase()))
    .filter((column) => !graph.edgesFrom({ table: id, column }).some((edge) => isOther(edge.job)));
}

function namesUsedBy({ uses }: Job, table: string): string[] {
  return uses.flatMap((use) => (use.table === table ? topLevelName(use.column) : []));
}
