// What a change affects, and what it breaks.
import { describe, expect, test } from "vitest";
import { sqlx, view } from "../support/projects";
import { BASE, diff, overlay, place } from "./support";

const brokenBy = (changes) => [...new Set(changes.flatMap(({ breaks }) => breaks.map(place)))];

describe("downstream", () => {
  const READERS = {
    "star.sqlx": view("SELECT * FROM {t}"),
    "uses_a.sqlx": view("SELECT a * 2 AS twice FROM {star}"),
    "uses_b.sqlx": view("SELECT b FROM {star}"),
    "filters.sqlx": view("SELECT c FROM {t} WHERE a > 0"),
  };
  const only = async (before, edits) => {
    const { changes: found } = await diff(before, edits);
    expect(found).toHaveLength(1);
    return { ...found[0], affects: found[0].affects.map(place), breaks: found[0].breaks.map(place) };
  };

  test("a modified column reaches only what uses it", async () => {
    expect(await only(READERS, { "t.sqlx": view("SELECT 9 AS a, 2 AS b, 3 AS c") })).toMatchObject({
      breaking: false,
      affects: ["filters", "star.a", "uses_a.twice"],
    });
  });

  test("a removed column breaks what names it, also behind a star", async () => {
    expect(await only(READERS, { "t.sqlx": view("SELECT 2 AS b, 3 AS c") })).toMatchObject({
      kind: "removed",
      breaking: true,
      breaks: ["filters", "uses_a"],
    });
  });

  test.each([
    ["'none'", ["q"]],
    ["JSON '{}'", []],
    ["shop.elsewhere()", []],
  ])("a struct that becomes %s breaks the readers of its fields: %j", async (value, broken) => {
    const before = { "t.sqlx": view("SELECT STRUCT(1 AS a) AS s"), "q.sqlx": view("SELECT s.a FROM {t}") };
    const { changes } = await diff(before, { "t.sqlx": view(`SELECT ${value} AS s`) });
    expect(brokenBy(changes)).toEqual(broken);
  });

  test("so does a struct that becomes a string in a saved schema", async () => {
    const path = ".sqlx-lineage/schemas/demo.shop.raw.json";
    const before = {
      [path]: '[{"name": "s", "type": "RECORD", "fields": [{"name": "a", "type": "INT64"}]}]',
      "q.sqlx": view("SELECT s.a FROM {raw}"),
    };
    const { changes } = await diff(before, { [path]: '[{"name": "s", "type": "STRING"}]' });
    expect(brokenBy(changes)).toEqual(["q"]);
  });

  test("a saved schema that calls a written struct a string does not take its fields away", async () => {
    const script = (n) =>
      sqlx("operations", `CREATE OR REPLACE TABLE raw.made AS SELECT STRUCT(1 AS a) AS s, ${n} AS n`);
    const before = {
      ".sqlx-lineage/schemas/demo.raw.made.json": '[{"name": "s", "type": "STRING"}]',
      "make.sqlx": script(1),
      "q.sqlx": view("SELECT s.a FROM raw.made"),
    };
    expect(await only(before, { "make.sqlx": script(2) })).toMatchObject({ kind: "modified", column: "n" });
  });

  test("an edit to a notebook may affect what waits for it", async () => {
    const notebook = (code) => JSON.stringify({ cells: [{ cell_type: "code", source: [code] }] });
    const before = {
      "definitions/actions.yaml": "actions:\n- notebook:\n    filename: train.ipynb\n",
      "definitions/train.ipynb": notebook("fit(1)"),
      "q.sqlx": view("SELECT 1 AS n", 'dependencies: ["train"]'),
    };
    const change = await only(before, { "definitions/train.ipynb": notebook("fit(2)") });
    expect([change.kind, change.possiblyAffects.map(place)]).toEqual(["unknown", ["q"]]);
  });

  test("a column that is excepted from an open star breaks what names it", async () => {
    const before = {
      "stg.sqlx": view("SELECT * FROM {raw}"),
      "mid.sqlx": view("SELECT * FROM {stg}"),
      "top.sqlx": view("SELECT k FROM {mid}"),
    };
    expect(await only(before, { "stg.sqlx": view("SELECT * EXCEPT (k) FROM {raw}") })).toMatchObject({
      breaks: ["top"],
    });
  });

  test.each([
    [
      "its own config",
      { "t.sqlx": sqlx("table", "SELECT 1 AS a, 2 AS b", 'bigquery: { partitionBy: "DATE(b)" }') },
      "t",
    ],
    ["an EXCEPT list", { "q.sqlx": view("SELECT * EXCEPT (b) FROM {t}") }, "q"],
  ])("a name in %s is enough to break", async (_, before, broken) => {
    const edited = { ...BASE, ...before }["t.sqlx"].replace(", 2 AS b", "");
    expect(await only(before, { "t.sqlx": edited })).toMatchObject({ breaks: [broken] });
  });

  test("a rename that every reader follows is one change, and does not break", async () => {
    const edits = {
      "t.sqlx": view("SELECT 1 AS z, 2 AS b, 3 AS c"),
      "uses_a.sqlx": view("SELECT z * 2 AS twice FROM {star}"),
      "filters.sqlx": view("SELECT c FROM {t} WHERE z > 0"),
    };
    expect(await only(READERS, edits)).toMatchObject({ kind: "renamed", column: "a", to: "z", breaking: false });
  });

  test("the graph draws the links of a renamed column from its new name", async () => {
    const found = await overlay(
      { "q.sqlx": view("SELECT a AS x FROM {t}") },
      { "t.sqlx": view("SELECT 1 AS z, 2 AS b, 3 AS c") },
    );
    expect(found.links).toEqual([
      { from: { table: "demo.shop.t", column: "z" }, to: { table: "demo.shop.q", column: "x" } },
    ]);
  });

  test("a removed action breaks its refs and its hard-coded readers", async () => {
    const before = { "q.sqlx": view("SELECT a FROM {t}"), "h.sqlx": view("SELECT a FROM shop.t") };
    expect(await only(before, { "t.sqlx": undefined })).toMatchObject({ kind: "removed", breaks: ["h", "q"] });
  });

  test("a renamed action breaks only the readers that do not follow", async () => {
    const before = { "q.sqlx": view("SELECT a FROM {t}"), "r.sqlx": view("SELECT a FROM {t}") };
    const edits = { "t.sqlx": undefined, "u.sqlx": BASE["t.sqlx"], "q.sqlx": view("SELECT a FROM {u}") };
    expect(await only(before, edits)).toMatchObject({ kind: "renamed", to: "demo.shop.u", breaks: ["r"] });
  });

  test("a change does not travel along the mere wait for an assertion", async () => {
    const before = {
      "check.sqlx": sqlx("assertion", "SELECT 1 AS n FROM {t} WHERE a < 0"),
      "waits.sqlx": view("SELECT 1 AS n", 'dependencies: ["check"]'),
    };
    expect(await only(before, { "t.sqlx": view("SELECT 9 AS a, 2 AS b, 3 AS c") })).toMatchObject({
      affects: ["check"],
    });
  });

  test("a changed function affects its callers", async () => {
    const routine = (body) => `CREATE FUNCTION shop.f(x INT64) AS (${body})`;
    const before = { "f.sqlx": routine("x"), "q.sqlx": view("SELECT shop.f(a) AS v FROM {t}") };
    expect(await only(before, { "f.sqlx": routine("x + 1") })).toMatchObject({ kind: "modified", affects: ["q"] });
  });

  test("a removed function breaks its callers", async () => {
    const before = { "f.sqlx": "CREATE FUNCTION shop.f(x INT64) AS (x)", "q.sqlx": view("SELECT shop.f(1) AS v") };
    expect(await only(before, { "f.sqlx": undefined })).toMatchObject({ kind: "removed", breaks: ["q"] });
  });

  test("a removed action breaks the consumers that are still stated to read it", async () => {
    const stated = (more) => ({ "sqlx-lineage.yaml": `lineage: { consumers: { A: { columns: [t.a] }, B: ${more} } }` });
    const edits = { "t.sqlx": undefined, ...stated("{ inputs: [raw] }") };
    expect(await only(stated("{ inputs: [t] }"), edits)).toMatchObject({ breaks: ["consumer:A"] });
  });

  test.each([
    ["b", true],
    ["r.b", false],
  ])("an edited reader that names a lost column as %s, beside an open table, breaks: %s", async (name, breaking) => {
    const reader = (list) => view(`SELECT ${list} FROM {t} JOIN {raw} r ON r.k = a`);
    const edits = { "t.sqlx": view("SELECT 1 AS a, 3 AS c"), "q.sqlx": reader(`${name}, c`) };
    const found = await diff({ "q.sqlx": reader("b") }, edits);
    expect(found.changes.at(-1)).toMatchObject({ kind: "removed", column: "b", breaking });
  });

  test("an action whose file stops compiling is not taken for removed", async () => {
    const script = 'publish("p").query("SELECT 1 AS a")';
    const before = { "definitions/p.js": script, "q.sqlx": view("SELECT a FROM {p}") };
    const change = await only(before, { "definitions/p.js": script.slice(0, -1) });
    expect(change).toMatchObject({ kind: "unknown", breaking: false, possiblyAffects: [{ action: "demo.shop.q" }] });
  });

  test("a declaration that JavaScript moves to another dataset is renamed", async () => {
    const declared = (schema) => ({ "definitions/d.js": `declare({ schema: "${schema}", name: "d" })` });
    expect(await only(declared("one"), declared("two"))).toMatchObject({ kind: "renamed", to: "demo.two.d" });
  });

  test("a new dependency is a change that reaches nothing", async () => {
    const edits = { "t.sqlx": view("SELECT 1 AS a, 2 AS b, 3 AS c", 'dependencies: ["raw"]') };
    expect(await only(READERS, edits)).toMatchObject({ kind: "modified", affects: [] });
  });

  test.each([
    [
      [
        { name: "x", type: "STRING" },
        { name: "y", type: "INT64" },
      ],
      { kind: "modified", breaking: false },
    ],
    [[{ name: "y", type: "INT64" }], { kind: "removed", breaking: true }],
  ])("a saved schema is compared by field and type: %j", async (fields, expected) => {
    const saved = (fields) => ({
      ".sqlx-lineage/schemas/demo.shop.raw.json": JSON.stringify([{ name: "s", type: "RECORD", fields }]),
    });
    const before = {
      ...saved(["x", "y"].map((name) => ({ name, type: "INT64" }))),
      "q.sqlx": view("SELECT s.x FROM {raw}"),
    };
    expect(await only(before, saved(fields))).toMatchObject({ column: "s.x", affects: ["q.x"], ...expected });
  });

  test("a new column that a reader's open star excepts at once was never the reader's", async () => {
    const before = { "stg.sqlx": view("SELECT * FROM {raw}"), "top.sqlx": view("SELECT * FROM {stg}") };
    const edits = {
      "stg.sqlx": view("SELECT *, 1 AS n FROM {raw}"),
      "top.sqlx": view("SELECT * EXCEPT (n) FROM {stg}"),
    };
    expect(await only(before, edits)).toMatchObject({ action: "demo.shop.stg", kind: "added" });
  });

  test("a reader with dynamic SQL is possibly affected", async () => {
    const before = { "dyn.sqlx": sqlx("operations", "EXECUTE IMMEDIATE (SELECT CAST(b AS STRING) FROM {t})") };
    const change = await only(before, { "t.sqlx": view("SELECT 9 AS a, 2 AS b, 3 AS c") });
    expect([change.affects, change.possiblyAffects.map(place)]).toEqual([[], ["dyn"]]);
  });
});

