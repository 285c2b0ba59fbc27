import { describe, expect, it } from "vitest";
import { definitionsAt } from "../../server/src/features/definition";
import { referencesAt } from "../../server/src/features/references";
import { ProjectFiles } from "../../server/src/project/files";
import { Project } from "../../server/src/workspace/project";
import { check } from "../rules/support";
import { analyze, projectTexts, SETTINGS, sqlx, temporaryFolder, view } from "../support/projects";
import { A, PLAIN_A, rename } from "./rename/support";
import { expectPlaces } from "./support";

const fromInclude = (code) => ({
  ...PLAIN_A,
  "includes/q.js": `module.exports = { query };\n${code}`,
  "b.sqlx": view('${q.query(ref("a"))}'),
});

describe("a fault is shown in the literal that wrote it", () => {
  it.each([
    "function query(t) { return `SELECT [|amont|] FROM ${t}`; }",
    "function query(t) { return `SELECT ${`id, ${'[|amont|]'}`} FROM ${t}`; }",
    "function query(t) { return 'SELECT id, ' + /* sum */ '[|amont|] FROM ' + t; }",
    "function query(t) { let sql = 'SELECT id'; sql += ', [|amont|]'; return `${sql} FROM ${t}`; }",
    "function query(t) { return `SELECT ${['id', '[|amont|]'].map((c) => `MAX(${c}) AS m_${c}`).join(', ')} FROM ${t}`; }",
    "const COLUMNS = { id: 1, [|amont|]: 2 };\nfunction query(t) { return `SELECT ${Object.keys(COLUMNS).join()} FROM ${t}`; }",
    "function query(t) { return `\r\n  SELECT '\\u00e9\\\\n' AS e,\r\n  [|amont|] FROM ${t}\r\n`.trim(); }",
    "function query(t) { return String.raw`SELECT r'\\d' AS d, [|amont|] FROM ${t}`; }",
  ])("%s", (code) => check("unknown-column", fromInclude(code)));

  it("in when(), a js block and a call", () =>
    check("unknown-column", {
      ...PLAIN_A,
      "b.sqlx": sqlx("incremental", "SELECT id FROM {a} ${when(incremental(), `WHERE [|x|] > 0`)}"),
      "c.sqlx": view('js { const column = "[|y|]"; }\nSELECT ${column} FROM {a}'),
      "definitions/d.js": 'publish("d").query((ctx) => `SELECT [|z|] FROM ${ctx.ref("a")}`);',
    }));

  it("with the calls that led there", async () => {
    const code = "const inner = () => 'id, [|amont|]';\nfunction query(t) { return `SELECT ${inner()} FROM ${t}`; }";
    const [{ related }] = await check("unknown-column", fromInclude(code));
    const calls = related.filter(({ message }) => message.includes("call"));
    expect(calls.map(({ file }) => file)).toEqual(["includes/q.js", "definitions/b.sqlx"]);
  });

  it("or at the nearest call, where the text is made otherwise", () =>
    check(
      "unknown-column",
      fromInclude("function query(t) { return `SELECT [|${'AMONT'.toLowerCase()}|] FROM ${t}`; }"),
    ));
});

it("compiles to the same SQL with and without maps", async () => {
  const code = `function udf(a) { return a + "x" + \`\${a}\`; }
    const tag = (parts) => parts.raw.join("|");
    function query(t) { let n = 1; n += 2; return "SELECT " + n + 1 + tag\`a\${1}\\b\` + [1, null].join() + \`'''\${udf}'''\` + t; }`;
  const plain = new Project(temporaryFolder(), { sourceMaps: false });
  const sqlOf = ({ actions }) => actions.map(({ compiled }) => compiled.sql.map(({ text }) => text));
  const without = await plain.analyze(ProjectFiles.of(projectTexts(fromInclude(code))));
  plain.dispose();
  expect(sqlOf(await analyze(fromInclude(code)))).toEqual(sqlOf(without));
  expect(sqlOf(without).flat().join()).toContain('a + "x"');
});

