import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Pacer } from "../../server/src/analysis/pacer";
import { graphJson } from "../../server/src/formats/graph-json";
import { ProjectFiles } from "../../server/src/project/files";
import { Linter } from "../../server/src/rules/linter";
import { trace } from "../../server/src/semantics/trace";
import { analyze, declaration, projectTexts, sqlx, view } from "../support/projects";

const FILE = ".sqlx-lineage/imports/openlineage.json";
const VERSION_1 = readFileSync(new URL("../sources/fixtures/import-version-1.json", import.meta.url), "utf8");
const PROJECT = {
  "customers.sqlx": declaration('schema: "raw"'),
  "people.sqlx": view("SELECT * FROM {customers}"),
  [FILE]: VERSION_1,
};
const stored = (jobs, datasets = []) => JSON.stringify({ version: 1, origin: "openlineage", jobs, datasets });
const job = (name, inputs, outputs, more) => ({
  namespace: "n",
  name,
  inputs,
  outputs: outputs.map((table) => ({ table, columns: [] })),
  ...more,
});

test("an import of format version 1 joins the graph", async () => {
  const snapshot = await analyze(PROJECT);
  const crm = "postgres://crm:5432/crm.public.clients";
  const { sure, possible } = trace(snapshot, [{ table: crm, column: "client_id" }], "downstream");
  expect(sure).toEqual([
    { table: "demo.raw.customers", column: "id", depth: 1 },
    { table: "demo.shop.people", column: "id", depth: 2 },
  ]);
  expect(possible.map(({ table }) => table)).toContain("gs://exports/people.csv");

  const { actions, externals, jobs } = JSON.parse([...graphJson(snapshot)].join(""));
  expect(actions.map(({ id }) => id)).toEqual(["demo.raw.customers", "demo.shop.people"]);
  expect(actions[0].columns).toMatchObject([
    { name: "id", sources: [{ table: crm, column: "client_id", type: "DIRECT" }] },
    { name: "email", sources: [{ masking: true }] },
    { name: "loaded_at", sources: [], unknown: expect.any(String) },
  ]);
  expect(actions[1].columns.map(({ name }) => name)).toEqual(["id", "email", "loaded_at"]);
  expect(externals.map(({ id }) => id)).toEqual(["gs://exports/people.csv", crm]);
  expect(jobs.map(({ id, origin, file }) => [id, origin, file])).toEqual([
    ["job:etl/copy_clients", "openlineage", FILE],
    ["job:etl/export_people", "openlineage", FILE],
  ]);
});

test("a stale schema causes no error", async () => {
  const snapshot = await analyze({
    ...PROJECT,
    "added.sqlx": view("SELECT brand_new, id.part FROM {customers}"),
    "dropped.sqlx": view("SELECT *, 1 AS loaded_at FROM {customers}"),
    "joined.sqlx": view("SELECT email FROM {people} CROSS JOIN (SELECT 1 AS email)"),
    "paired.sqlx": view("SELECT * FROM {customers} UNION ALL SELECT 1, 2"),
  });
  const diagnostics = [...(await new Linter().lint(snapshot, new Pacer())).values()].flat();
  expect(diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
  expect(snapshot.schemaOf("demo.raw.customers").open).toBe(true);
});

test("a fetched schema names the columns that an INSERT into the action's own table fills", async () => {
  const { graph } = await analyze({
    "log.sqlx": sqlx("operations", "INSERT INTO ${self()} SELECT a, b FROM raw.t", "hasOutput: true"),
    ".sqlx-lineage/schemas/demo.shop.log.json": '[{"name": "first"}, {"name": "second"}]',
  });
  expect(graph.edgesInto("demo.shop.log", "second").map(({ from }) => from.column)).toEqual(["b"]);
});

test("the project's own events add nothing, while another project's do", async () => {
  const jobs = [
    job("demo.shop.people", ["demo.raw.gone"], ["demo.shop.people"]),
    job("demo.eu.cli.shop-1a2b3c4d.shop.people", ["demo.raw.gone"], [], { dataform: true }),
    job("repo.people", ["demo.raw.gone"], ["demo.shop.people"], { dataform: true }),
    job("demo.raw.customers", ["crm.app.users"], ["demo.raw.customers"], { dataform: true }),
  ];
  const datasets = [{ id: "demo.shop.people", columns: [{ name: "gone" }] }];
  const snapshot = await analyze({ ...PROJECT, [FILE]: stored(jobs, datasets) });
  expect(snapshot.outsideJobs.map(({ id }) => id)).toEqual(["job:n/demo.raw.customers"]);
  expect(snapshot.graph.columnsOf("demo.shop.people")).toEqual([]);
});

test("a dated shard is its declared wildcard table", async () => {
  const outputs = ["demo.raw.hits_20300101", "demo.raw.hits_backup"];
  const hits = declaration('schema: "raw", name: "hits_*"');
  const { outsideJobs } = await analyze({ "hits.sqlx": hits, [FILE]: stored([job("j", [], outputs)]) });
  expect(outsideJobs[0].writes).toEqual(["demo.raw.hits_*", "demo.raw.hits_backup"]);
});

test("an edit elsewhere keeps the imported jobs and schemas", async () => {
  const files = ProjectFiles.of(projectTexts(PROJECT));
  const before = await analyze(files);
  const after = await analyze(files.with([["definitions/people.sqlx", view("SELECT id FROM {customers}")]]));
  expect(after.outsideJobs[0]).toBe(before.outsideJobs[0]);
  expect(after.schemaOf("gs://exports/people.csv")).toBe(before.schemaOf("gs://exports/people.csv"));
});

test.each([
  ["<<<<<<< HEAD", "This is not JSON"],
  ['{"version": 2}', "format version 2, and this SQLX Lineage reads version 1. Update"],
  ['{"eventType": "START"}', "not a stored import"],
  [stored([{ name: "j" }]), "jobs.0.namespace"],
])("the file %s is a problem of its own", async (text, cause) => {
  const { fileProblems, actions } = await analyze({ ...PROJECT, [FILE]: text });
  expect(fileProblems).toMatchObject([{ file: FILE, message: expect.stringContaining(cause) }]);
  expect(actions).toHaveLength(2);
});
