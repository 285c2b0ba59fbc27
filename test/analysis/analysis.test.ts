import { describe, expect, test } from "vitest";
import { ProjectFiles } from "../../server/src/project/files";
import { coverageOf } from "../../server/src/semantics/coverage";
import { nodeNamed } from "../../server/src/semantics/impact";
import { select } from "../../server/src/semantics/selectors";
import { analyze, createProject, declaration, projectTexts, sqlx, view } from "../support/projects";

const names = (snapshot, name) => snapshot.schemaOf(`demo.shop.${name}`).columns.map((column) => column.name);
const jobOf = (snapshot, name) => snapshot.action(`demo.shop.${name}`).job;
const schemaFile = (...columns) => JSON.stringify(columns.map((name) => ({ name, type: "STRING" })));

describe("tables", () => {
  test("a hard-coded name links to its action, whichever file comes first", async () => {
    const snapshot = await analyze({ "a.sqlx": view("SELECT * FROM shop.z"), "z.sqlx": view("SELECT 1 AS id") });
    expect(jobOf(snapshot, "a")).toMatchObject({ dependencies: [], reads: ["demo.shop.z"] });
    expect(names(snapshot, "a")).toEqual(["id"]);
  });

  test("a name never links to an operation without hasOutput", async () => {
    const snapshot = await analyze({
      "made.sqlx": "CREATE TABLE shop.made AS SELECT 1 AS id",
      "top.sqlx": view("SELECT * FROM shop.made"),
    });
    expect(snapshot.graph.jobs.externalTables()).toEqual(["demo.shop.made"]);
    expect(jobOf(snapshot, "made").outputs.map(({ table }) => table)).toEqual(["demo.shop.made"]);
    expect(snapshot.schemaOf("demo.shop.top").open).toBe(true);
  });

  test("declared columns exist but leave the table open; a schema file closes it", async () => {
    const files = { "raw.sqlx": declaration('columns: { id: "The key." }'), "stg.sqlx": view("SELECT * FROM {raw}") };
    expect((await analyze(files)).schemaOf("demo.shop.stg")).toMatchObject({ open: true, columns: [{ name: "id" }] });
    const closed = await analyze({ ...files, ".sqlx-lineage/schemas/demo.shop.raw.json": schemaFile("id", "note") });
    expect(closed.schemaOf("demo.shop.stg").open).toBe(false);
    expect(names(closed, "stg")).toEqual(["id", "note"]);
  });

  test("the config of a query that does not parse proves no column", async () => {
    expect(names(await analyze({ "t.sqlx": view("ALL", 'columns: { id: "The key." }') }), "t")).toEqual([]);
  });

  test("a saved schema of an action yields to what its SQL now says", async () => {
    const snapshot = await analyze({
      "stg.sqlx": view("SELECT * EXCEPT (old), 1 AS fresh FROM raw.t"),
      ".sqlx-lineage/schemas/demo.shop.stg.json": schemaFile("id", "old"),
    });
    expect(names(snapshot, "stg")).toEqual(["id", "fresh"]);
  });

  test("a faulty schema file is reported, and leaves its table open", async () => {
    const snapshot = await analyze({ ".sqlx-lineage/schemas/demo.raw.t.json": "{" });
    expect(snapshot.fileProblems).toMatchObject([{ file: ".sqlx-lineage/schemas/demo.raw.t.json" }]);
    expect(snapshot.schemaOf("demo.raw.t").open).toBe(true);
  });

  test("the GA4 export's columns settle a bare name beside another unknown table", async () => {
    const snapshot = await analyze({ "t.sqlx": view("SELECT event_name FROM `analytics_1.events_*`, raw.other") });
    expect(jobOf(snapshot, "t").own.columns).toMatchObject([{ sources: [{ table: "demo.analytics_1.events_*" }] }]);
  });

  test("a function that another action defines is followed", async () => {
    const snapshot = await analyze({
      "a.sqlx": view("SELECT {second}(x, y) AS v FROM raw.t"),
      "second.sqlx": sqlx("operations", "CREATE FUNCTION ${self()}(a INT64, b INT64) AS (b)", "hasOutput: true"),
    });
    expect(jobOf(snapshot, "a").own.columns[0].sources.map(({ column }) => column)).toEqual(["y"]);
  });

  test("a failed ref is a gap and makes its columns unknown, and the rest of the query stands", async () => {
    const snapshot = await analyze({ "t.sqlx": view("SELECT m.x, r.y FROM {missing} m, raw.t r") });
    const job = jobOf(snapshot, "t");
    expect(job.reads).toEqual(["demo.raw.t"]);
    expect(job.gaps).toEqual([{ reason: "compile", message: expect.stringContaining('"missing"') }]);
    expect(job.own.columns).toEqual([
      { name: "x", sources: [], unknown: expect.any(String) },
      { name: "y", sources: [expect.objectContaining({ column: "y" })] },
    ]);
    expect(JSON.stringify(job)).not.toContain("unresolved__");
  });

  test("a chain of 2,000 hard-coded stars resolves, and a name passes down all of it", async () => {
    const chain = "for (let i = 0; i < 2000; i++) publish(`t${i}`).query(`SELECT * FROM shop.t${i + 1}`);";
    const { graph } = await analyze({ "definitions/chain.js": chain, "top.sqlx": view("SELECT x FROM {t0}") });
    expect(graph.columnsOf("demo.shop.t2000")).toEqual([{ name: "x", sources: [], inferred: true }]);
  });
});

