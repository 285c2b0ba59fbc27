import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { AnalysisPass } from "../../server/src/analysis/analysis-pass";
import { Pacer } from "../../server/src/analysis/pacer";
import { Snapshot } from "../../server/src/analysis/snapshot";
import { graphJson } from "../../server/src/formats/graph-json";
import { ProjectFiles } from "../../server/src/project/files";
import { Linter } from "../../server/src/rules/linter";
import { Project } from "../../server/src/workspace/project";
import {
  analyze,
  createProject,
  declaration,
  projectTexts,
  SETTINGS,
  sqlx,
  temporaryFolder,
  view,
} from "../support/projects";

const NAMES = ["a", "b", "c", "d"];
const name = fc.constantFrom(...NAMES);
const table = fc.oneof(
  name.map((picked) => `{${picked}}`),
  name.map((picked) => `shop.${picked}`),
);
const selectList = fc.constantFrom(
  "*",
  "x",
  "x, y",
  "y AS x",
  "* EXCEPT (x)",
  "${lib.column}",
  "shop.f(x, y) AS x",
  "x,,",
);
const query = fc.tuple(selectList, table).map(([list, from]) => `SELECT ${list} FROM ${from}`);
const sqlxText = fc.oneof(
  { weight: 5, arbitrary: query.map((sql) => view(sql)) },
  query.map((sql) => sqlx("incremental", sql, 'assertions: { nonNull: ["x"] }')),
  query.map((sql) => sqlx("operations", `CREATE TABLE \${self()} AS ${sql}`, "hasOutput: true")),
  fc.tuple(query, name).map(([sql, other]) => view(sql, `name: "${other}"`)),
  fc.constantFrom(
    view("SELECT 1 AS x, 2 AS y"),
    view("SELECT ${broken("),
    declaration(),
    "CREATE FUNCTION shop.f(p INT64, q INT64) AS (p)",
    "CREATE FUNCTION shop.f(p INT64, q INT64) AS (q)",
    undefined,
  ),
);
const file = (path, ...texts) => fc.tuple(fc.constant(path), fc.constantFrom(...texts));
const edit = fc.oneof(
  {
    weight: 10,
    arbitrary: fc.tuple(
      name.map((picked) => `definitions/${picked}.sqlx`),
      sqlxText,
    ),
  },
  file("includes/lib.js", 'exports.column = "x";', 'exports.column = "y";', "throw 1;"),
  file(".sqlx-lineage/schemas/demo.shop.a.json", '[{"name": "x"}]', '[{"name": "y"}]', undefined),
  file("workflow_settings.yaml", SETTINGS, `${SETTINGS}datasetSuffix: dev\n`, SETTINGS.replace("demo", "other")),
);

async function outcome(engine, linter, files) {
  const snapshot = await engine.analyze(files);
  const order = snapshot.actionsInOrder.map(({ id }) => id);
  return { graph: [...graphJson(snapshot)].join(""), order, diagnostics: await linter.lint(snapshot, new Pacer()) };
}

test("after any series of edits, the graph and the diagnostics are those of a fresh start", async () => {
  const engine = createProject();
  const linter = new Linter();
  let files = ProjectFiles.of(projectTexts({ "includes/lib.js": 'exports.column = "x";' }));
  await fc.assert(
    fc.asyncProperty(fc.array(edit, { minLength: 4, maxLength: 12 }), async (edits) => {
      let incremental;
      for (const change of edits) incremental = await outcome(engine, linter, (files = files.with([change])));

      const fresh = new Project(temporaryFolder());
      const copy = ProjectFiles.of(files.all().map(({ path, text }) => [path, text]));
      expect(incremental).toEqual(await outcome(fresh, new Linter(), copy).finally(() => fresh.dispose()));
    }),
    { seed: 20301, numRuns: 30, endOnFailure: true },
  );
});

