import type { AnalyzedAction } from "../../analysis/analyzed-action";
import { sameName } from "../../graph/column-path";
import { UNKNOWN_SCHEMA, type Catalog, type TableSchema } from "../../resolve/catalog";
import type { Resolution } from "../../resolve/resolution";
import { resolveAction } from "../../resolve/resolve-action";
import { sqlTextAt } from "../../semantics/locate";
import { unitTestsOf, type TestRows, type UnitTest } from "../../semantics/unit-tests";
import { getOrCreate } from "../../text/maps";
import { listed } from "../../text/wording";
import type { Finding, Rule } from "../rule";
import { placeOfSql } from "../support/places";

const NO_TABLES: Catalog = {
  table: (path) => ({ id: path.join("."), schema: UNKNOWN_SCHEMA }),
  routine: () => undefined,
};

export const unitTestColumns: Rule = {
  code: "unit-test-columns",
  severity: "warning",
  docs: {
    what: "A unit test's input lacks a column that the query reads, or its expected rows have other columns than the query gives. Rows that JavaScript computes are not checked.",
    why: "`dataform test` fails.",
    example: {
      "definitions/orders.sqlx": 'config { type: "table" }\nSELECT 1 AS id, 2 AS amount',
      "definitions/totals.sqlx": 'config { type: "view" }\nSELECT SUM(amount) AS total FROM ${ref("orders")}',
      "definitions/totals_test.sqlx":
        'config { type: "test", dataset: "totals" }\ninput "orders" { SELECT 1 AS id }\nSELECT 2 AS total',
    },
    fix: "Add the column to the rows of the test, or take it out of them.",
  },

  checkProject: (snapshot) =>
    unitTestsOf(snapshot).flatMap((test) => {
      const expected = test.rows.find(({ role }) => role === "expected");
      const [tested, namesake] = expected?.actions ?? [];
      if (!expected || !tested || namesake) return [];
      const byTest = getOrCreate(checked, tested, () => new WeakMap<AnalyzedAction, Finding[]>());
      return getOrCreate(byTest, test.action, () => check(test, expected, tested));
    }),
};

const checked = new WeakMap<AnalyzedAction, WeakMap<AnalyzedAction, Finding[]>>();

/** Resolves the query as the test runs it: over the inputs, in place of the real tables. */
function check({ action, rows }: UnitTest, expected: TestRows, tested: AnalyzedAction): Finding[] {
  const piece = tested.compiled.sql.findIndex(({ role }) => role === "query");
  const inputs = new Map(
    rows.flatMap((each) =>
      each.role === "input" && each.actions.length === 1 ? [[each.actions[0]?.id, each] as const] : [],
    ),
  );
  const result = resolveQuery(tested.compiled.sql[piece]?.text, {
    ...NO_TABLES,
    table(path) {
      const { id } =
        tested.inputs.tables.find(({ written }) => written === path.join("."))?.answer ?? NO_TABLES.table(path);
      return { id, schema: schemaOf(inputs.get(id)) };
    },
  });
  if (!result) return [];

  const { name } = tested.compiled.refTarget;
  const at = ({ site: { file, span } }: TestRows, message: string): Finding => ({
    file,
    span,
    action: action.id,
    message,
  });
  const faultyAnyway = new Set(tested.resolution.problems.map(({ at }) => `${at.piece} ${at.start}`));
  const lacking = result.problems.flatMap(({ kind, tables = [], at: span }): Finding[] => {
    const use = { ...span, piece };
    const column = sqlTextAt(tested, use).replaceAll("`", "");
    const searched = tables.length > 0 ? tables.flatMap((table) => inputs.get(table) ?? []) : [...inputs.values()];
    const isUsed = ({ actions }: TestRows): boolean =>
      tested.job.uses.some(
        (each) => each.table === actions[0]?.id && sameName(each.column.split(".").at(-1) ?? "", column),
      );
    const input = searched.find(isUsed) ?? searched[0];
    if (kind !== "unknown-column" || !input || faultyAnyway.has(`${piece} ${span.start}`)) return [];
    const related = [{ ...placeOfSql(tested, use), message: `${column} is read here.` }];
    return [
      {
        ...at(input, `This input has no column ${column}, which the query of ${name} reads.`),
        related,
        missingNames: [column],
      },
    ];
  });

  const wanted = schemaOf(expected);
  const differences = [
    describe("lack", namesMissing(result.schema, wanted), `which ${name} gives`),
    describe("have", namesMissing(wanted, result.schema), `which ${name} does not give`),
  ].flat();
  return [...lacking, ...differences.map((message) => at(expected, message))];
}

function resolveQuery(text: string | undefined, catalog: Catalog): Resolution | undefined {
  if (text === undefined) return undefined;
  const resolution = resolveAction({ self: "test", pieces: [{ role: "query", run: "full", text }] }, catalog);
  return resolution.gaps.length > 0 ? undefined : resolution;
}

function schemaOf(rows: TestRows | undefined): TableSchema {
  return resolveQuery(rows?.sql, NO_TABLES)?.schema ?? UNKNOWN_SCHEMA;
}

/** The columns of the one that the other surely lacks. */
function namesMissing(one: TableSchema, other: TableSchema): string[] {
  const names = other.open ? [] : one.columns.map(({ name }) => name);
  return names.filter((name) => name && !other.columns.some((column) => sameName(column.name, name)));
}

function describe(verb: string, names: readonly string[], which: string): string[] {
  return names.length > 0 ? [`The expected rows ${verb} ${listed(names)}, ${which}.`] : [];
}
