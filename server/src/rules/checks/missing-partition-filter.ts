import type { AnalyzedAction } from "../../analysis/analyzed-action";
import type { Snapshot } from "../../analysis/snapshot";
import { sameName } from "../../graph/column-path";
import type { SqlSpan } from "../../resolve/resolution";
import { configuredColumns } from "../../semantics/config-columns";
import { tableName } from "../../semantics/display-names";
import { about, aspect } from "../../semantics/aspects";
import { nodesAround, statementsIn } from "../../semantics/syntax";
import { findAll, type Subtree } from "../../sql/visit";
import type { Rule } from "../rule";
import { definitionOf, placeOfConfigKey } from "../support/places";
import { findingAt } from "../support/sql-findings";

const INGESTION_TIME = ["_PARTITIONTIME", "_PARTITIONDATE"];

export const missingPartitionFilter: Rule = {
  code: "missing-partition-filter",
  severity: "warning",
  docs: {
    what: "A query reads a table that has `requirePartitionFilter`, with no condition on its partition column. Views are left to their readers.",
    why: "BigQuery refuses the query. That goes for the full run of an incremental table, and for built-in assertions too.",
    example: {
      "definitions/events.sqlx":
        'config { type: "table", bigquery: { partitionBy: "day", requirePartitionFilter: true } }\nSELECT CURRENT_DATE() AS day',
      "definitions/days.sqlx": 'config { type: "table" }\nSELECT day FROM ${ref("events")}',
    },
    fix: "Add a condition on the column. In place of a built-in assertion, write one that has the condition.",
  },

  checkAction(action, ask) {
    const { compiled, resolution } = action;
    if (compiled.type.endsWith("view") || compiled.failure || compiled.config.disabled) return [];
    return resolution.reads.flatMap(({ table, at, indirect }) => {
      const columns = indirect ? undefined : ask(partitioningOf, table);
      if (!columns || resolution.gaps.length > 0 || mayBeFiltered(action, at, table, columns)) return [];
      const problem = `${ask(tableName, table)} requires a filter on ${columns[0]}`;
      if (compiled.parent !== undefined) {
        const message = `${problem}, and built-in assertions have none, so they fail. Write an assertion that has one.`;
        return { ...placeOfConfigKey(action, "assertions", ask), message };
      }
      const finding = findingAt<never>(action, at, `${problem}, and this query has none.`);
      return { ...finding, related: [...ask(definitionOf, table), ...(finding.related ?? [])] };
    });
  },
};

const partitioningOf = about(aspect(columnsToFilter), (snapshot: Snapshot, table: string) => {
  const action = snapshot.anyAction(table);
  return action && columnsToFilter(action);
});

/** A filter on any of them will do. */
function columnsToFilter({ compiled }: AnalyzedAction): readonly string[] | undefined {
  const { other = {}, partitionBy } = compiled.config;
  const required = other.requirePartitionFilter ?? other["additionalOptions.require_partition_filter"];
  if (!partitionBy || String(required).toLowerCase() !== "true") return undefined;
  const columns = configuredColumns(compiled).flatMap(({ key, path }) => (key === "partitionBy" ? path : []));
  return columns.length > 0 ? columns : INGESTION_TIME;
}

function mayBeFiltered(action: AnalyzedAction, at: SqlSpan, table: string, columns: readonly string[]): boolean {
  const around = nodesAround(action, at);
  const [statement] = around;
  const isDeferred =
    statement?.kind === "create_routine" || (statement?.kind === "create_table" && statement.object === "view");
  if (isDeferred || !around.some(({ kind }) => kind === "from_item")) return true;

  const conditionsIn = (root: Subtree): object[] => findAll(root, "condition", "using");
  const isPartitionColumn = (name: string): boolean => columns.some((column) => sameName(column, name));
  const namesColumn = (root: Subtree): boolean =>
    findAll(root, "identifier").some(({ name }) => isPartitionColumn(name));
  // A filter reaches a table through joins and CTEs, but not into the subquery of an expression.
  const conditions = conditionsIn(around.findLast(({ kind }) => kind === "subquery") ?? statement);
  // WHERE FALSE reads no partition.
  if (namesColumn(conditions) || conditions.some(isAlwaysFalse)) return true;
  const isRenamed = action.resolution.influences.some(
    (source) =>
      source.table === table && isPartitionColumn(source.column) && ["FILTER", "JOIN"].includes(source.subtype),
  );
  return conditions.length > 0 && isRenamed && !namesColumn(conditionsIn(statementsIn(action)));
}

function isAlwaysFalse(condition: object): boolean {
  const values = findAll(condition, "literal", "path").map((node) =>
    node.kind === "literal" ? node.text : "a column",
  );
  return ["FALSE", "0 1"].includes(values.sort().join(" "));
}