const OTHER_FORMS = [
  (sql) => sqlx("table", sql, 'bigquery: { partitionBy: "x", requirePartitionFilter: true }'),
  (sql) => sqlx("table", sql, "disabled: true"),
  (sql) => view(sql, 'dependencies: ["c"]'),
  (sql) => sqlx("incremental", sql, 'assertions: { nonNull: ["x"] }'),
  (sql) => sqlx("table", sql, 'columns: { x: { bigqueryPolicyTags: ["pii"] } }'),
  (sql) => sqlx("operations", `CREATE TABLE \${self()} AS ${sql}`, "hasOutput: true"),
  (sql) => sqlx("operations", `CREATE TABLE raw.a AS ${sql}`),
  (sql) => sqlx("operations", `ALTER TABLE shop.b ${sql.includes("*") ? "ADD COLUMN z INT64" : "SET OPTIONS ()"}`),
  (sql) => sqlx("operations", `CREATE FUNCTION shop.f(p INT64, q INT64) AS (${sql.includes("y") ? "p" : "q"})`),
];
/** These add, remove or rename an action, or change what others can see through it. */
const ROSTER_FORMS = [
  ...NAMES.map((other) => (sql) => view(sql, `name: "${other}"`)),
  ...NAMES.map((other) => (sql) => view(sql, `schema: "raw", name: "${other}"`)),
  () => 'config { type: "declaration", schema: "raw", name: "a" }',
  () => declaration(),
  () => view("SELECT ${broken("),
  () => 'config { type: "view", }}{',
  () => 'config { type: "test", dataset: "b" }\nSELECT 1 AS x',
  (sql) => sqlx("assertion", sql),
  (sql) => view(sql, 'dependencies: ["d"]'),
  (sql) => view(sql.replace("SELECT", "SELECT z,"), 'dependencies: ["a"]'),
  () => sqlx("operations", "ALTER TABLE shop.b ADD COLUMN z INT64", 'dependencies: ["b"]'),
];
const layout = fc.record({
  form: fc.oneof({ weight: 2, arbitrary: fc.constant(view) }, fc.constantFrom(...OTHER_FORMS), {
    weight: 2,
    arbitrary: fc.constantFrom(...ROSTER_FORMS),
  }),
  from: fc.oneof(table, fc.constantFrom("raw.a", "(SELECT 1 AS x, 2 AS y)")),
});

/** Makes the work pause after every step, and cancels it in the pause of that number. */
async function isCutShort(cancelAt, work) {
  const controller = new AbortController();
  let pauses = 0;
  const due = vi.spyOn(Pacer.prototype, "due", "get").mockImplementation(() => {
    if (pauses++ === cancelAt) controller.abort();
    return true;
  });
  try {
    await work(controller.signal);
    return false;
  } catch (error) {
    if (error !== controller.signal.reason) throw error;
    return true;
  } finally {
    due.mockRestore();
  }
}

test("edits to select lists, sources and configs mostly keep the basis, and give what a fresh start does, even after cancelled runs", async () => {
  const engine = createProject();
  const linter = new Linter();
  const retype = fc.tuple(
    fc.nat(NAMES.length - 1),
    selectList,
    fc.option(fc.nat(8), { freq: 2 }),
    fc.option(layout, { freq: 2 }),
  );
  const layouts = fc.array(layout, { minLength: NAMES.length, maxLength: NAMES.length });
  const prefix = fc.constantFrom("", "", "namePrefix: dev\n");
  const [bases, cutShort] = [[], []];
  await fc.assert(
    fc.asyncProperty(
      layouts,
      fc.array(retype, { minLength: 8, maxLength: 8 }),
      prefix,
      async (actions, edits, setting) => {
        const fileOf = (at, list) => [
          `definitions/${NAMES[at]}.sqlx`,
          actions[at].form(`SELECT ${list} FROM ${actions[at].from}`),
        ];
        let files = ProjectFiles.of(projectTexts({ "includes/lib.js": 'exports.column = "x";' }));
        files = files.with([["workflow_settings.yaml", SETTINGS + setting]]);
        files = files.with(NAMES.map((_, at) => fileOf(at, "*")));
        for (const [at, list, cancelAt, relaid] of edits) {
          actions[at] = relaid ?? actions[at];
          files = files.with([fileOf(at, list)]);
          if (cancelAt !== null) {
            cutShort.push(
              await isCutShort(cancelAt, async (signal) =>
                linter.lint(await engine.analyze(files, { signal }), new Pacer(signal)),
              ),
            );
            continue;
          }
          bases.push((await engine.analyze(files)).basis);
          const fresh = { analyze: async () => withoutHistory(await analyze(files)) };
          expect(await outcome(engine, linter, files)).toEqual(await outcome(fresh, new Linter(), files));
        }
      },
    ),
    { seed: 20302, numRuns: 200, endOnFailure: true },
  );
  expect(new Set(bases).size).toBeLessThan(bases.length * 0.45);
  expect(cutShort.filter(Boolean).length).toBeGreaterThan(100);
});

