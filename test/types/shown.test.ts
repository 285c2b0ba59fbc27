// Types, as each product shows them.
import { expect, test } from "vitest";
import { completionsAt } from "../../server/src/features/completion/completion";
import { listColumns } from "../../server/src/formats/view/columns";
import { importedDataset } from "../../server/src/sources/openlineage/run-lineage";
import { cursorIn } from "../features/support";
import { errorCodes } from "../rules/support";
import { runCli } from "../support/cli";
import { analyze, declaration, view, writeProject } from "../support/projects";

const FILES = {
  "raw.sqlx": declaration(),
  "orders.sqlx": view(
    "SELECT CAST(a AS INTEGER) AS id, [STRUCT('x' AS sku, 1.5 AS kg)] AS items, [b] AS few FROM {raw}",
  ),
  "report.sqlx": view("SELECT id / 2 AS half FROM {orders}"),
};

test("JSON and CSV give the types that are wholly known", async () => {
  const root = writeProject(FILES);
  const { actions } = JSON.parse((await runCli(["graph", root, "--format", "json"])).stdout);
  const { columns } = actions.find(({ id }) => id === "demo.shop.orders");
  expect(columns.map(({ type }) => type)).toEqual(["INT64", "ARRAY<STRUCT<sku STRING, kg FLOAT64>>", undefined]);
  expect(columns[1].fields.map(({ type }) => type)).toEqual(["STRING", "FLOAT64"]);
  expect((await runCli(["graph", root, "--format", "csv"])).stdout).toMatch(/,id,.*,half,.*,INT64,FLOAT64$/m);
});

test("the graph's cards and completion give as much as is known", async () => {
  const shown = listColumns(await analyze(FILES), "demo.shop.orders").map(({ type }) => type);
  expect(shown).toEqual(["INT64", "STRUCT[]", "STRING", "FLOAT64", "[]"]);
  const { items } = completionsAt(await cursorIn({ ...FILES, "report.sqlx": view("SELECT o.$0 FROM {orders} o") }));
  expect(items.find(({ label }) => label === "id").detail).toMatch(/^INT64/);
});

test("an imported schema gives types only if they are BigQuery's, and no error rests on them", async () => {
  const facets = { schema: { fields: [{ name: "a", type: "INTEGER", fields: [] }] } };
  const from = (namespace) => importedDataset({ namespace, name: "demo.shop.raw", facets }, "2030-01-01T00:00:00Z");
  expect(from("postgres://crm:5432").columns[0].type).toBeUndefined();
  const imported = { version: 1, origin: "openlineage", jobs: [], datasets: [from("bigquery")] };
  const files = {
    "raw.sqlx": declaration(),
    "report.sqlx": view("SELECT a FROM {raw} WHERE a = 'x'"),
    ".sqlx-lineage/imports/openlineage.json": JSON.stringify(imported),
  };
  expect(listColumns(await analyze(files), "demo.shop.report")[0].type).toBe("INT64");
  expect(await errorCodes(files)).toEqual([]);
});

test("a change of type upstream is an error downstream, until it is undone", async () => {
  expect(await errorCodes(FILES)).toEqual([]);
  expect(await errorCodes({ ...FILES, "orders.sqlx": view("SELECT 'a' AS id") })).toEqual(["type-mismatch"]);
  expect(await errorCodes(FILES)).toEqual([]);
});