describe("a changed type", () => {
  const retyped = (list) => ({ "t.sqlx": view(`SELECT ${list}, 3 AS c`) });
  const verdicts = ({ changes }) =>
    changes.flatMap(({ type, breaks, ...change }) =>
      type ? `${place(change)} ${type.before} to ${type.after}: ${breaks.map(place)}` : [],
    );

  test("is listed, and breaks only the readers that no longer check", async () => {
    const readers = {
      "star.sqlx": view("SELECT * FROM {t}"),
      "adds.sqlx": view("SELECT a + 1 AS n, b FROM {star}"),
      "copies.sqlx": view("SELECT a, b FROM {star}"),
    };
    const found = await diff(readers, retyped("'1' AS a, '2' AS b"));
    expect(verdicts(found)).toEqual(["t.a INT64 to STRING: adds", "t.b INT64 to STRING: "]);
    expect(found.changes[0].note).toContain("INT64 to STRING");
  });

  test.each([
    ["a + 2", "q"],
    ["CONCAT(a, CAST(c + 'y' AS STRING))", ""],
  ])("breaks an edited reader of %s only by its own doing", async (value, broken) => {
    const edits = { ...retyped("'1' AS a, 2 AS b"), "q.sqlx": view(`SELECT ${value} AS n, 1 AS m FROM {t}`) };
    expect(verdicts(await diff({ "q.sqlx": view("SELECT a + 1 AS n FROM {t}") }, edits)).at(-1)).toBe(
      `t.a INT64 to STRING: ${broken}`,
    );
  });

  test("breaks the config that cannot take it", async () => {
    const table = (value) => ({ "q.sqlx": sqlx("table", `SELECT ${value} AS d`, 'bigquery: { partitionBy: "d" }') });
    expect(verdicts(await diff(table("CURRENT_DATE()"), table("'today'")))).toEqual(["q.d DATE to STRING: q"]);
  });

  test("in a saved schema breaks a reader too", async () => {
    const saved = (type) => ({ ".sqlx-lineage/schemas/demo.shop.raw.json": JSON.stringify([{ name: "k", type }]) });
    const found = await diff({ ...saved("INTEGER"), "q.sqlx": view("SELECT k + 1 AS n FROM {raw}") }, saved("STRING"));
    expect(verdicts(found)).toEqual(["raw.k INT64 to STRING: q"]);
  });

  test("requires a full refresh downstream, also in a field", async () => {
    const found = await diff(
      { "inc.sqlx": sqlx("incremental", "SELECT STRUCT(a) AS s, b FROM {t}") },
      retyped("1.5 AS a, 2 AS b"),
    );
    expect(found.fullRefresh).toMatchObject([
      { need: "required", reason: expect.stringContaining("s.a (INT64 to FLOAT64)") },
    ]);
  });
});