test.each([
  [
    "a routine that it calls",
    "SELECT * FROM shop.f()",
    "CREATE TABLE FUNCTION shop.f() AS SELECT 1 AS x",
    "CREATE TABLE FUNCTION shop.f() AS SELECT * FROM shop.z",
  ],
  [
    "a name that was a struct's",
    "SELECT z.* FROM {b}, shop.z",
    view("SELECT STRUCT([1] AS z) AS shop"),
    view("SELECT 1 AS n"),
  ],
])("an unedited action waits for a table that it comes to read through %s", async (_, sql, before, after) => {
  const engine = createProject();
  const files = ProjectFiles.of(
    projectTexts({ "a.sqlx": view(sql), "b.sqlx": before, "z.sqlx": view("SELECT 1 AS y") }),
  );
  await engine.analyze(files);
  const snapshot = await engine.analyze(files.with([["definitions/b.sqlx", after]]), { full: true });
  expect(snapshot.schemaOf("demo.shop.a")).toMatchObject({ columns: [{ name: "y" }], open: false });
  expect([...graphJson(snapshot)].join("")).toEqual([...graphJson(await withoutHistory(snapshot))].join(""));
});

const ALTERED = {
  "t.sqlx": view("SELECT 1 AS x"),
  "add.sqlx": sqlx("operations", "ALTER TABLE {t} ADD COLUMN z INT64"),
  "edited.sqlx": view("SELECT 1 AS n", 'dependencies: ["add"]'),
  "reader.sqlx": view("SELECT t.* FROM {t} t, {edited}"),
};

test.each([
  ["stops a reader of it from waiting for an ALTER", ALTERED, view("SELECT 1 AS n")],
  [
    "hides whether it declares a table",
    { "edited.sqlx": view("SELECT 1 AS x"), "reader.sqlx": view("SELECT x FROM raw.t") },
    'config { type: "view", name: t( }\nSELECT 1 AS x',
  ],
  [
    "makes it the first of two of one name",
    {
      "edited.sqlx": view("SELECT 1 AS x"),
      "t.sqlx": view("SELECT 1 AS x", 'schema: "z"'),
      "reader.sqlx": view("SELECT x FROM `demo.raw.t`"),
    },
    view("SELECT 1 AS x", 'schema: "a", name: "t"'),
  ],
])("an edit that %s reaches an action that was not compiled again", async (_, texts, edited) => {
  const [engine, linter] = [createProject(), new Linter()];
  const before = ProjectFiles.of(projectTexts(texts));
  const after = before.with(projectTexts({ "edited.sqlx": edited }));
  const found = async (files) => {
    const snapshot = await engine.analyze(files);
    const answers = async (each, checker) => [
      (await checker.lint(each, new Pacer())).get("definitions/reader.sqlx"),
      each.schemaOf("demo.shop.reader").columns.map(({ name }) => name),
      each.actionsNamed("t").map(({ id }) => id),
    ];
    const kept = await answers(snapshot, linter);
    expect(kept).toEqual(await answers(await withoutHistory(snapshot), new Linter()));
    return { basis: snapshot.basis, kept };
  };
  const [first, second] = [await found(before), await found(after)];
  expect(second.basis).toBe(first.basis);
  expect(second.kept).not.toEqual(first.kept);
});

test("an edit to a routine reaches its callers even where its definition runs into a limit", async () => {
  const engine = createProject();
  const routine = (column) => `CREATE TABLE FUNCTION shop.f() AS SELECT ${column} FROM shop.f()`;
  const files = ProjectFiles.of(projectTexts({ "a.sqlx": view("SELECT * FROM shop.f()"), "b.sqlx": routine("x") }));
  await engine.analyze(files);
  const snapshot = await engine.analyze(files.with([["definitions/b.sqlx", routine("y")]]));
  expect(snapshot.actions).toEqual((await withoutHistory(snapshot)).actions);
});

test.each(["definitions/a.sqlx", "definitions/b.js"])(
  "an edit to %s that is undone before it is analysed leaves its action with the snapshot's own file",
  async (path) => {
    const engine = createProject();
    const files = ProjectFiles.of(
      projectTexts({ "a.sqlx": view("SELECT 1 AS x"), "definitions/b.js": 'publish("b").query("SELECT 1 AS x");' }),
    );
    await engine.analyze(files);
    const undone = files.with([[path, ""]]).with([[path, files.get(path).text]]);
    const [action] = (await engine.analyze(undone)).actionsIn(path);
    expect(action.file).toBe(undone.get(path));
  },
);

async function withoutHistory({ files, compiled }) {
  return new Snapshot(await AnalysisPass.run(files, compiled, new Map(), new Pacer()), true);
}
