import type { AnalyzedAction } from "../../analysis/analyzed-action";
import { schemaColumnAt } from "../../analysis/schema-columns";
import { sameName } from "../../graph/column-path";
import { replace } from "../../project/object-edits";
import { columnSitesOf, type ColumnKey } from "../../semantics/config-columns";
import { parseExpression } from "../../sql/parse";
import { canBe } from "../../types/coercion";
import { shortTypeName } from "../../types/spelling";
import type { Type } from "../../types/type";
import {
  BIGNUMERIC,
  BOOL,
  DATE,
  DATETIME,
  GEOGRAPHY,
  INT64,
  NUMERIC,
  STRING,
  TIMESTAMP,
  UNKNOWN,
} from "../../types/type";
import type { Fix } from "../diagnostic";
import type { Ask, Finding, Rule } from "../rule";
import { askConfigWith, placeOfConfigKey } from "../support/places";
import { sureSchema } from "../support/stale-types";
import { originOfColumn } from "../support/type-findings";

/** What a key of the config asks of one column. */
interface Demand {
  readonly key: ColumnKey;
  readonly column: string;
  readonly need: string;
  readonly accepts: (type: Type) => boolean;
}

const CLUSTERED: readonly Type[] = [BIGNUMERIC, BOOL, DATE, DATETIME, GEOGRAPHY, INT64, NUMERIC, STRING, TIMESTAMP];
const BARE_PARTITION = "partitionBy needs a DATE column, or a function that makes one";
/** By the function round the column. */
const PARTITIONED = new Map<string, readonly Type[]>([
  ["DATE", [TIMESTAMP, DATETIME, DATE]],
  ["DATE_TRUNC", [DATE, DATETIME, TIMESTAMP]],
  ["DATETIME_TRUNC", [DATETIME, TIMESTAMP]],
  ["TIMESTAMP_TRUNC", [TIMESTAMP, DATETIME]],
  ["RANGE_BUCKET", [INT64]],
]);

export const configType: Rule<Fix> = {
  code: "config-type",
  severity: "error",
  docs: {
    what: "`partitionBy`, `clusterBy` or `uniqueKey` names a column whose type cannot serve there.",
    why: "Dataform compiles it without complaint, and BigQuery then refuses to make or to merge the table.",
    example: {
      "definitions/orders.sqlx":
        'config { type: "table", bigquery: { partitionBy: "placed_at" } }\nSELECT CURRENT_TIMESTAMP() AS placed_at',
    },
    fix: "Name another column, or change its type. To partition by a timestamp, the quick fix puts `DATE()` round it.",
  },

  checkAction(action, ask) {
    const { id, compiled, resolution, inputs, schema } = action;
    if (compiled.failure || inputs.warehouse !== "bigquery") return [];
    if (resolution.problems.some(({ kind }) => kind === "syntax")) return [];
    return demandsOf(action).flatMap((demand) => {
      // Only the query gives the table its types. A saved schema is of the table that it replaces.
      const type = schemaColumnAt(resolution.schema, demand.column)?.type ?? UNKNOWN;
      if (type.kind === "unknown" || demand.accepts(type)) return [];
      const sure = schemaColumnAt(ask(sureSchema, id) ?? schema, demand.column)?.type ?? UNKNOWN;
      return sure.kind === "unknown" ? [] : findingFor(action, demand, type, ask);
    });
  },

  hasNoSafeFix: true,
  fixes: (fix) => [fix],
};

function demandsOf({ compiled: { config, type } }: AnalyzedAction): Demand[] {
  const each = (key: ColumnKey, names: readonly string[] = [], need: string, accepts: Demand["accepts"]): Demand[] =>
    names.map((name) => ({ key, column: name.replaceAll("`", "").trim(), need, accepts }));
  return [
    ...(config.partitionBy ? partitionDemand(config.partitionBy) : []),
    ...each(
      "clusterBy",
      config.clusterBy,
      "clusterBy needs a column of text, exact numbers, dates, BOOL, GEOGRAPHY or RANGE",
      (type) => type.kind === "range" || CLUSTERED.includes(type),
    ),
    ...each(
      "uniqueKey",
      type === "incremental" ? config.uniqueKey : [],
      "uniqueKey needs a column that = can compare",
      (type) => canBe("compared", type),
    ),
  ];
}

function partitionDemand(sql: string): Demand[] {
  const { expression, errors } = parseExpression(sql);
  const wrapper = expression.kind === "call" ? expression.name.parts.at(-1)?.name.toUpperCase() : undefined;
  const operand = expression.kind === "call" ? expression.args[0] : expression;
  const types = wrapper === undefined ? [DATE] : PARTITIONED.get(wrapper);
  if (errors.length > 0 || operand?.kind !== "path" || !types?.[0]) return [];
  const need = wrapper ? `partitionBy with ${wrapper} needs a column of ${shortTypeName(types[0])}` : BARE_PARTITION;
  const column = operand.parts.map(({ name }) => name).join(".");
  return [{ key: "partitionBy", column, need, accepts: (type) => types.includes(type) }];
}

function findingFor(action: AnalyzedAction, { key, column, need }: Demand, type: Type, ask: Ask): Finding<Fix> {
  const config = askConfigWith(action, key, ask);
  const site = columnSitesOf(config).find((each) => each.key === key && sameName(each.path.join("."), column));
  const { file, span } = site ?? placeOfConfigKey(action, key, ask);
  const origin = ask(originOfColumn, action.id, column);
  const name = shortTypeName(type);
  const isWrappable =
    need === BARE_PARTITION &&
    (type === TIMESTAMP || type === DATETIME) &&
    site &&
    !site.inexact &&
    file !== action.compiled.innerCall?.file;
  const wrapped = `DATE(${column})`;
  return {
    file,
    span,
    message: `${need}, but ${column} is ${name} (${origin.words}).`,
    related: origin.place && [{ ...origin.place, message: `${column} gets the type ${name} here.` }],
    subject:
      isWrappable && action.compiled.config.partitionBy === column
        ? { title: `Partition by ${wrapped}`, safe: false, edits: [replace(config.file, span, wrapped)] }
        : undefined,
    atMost: action.compiled.config.disabled ? "warning" : undefined,
  };
}
