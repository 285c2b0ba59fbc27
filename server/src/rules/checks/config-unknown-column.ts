import type { AnalyzedAction } from "../../analysis/analyzed-action";
import { schemaColumnNamed } from "../../analysis/schema-columns";
import type { Snapshot } from "../../analysis/snapshot";
import { sameName } from "../../graph/column-path";
import { targetOfTable } from "../../project/action";
import { replace } from "../../project/object-edits";
import type { TableSchema } from "../../resolve/catalog";
import { columnSitesOf, configuredColumns, type ColumnKey } from "../../semantics/config-columns";
import { sqlTextAt } from "../../semantics/locate";
import { groupBy } from "../../text/maps";
import { didYouMean, MAX_SUGGESTIONS, nearest } from "../../text/spelling";
import { listed } from "../../text/wording";
import { fieldsIn } from "../../types/type";
import type { Fix } from "../diagnostic";
import type { Ask, Finding, Rule } from "../rule";
import { askConfigWith, placeOfConfigKey } from "../support/places";
import { mayBeReshaped } from "../support/reshaped-tables";
import { problemsOf } from "../support/sql-problems";

interface Missing {
  readonly key: ColumnKey;
  /** As far as its first step that does not exist. */
  readonly path: readonly string[];
  /** The names that do exist at that step. */
  readonly known: readonly { readonly name: string }[];
}

export const configUnknownColumn: Rule<Fix> = {
  code: "config-unknown-column",
  severity: "warning",
  crossesProjects: true,
  docs: {
    what: "`columns`, `uniqueKey`, `partitionBy`, `updatePartitionFilter`, `clusterBy` or `assertions` names a column that the action lacks.",
    why: "Dataform compiles it without complaint. A description is then lost, and the others fail during the run.",
    example: {
      "definitions/orders.sqlx":
        'config { type: "table", assertions: { nonNull: ["order_ids"] } }\nSELECT 1 AS order_id',
    },
    fix: "The quick fix offers the nearest name.",
  },

  checkAction(action, ask) {
    const { id, compiled, resolution } = action;
    if (compiled.failure || resolution.problems.some(({ kind }) => kind === "syntax")) return [];
    const missing =
      compiled.parent === undefined ? missingFromConfig(action) : missingFromAssertion(action, compiled.parent, ask);
    const isSure = missing.length > 0 && (compiled.config.disabled || !ask(mayBeReshaped, compiled.parent ?? id));
    return [...groupBy(isSure ? missing : [], ({ key }) => key)].flatMap(([key, all]) =>
      findingsFor(action, key, all, ask),
    );
  },

  fixes: (fix) => [fix],
};

function missingFromConfig({ compiled, schema }: AnalyzedAction): Missing[] {
  return configuredColumns(compiled).flatMap(({ key, path }) => missingStep(key, path, schema));
}

/** The compiler keeps `assertions` only as the SQL of built-in assertions. */
function missingFromAssertion(assertion: AnalyzedAction, parent: string, ask: Ask): Missing[] {
  const problems = problemsOf(assertion, "unknown-column");
  if (problems.length === 0) return [];
  const schema = ask(schemaOf, parent);
  const written = columnSitesOf(askConfigWith(assertion, "assertions", ask)).filter(({ key }) => key === "assertions");
  const missing = written.flatMap(({ path }) => missingStep("assertions", path, schema));
  return problems.flatMap(({ at, known = [] }): Missing[] => {
    const name = sqlTextAt(assertion, at).replaceAll("`", "");
    const spelt = missing.filter(({ path }) => sameName(path.at(-1) ?? "", name));
    return spelt.length > 0
      ? spelt
      : [{ key: "assertions", path: [name], known: known.map((other) => ({ name: other })) }];
  });
}

function schemaOf(snapshot: Snapshot, table: string): TableSchema {
  return snapshot.schemaOf(table);
}

function missingStep(key: ColumnKey, path: readonly string[], table: TableSchema): Missing[] {
  let schema = table;
  for (const [index, name] of path.entries()) {
    const column = schemaColumnNamed(schema, name);
    const isAbsent = !column && (!schema.open || schema.absent?.includes(name.toLowerCase()));
    if (isAbsent) return [{ key, path: path.slice(0, index + 1), known: schema.columns }];
    const fields = column && fieldsIn(column.type);
    if (!fields) break;
    schema = fields;
  }
  return [];
}

function findingsFor(action: AnalyzedAction, key: ColumnKey, all: readonly Missing[], ask: Ask): Finding<Fix>[] {
  const config = askConfigWith(action, key, ask);
  const { name: table } = targetOfTable(action.compiled.parent ?? action.id);
  const sites = groupBy(columnSitesOf(config), siteKey);
  const written = all.flatMap((missing, index) =>
    (sites.get(siteKey(missing)) ?? []).map(({ file, span, inexact }) => {
      const { path, known } = missing;
      const match = nearest(path.at(-1) ?? "", index < MAX_SUGGESTIONS ? known.map(({ name }) => name) : []);
      // A second description of one column would replace the first.
      const isTaken = key === "columns" && sites.has(siteKey({ key, path: [...path.slice(0, -1), match ?? ""] }));
      const canRespell =
        match !== undefined && /^\w+$/.test(match) && !inexact && !isTaken && file !== action.compiled.innerCall?.file;
      const subject = canRespell
        ? { title: `Change to "${match}"`, safe: false, edits: [replace(config.file, span, match)] }
        : undefined;
      return {
        file,
        span,
        message: messageFor(key, [missing], table) + didYouMean(match),
        missingNames: path.slice(-1),
        subject,
      };
    }),
  );
  // A shared dictionary can name thousands, and they have only the key for a place.
  const computed = all.filter((missing) => !sites.has(siteKey(missing)));
  if (computed.length === 0) return written;
  const missingNames = computed.flatMap(({ path }) => path.slice(-1));
  return [
    ...written,
    { ...placeOfConfigKey(action, key, ask), message: messageFor(key, computed, table), missingNames },
  ];
}

function siteKey({ key, path }: Pick<Missing, "key" | "path">): string {
  return `${key} ${path.join(".")}`;
}

function messageFor(key: ColumnKey, missing: readonly Missing[], table: string): string {
  const names = [...new Set(missing.map(({ path }) => `"${path.join(".")}"`))];
  return `${key} names ${listed(names)}, which the query of ${table} does not give. Correct the config or the query.`;
}