test("an edit ripples only as far as schemas change", async () => {
  const engine = createProject();
  const files = ProjectFiles.of(
    projectTexts({
      "a.sqlx": view("SELECT 1 AS id"),
      "b.sqlx": view("SELECT id FROM {a}"),
      "c.sqlx": view("SELECT id FROM {b}"),
    }),
  );
  const before = await engine.analyze(files);
  const after = await engine.analyze(files.with([["definitions/a.sqlx", view("SELECT 1 AS id, 2 AS more")]]));
  expect(after.actions.map((action, index) => action === before.actions[index])).toEqual([false, false, true]);
});

test("flags override the compile options of sqlx-lineage.yaml, variable by variable", async () => {
  const texts = projectTexts({
    "sqlx-lineage.yaml": "compile: { schemaSuffix: dev, tablePrefix: old, vars: { a: one, b: two } }",
    "t.sqlx": view("SELECT 1 AS ${dataform.projectConfig.vars.a}, 2 AS ${dataform.projectConfig.vars.b}"),
  });
  const snapshot = await createProject({ tablePrefix: "new", vars: { b: "three" } }).analyze(ProjectFiles.of(texts));
  expect(snapshot.schemaOf("demo.shop_dev.new_t").columns.map(({ name }) => name)).toEqual(["one", "three"]);
});

describe("selectors", () => {
  const project = {
    "definitions/staging/a.sqlx": view("SELECT * FROM raw.t", 'tags: ["daily"]'),
    "b.sqlx": view("SELECT * FROM {a}", 'schema: "mart"'),
    "c.sqlx": view("SELECT * FROM mart.b"),
  };

  test.each([
    ["b", "b"],
    ["mart.b", "b"],
    ["+b", "a b t"],
    ["b+", "b c"],
    ["tag:daily,c", "a c"],
    ["definitions/staging/", "a"],
    ["raw.t+", "a b c t"],
  ])("%s picks %s", async (selector, picked) => {
    const ids = [...select(await analyze(project), [selector])];
    expect(ids.map((id) => id.split(".").at(-1)).sort()).toEqual(picked.split(" "));
  });

  test("one that matches nothing is refused, with the nearest name", async () => {
    const snapshot = await analyze({ "orders.sqlx": view("SELECT 1 AS id") });
    expect(() => select(snapshot, ["ordrs"])).toThrow(/"ordrs" matches no.*Did you mean "orders"/);
  });

  test.each(["tag:dayly", "daily"])("%s is refused, with the tag that it may mean", async (selector) => {
    const snapshot = await analyze({ "orders.sqlx": view("SELECT 1 AS id", 'tags: ["daily"]') });
    expect(() => select(snapshot, [selector])).toThrow('Did you mean "tag:daily"?');
  });

  test("a column without its table is no target, and the tables that have it are named", async () => {
    const snapshot = await analyze({ "a.sqlx": view("SELECT 1 AS total"), "b.sqlx": view("SELECT * FROM {a}") });
    expect(() => nodeNamed(snapshot, "total")).toThrow("Name a column with its table: a.total, b.total.");
  });
});

test("coverage names the source whose schema would help, behind any stars", async () => {
  const snapshot = await analyze({
    "stg.sqlx": view("SELECT * FROM raw.a"),
    "top.sqlx": view("SELECT 1 AS one, x FROM {stg}, raw.b"),
  });
  expect(coverageOf(snapshot, snapshot.actions)).toMatchObject({
    columns: 2,
    unknownColumns: 1,
    openStars: 1,
    wantedSchemas: [
      { table: "demo.raw.a", unknownColumns: 1, openStars: 1 },
      { table: "demo.raw.b", unknownColumns: 1, openStars: 0 },
    ],
  });
});
