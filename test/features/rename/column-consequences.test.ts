import { describe, expect, it } from "vitest";
import { sqlx, view } from "../../support/projects";
import { A, RAW, refusal, rename } from "./support";

describe("config", () => {
  const config = (name) =>
    `uniqueKey: ["${name}"], columns: { ${name}: "The amount." }, ` +
    `bigquery: { partitionBy: "RANGE_BUCKET(${name}, GENERATE_ARRAY(0, 9))", clusterBy: ["id", "${name}"], updatePartitionFilter: "${name} > 0" }, ` +
    `assertions: { uniqueKey: ["${name}"], nonNull: ["${name}"], rowConditions: ["${name} > 0 OR 'amount' = ''"] }`;

  it("edits every key downstream, and warns of the full refresh", async () => {
    const { text, left, warnings } = await rename(
      { ...A, "b.sqlx": sqlx("incremental", "SELECT * FROM {a}", config("amount")) },
      "total",
    );
    expect(text("b.sqlx")).toBe(sqlx("incremental", "SELECT * FROM {a}", config("total")));
    expect(left).toEqual([]);
    expect(warnings).toEqual(["demo.shop.b is incremental and needs a full refresh after the rename."]);
  });

  it("starts from a key", async () => {
    const { text } = await rename({ "a.sqlx": view("SELECT 1 AS amount", 'columns: { "$0amount": "a" }') }, "total");
    expect(text("a.sqlx")).toBe(view("SELECT 1 AS total", 'columns: { "total": "a" }'));
  });

  it("lists keys that JavaScript fills", async () => {
    const { left } = await rename(
      {
        ...A,
        "includes/docs.js": 'module.exports = { columns: { amount: "a" }, keys: ["amount"] };',
        "b.sqlx": view("SELECT * FROM {a}", "columns: docs.columns, assertions: { nonNull: docs.keys }"),
      },
      "total",
    );
    expect(left).toEqual(["generated docs.columns", "generated { nonNull: docs.keys }", "uncertain amount"]);
  });

  it("edits actions.yaml and a .sql file", async () => {
    const list = (name) => `actions:\n  - table:\n      filename: b.sql\n      clusterBy: [${name}]\n`;
    const { text } = await rename(
      { ...A, "definitions/actions.yaml": list("amount"), "definitions/b.sql": "SELECT amount FROM shop.a" },
      "total",
    );
    expect([text("definitions/actions.yaml"), text("definitions/b.sql")]).toEqual([
      list("total"),
      "SELECT total FROM shop.a",
    ]);
  });
});

describe("incremental tables", () => {
  it("edits both runs once, and what reads self()", async () => {
    const query = (item, name) =>
      `SELECT ${item} FROM {raw} \${when(incremental(), "WHERE TRUE")}\npost_operations { DELETE \${self()} WHERE ${name} < 0 }`;
    const { sql } = await rename({ ...RAW, "b.sqlx": sqlx("incremental", query("$0amount", "amount")) }, "total");
    expect(sql("b.sqlx")).toBe(query("amount AS total", "total"));
  });

  it("refuses when one text means a renamed column in one run only", async () => {
    const query = 'SELECT amount + 1 AS n FROM ${when(incremental(), ref("a"), ref("o"))}';
    const files = { ...A, "o.sqlx": view("SELECT 1 AS amount"), "b.sqlx": sqlx("incremental", query) };
    expect(await refusal(files, "total")).toContain("definitions/b.sqlx:2");
  });
});

