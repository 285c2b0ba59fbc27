import { expect, test } from "vitest";
import { graphJson } from "../../server/src/formats/graph-json";
import { graphText } from "../../server/src/formats/graph-text";
import { ProjectFiles } from "../../server/src/project/files";
import { trace } from "../../server/src/semantics/trace";
import { analyze, createProject, declaration, projectTexts, sqlx, view } from "../support/projects";

const PROJECT = {
  "orders.sqlx": declaration('schema: "raw"'),
  "sales.sqlx": view("SELECT id, amount * 2 AS total FROM {orders}"),
  "pivot.sqlx": sqlx("operations", "EXECUTE IMMEDIATE (SELECT sql FROM meta.queries)", "hasOutput: true"),
  "export.sqlx": sqlx("operations", "CALL tools.send()"),
};
const stating = (yaml, more = {}) => analyze({ ...PROJECT, ...more, "sqlx-lineage.yaml": `lineage:\n  ${yaml}` });
const reached = (snapshot, table, column, direction = "downstream") => {
  const { sure, possible } = trace(snapshot, [{ table, column }], direction);
  const names = (hops) => hops.map((hop) => [hop.table, hop.column].filter(Boolean).join("."));
  return { sure: names(sure), possible: names(possible) };
};
const problems = ({ fileProblems, files }) =>
  fileProblems.map(({ file, span, message }) => [files.get(file).text.slice(span.start, span.end), message]);

test("a consumer of some columns is reached by those alone, and one of a whole table possibly by any", async () => {
  const snapshot = await stating("consumers: { Board: { columns: [sales.total] }, Sheet: { inputs: [shop.sales] } }");
  expect(reached(snapshot, "demo.raw.orders", "amount")).toEqual({
    sure: ["demo.shop.sales.total", "consumer:Board"],
    possible: ["consumer:Sheet"],
  });
  expect(reached(snapshot, "demo.raw.orders", "id").sure).toEqual(["demo.shop.sales.id"]);
  expect(graphText(snapshot)).toContain(
    "consumer:Board (stated, sqlx-lineage.yaml)\n  reads sales\n  uses sales.total",
  );
});

test("what is stated for an action joins what its SQL shows", async () => {
  const snapshot = await stating(
    "actions: { pivot: { columns: { q1: [{ column: sales.total, subtype: AGGREGATION }] } } }",
  );
  expect(
    JSON.parse([...graphJson(snapshot)].join("")).actions.find(({ id }) => id === "demo.shop.pivot"),
  ).toMatchObject({
    stated: true,
    reads: ["demo.meta.queries", "demo.shop.sales"],
    columns: [{ name: "q1", sources: [{ table: "demo.shop.sales", column: "total", subtype: "AGGREGATION" }] }],
    gaps: [{ reason: "dynamic_sql" }],
  });
});

test("jobs and operations without a table lead to and from outside tables", async () => {
  const snapshot = await stating(`jobs:
    load: { inputs: [gs://drop/o.csv], outputs: [orders], columns: { amount: [gs://drop/o.csv.price.net] } }
  actions:
    export: { outputs: [other.crm.deals], columns: { made_up: [], other.crm.deals.value: [sales.total] } }`);
  expect(problems(snapshot)).toEqual([]);
  expect(reached(snapshot, "other.crm.deals", "value", "upstream").sure).toEqual([
    "demo.shop.sales.total",
    "demo.raw.orders.amount",
    "gs://drop/o.csv.price.net",
  ]);
  const { actions, externals, jobs } = JSON.parse([...graphJson(snapshot)].join(""));
  expect(actions).toHaveLength(4);
  expect(jobs).toMatchObject([{ id: "stated:load", origin: "stated", writes: ["demo.raw.orders"] }]);
  expect(externals.find(({ id }) => id === "other.crm.deals").columns).toContainEqual({
    name: "value",
    sources: [{ table: "demo.shop.sales", column: "total", type: "DIRECT", subtype: "TRANSFORMATION" }],
  });
});

test("an input that no stated column uses may still have a part", async () => {
  const snapshot = await stating("jobs: { j: { inputs: [orders], outputs: [x.y], columns: { a: [sales.id] } } }");
  expect(reached(snapshot, "demo.raw.orders", "status").possible).toEqual(["demo.x.y"]);
});

test.each([
  ["actions: { nope: {} }", "nope", 'lineage.actions.nope: No action is named "nope".'],
  ["jobs: { j: { inputs: [sales, oders] } }", "oders", 'No action has a table named "oders"'],
  ["jobs: { j: { inputs: [export] } }", "export", 'No action has a table named "export"'],
  ["jobs: { j: { outputs: [orders] } }", "orders", "may be any of demo.old.orders, demo.raw.orders"],
  ["consumers: { c: { columns: [sales.totl] } }", "sales.totl", 'demo.shop.sales has no column "totl"'],
  ["consumers: { c: { columns: [a.b.c] } }", "a.b.c", "must be TABLE.COLUMN"],
  ["jobs: { j: { outputs: [x.y], columns: { x.typo.a: [] } } }", "x.typo.a", "must be TABLE.COLUMN"],
  ["consumers: { c: { inputs: sales } }", "inputs", "Expected a list"],
])("%s is a problem at its key", async (yaml, at, cause) => {
  const twins = {
    "old.sqlx": declaration('schema: "old", name: "orders"'),
    "sales.sqlx": view("SELECT 1 AS total"),
  };
  expect(problems(await stating(yaml, twins))).toEqual([[at, expect.stringContaining(cause)]]);
});

test("names hold under a suffix, and jobs keep their identity across an edit", async () => {
  const engine = createProject({ schemaSuffix: "dev", tablePrefix: "my" });
  const yaml = "lineage: { consumers: { Board: { columns: [shop.sales.total] } } }";
  const files = ProjectFiles.of(projectTexts({ ...PROJECT, "sqlx-lineage.yaml": yaml }));
  const [before] = (await engine.analyze(files)).outsideJobs;
  expect(before.reads).toEqual(["demo.shop_dev.my_sales"]);
  const edited = await engine.analyze(files.with([["definitions/sales.sqlx", view("SELECT 2 AS total")]]));
  expect(edited.outsideJobs[0]).toBe(before);
});