describe("navigation", () => {
  it("goes from a column to its literal in an include", () =>
    expectPlaces(
      {
        ...fromInclude("function query(t) { return `SELECT id AS [|key|] FROM ${t}`; }"),
        "c.sqlx": view("SELECT $0key FROM {b}"),
      },
      definitionsAt,
    ));

  it("finds references from a literal", () =>
    expectPlaces(
      {
        ...fromInclude("function query(t) { return `SELECT [|$0id|] + 1 AS n FROM ${t}`; }"),
        "a.sqlx": view("SELECT 1 AS [|id|]"),
      },
      (cursor) => referencesAt(cursor, true),
    ));

  it.each([
    "js { const [|day|] = 1; }\nSELECT ${$0day} AS n",
    "js { function [|f|](x) { return x; } }\nSELECT ${$0f(1)} AS n",
    "js { const x = 1; const f = ([|x|]) => $0x; }\nSELECT 1 AS n",
    'js { const { [|name|] } = { name: "a" }; }\nSELECT id FROM ${ref($0name)}',
  ])("goes to the declaration in %s", (sql) => expectPlaces({ ...PLAIN_A, "b.sqlx": view(sql) }, definitionsAt));
});

describe("rename", () => {
  it("edits the incremental filter", async () => {
    const query = (name) => `SELECT id FROM {a} \${when(incremental(), \`WHERE ${name} > 0\`)}`;
    const { sql, left } = await rename({ ...A, "b.sqlx": sqlx("incremental", query("amount")) }, "total");
    expect([sql("b.sqlx"), left]).toEqual([query("total"), []]);
  });

  it("lists a literal that means another column in another action", async () => {
    const files = {
      ...fromInclude("function query(t) { return `SELECT amount + 1 AS n FROM ${t}`; }"),
      ...A,
      "o.sqlx": view("SELECT 1 AS amount"),
      "c.sqlx": view('${q.query(ref("o"))}'),
    };
    const { plan, left } = await rename(files, "total");
    expect([plan.edits.map(({ file }) => file), left]).toEqual([["definitions/a.sqlx"], ["generated amount"]]);
  });

  it("lists a literal that is used as more than SQL", async () => {
    const sql = 'js { const c = "amount"; }\nSELECT ${c} + 1 AS ${c.toUpperCase()}_1 FROM {a}';
    expect((await rename({ ...A, "b.sqlx": view(sql) }, "total")).left).toEqual(["generated amount"]);
  });

  const PROD = 'dataform.projectConfig.vars.env === "prod"';
  const NAMED = { "a.sqlx": view("SELECT 1 AS id", 'name: "$0a"'), "c.sqlx": view("SELECT 1 AS id") };

  it.each([
    [{ "b.sqlx": view(`SELECT id FROM \${ref(${PROD} ? "a" : "c")}`) }],
    [{ "b.sqlx": view("SELECT 1 AS id", `dependencies: ${PROD} ? ["a"] : []`) }],
    [{ "includes/t.js": `exports.source = ${PROD} ? "a" : "c";`, "b.sqlx": view("SELECT id FROM ${ref(t.source)}") }],
    [{ "definitions/b.js": 'const source = "a"; publish("b", {' }],
  ])("lists an action's name in %j", async (files) => {
    expect((await rename({ ...NAMED, ...files }, "z")).left).toEqual(["uncertain a"]);
  });

  it("leaves a tag of the same name alone", async () => {
    expect((await rename({ ...NAMED, "b.sqlx": view("SELECT 1 AS id", 'tags: ["a"]') }, "z")).left).toEqual([]);
  });

  it.each([
    [{ "a.sqlx": view("SELECT 2 AS $0amount", `assertions: ${PROD} ? { nonNull: ["amount"] } : {}`) }],
    [
      {
        "includes/f.js": `exports.where = () => (${PROD} ? "WHERE amount > 0" : "");`,
        "b.sqlx": view("SELECT id FROM {a} ${f.where()}"),
      },
    ],
    [{ "definitions/b.js": 'publish("b").query((ctx) => `SELECT amount FROM ${ctx.ref("a")}`' }],
  ])("lists a column's name in %j", async (files) => {
    expect((await rename({ ...A, ...files }, "total")).left).toEqual(["uncertain amount"]);
  });

  it.each([[A], [NAMED]])("lists a name that is hard-coded while a suffix is set", async (files) => {
    const suffixed = {
      "workflow_settings.yaml": `${SETTINGS}datasetSuffix: dev\n`,
      "b.sqlx": view("SELECT amount FROM demo.shop.a"),
    };
    expect((await rename({ ...files, ...suffixed }, "z")).left).toEqual(["uncertain demo.shop.a"]);
  });
});