describe("what is left", () => {
  it.each([
    [
      'SELECT ${"am" + "ount"} + amount AS n FROM {a}',
      ['generated "am" + "ount"'],
      'SELECT ${"am" + "ount"} + total AS n FROM {a}',
    ],
    ['SELECT id FROM {a} ${when(false, "WHERE amount > 0")}', ["uncertain amount"], undefined],
    ["SELECT id FROM {a} WHERE ${missing()} AND amount > 0", ["uncertain amount"], undefined],
  ])("lists it in %s", async (query, expected, after) => {
    const { sql, left } = await rename({ ...A, "b.sqlx": view(query) }, "total");
    expect(left).toEqual(expected);
    expect(sql("b.sqlx")).toBe(after ?? query);
  });

  it("edits SQL in JavaScript files, and lists that in strings", async () => {
    const { plan } = await rename(
      {
        ...A,
        "definitions/b.js": 'publish("b").query((ctx) => `SELECT amount FROM ${ctx.ref("a")}`);',
        "op.sqlx": sqlx("operations", "EXECUTE IMMEDIATE 'SELECT amount ' || 'FROM demo.shop.a'"),
      },
      "total",
    );
    expect(plan.edits.map(({ file }) => file)).toEqual(["definitions/a.sqlx", "definitions/b.js"]);
    expect(plan.notices.map(({ kind, file }) => `${kind} ${file}`)).toEqual(["uncertain definitions/op.sqlx"]);
  });

  it("refuses a name that JavaScript gives", async () => {
    const files = {
      "a.sqlx": view('SELECT 1 AS ${"AMOUNT".toLowerCase()}'),
      "b.sqlx": view("SELECT $0amount + 1 AS n FROM {a}"),
    };
    expect(await refusal(files, "total")).toContain("gets its name from JavaScript at definitions/a.sqlx:2");
  });

  it("warns where UNPIVOT makes a value of the name", async () => {
    const unpivot = (list) =>
      rename({ ...A, "b.sqlx": view(`SELECT * FROM {a} UNPIVOT (v FOR k IN (${list}))`) }, "total");
    expect((await unpivot("id, amount")).warnings).toEqual([expect.stringContaining("UNPIVOT")]);
    expect((await unpivot("id AS 'i', amount AS 'a'")).warnings).toEqual([]);
  });

  it("warns where a whole row becomes JSON", async () => {
    const json = (value) =>
      rename({ ...A, "b.sqlx": view(`SELECT TO_JSON_STRING(${value}) AS j FROM {a} t`) }, "total");
    expect((await json("t")).warnings).toEqual([expect.stringContaining("its JSON will say total")]);
    expect((await json("amount")).warnings).toEqual([]);
  });

  it("says what to do about a whole row", async () => {
    expect(await refusal({ "a.sqlx": view("SELECT $0t FROM (SELECT 1 AS id) t") }, "row")).toContain("add AS");
  });

  it("warns where a model may know the name", async () => {
    const model = sqlx(
      "operations",
      "CREATE MODEL shop.m OPTIONS (input_label_cols = ['amount']) AS SELECT * FROM {a}",
    );
    expect((await rename({ ...A, "m.sqlx": model }, "total")).warnings).toEqual([expect.stringContaining("A model")]);
  });

  it("warns where a script keeps the table that exists", async () => {
    const script = sqlx("operations", "CREATE TABLE IF NOT EXISTS ${self()} ($0amount INT64)", "hasOutput: true");
    expect((await rename({ "op.sqlx": script }, "total")).warnings).toEqual([
      expect.stringContaining("keeps amount until it is altered"),
    ]);
  });

  it("edits the aliases of a unit test's rows", async () => {
    const test = (name) =>
      sqlx("test", `input "a" { SELECT 1 AS id, 2 AS ${name} }\nSELECT 2 AS ${name}`, 'dataset: "b"');
    const { text, left } = await rename(
      { ...A, "b.sqlx": view("SELECT amount FROM {a}"), "t.sqlx": test("amount") },
      "total",
    );
    expect(text("t.sqlx")).toBe(test("total"));
    expect(left).toEqual([]);
  });

  it("edits stated lineage, whose edges carry no name, and warns of outside readers", async () => {
    const stated = (name) =>
      `lineage:\n  consumers:\n    Board: { columns: [a.${name}, a.id] }\n` +
      `  actions:\n    op: { columns: { amount: [{ column: shop.a.${name}, subtype: IDENTITY }] } }\n`;
    const { text, sql, warnings } = await rename(
      {
        ...A,
        "sqlx-lineage.yaml": stated("amount"),
        "op.sqlx": sqlx("operations", "CALL shop.fill()", "hasOutput: true"),
        "c.sqlx": view("SELECT amount FROM {op}"),
      },
      "total",
    );
    expect(text("sqlx-lineage.yaml")).toBe(stated("total"));
    expect(sql("c.sqlx")).toBe("SELECT amount FROM {op}");
    expect(warnings).toEqual([expect.stringContaining("Board")]);
  });

  it("does not pass over a routine that reads the column", async () => {
    const { sql } = await rename(
      {
        ...A,
        "f.sqlx": sqlx(
          "operations",
          "CREATE OR REPLACE TABLE FUNCTION ${self()}() AS SELECT amount + 1 AS n FROM {a}",
          "hasOutput: true",
        ),
        "b.sqlx": view("SELECT n FROM {f}()"),
      },
      "total",
    );
    expect(sql("f.sqlx")).toContain("total + 1");
  });
});
