import { describe, it } from "vitest";
import { definitionsAt } from "../../server/src/features/definition";
import { declaration, sqlx, view } from "../support/projects";
import { expectPlaces, SCHEMA_FILE } from "./support";

const check = (files) => expectPlaces(files, definitionsAt);
const marked = (text) => text.replace("config", "[|config|]");

describe("the definition of an action", () => {
  it.each([
    '${ref("u$0p")}',
    "${r$0ef('up')}",
    '${ref("shop", "up$0")}',
    '${ref("demo", "sh$0op", "up")}',
    '${ref(["shop", "$0up"])}',
    '${ref({ schema: "shop", name: "u$0p" })}',
    '${ctx.resolve("u$0p")}',
    "${ref(`u$0p`)}",
    '${ref("u" + $0"p")}',
    '${when(false, () => ref("u$0p"), "x")}',
    "`demo.shop.u$0p`",
    "sh$0op.up",
  ])("is found from %s", (from) =>
    check({ "up.sqlx": marked(view("SELECT 1 AS a")), "down.sqlx": view(`SELECT a FROM ${from}`) }),
  );

  it.each(['["u$0p"]', '"u$0p"', '[{ schema: "shop", name: "u$0p" }]'])("is found from the dependencies %s", (list) =>
    check({ "up.sqlx": marked(view("SELECT 1 AS a")), "down.sqlx": view("SELECT 1 AS b", `dependencies: ${list}`) }),
  );

  it("is its name in JavaScript", () =>
    check({
      "definitions/all.js":
        'declare({ name: "other" });\ndeclare({ name: "[|raw|]" });\npublish("a").query((ctx) => `SELECT x FROM ${ctx.ref("r$0aw")}`);',
    }));

  it("is found from actions.yaml", () =>
    check({
      "up.sqlx": marked(view("SELECT 1 AS a")),
      "definitions/down.sql": "SELECT 1 AS b",
      "definitions/actions.yaml":
        "actions:\n- view:\n    filename: down.sql\n    dependencyTargets:\n    - name: u$0p\n",
    }));

  it("is every action that an ambiguous name matches, and only the one that a dataset picks", async () => {
    const [a, b] = ["a", "b"].map((schema) => view("SELECT 1 AS x", `name: "up", schema: "${schema}"`));
    await check({ "a.sqlx": marked(a), "b.sqlx": marked(b), "c.sqlx": view('SELECT x FROM ${ref("u$0p")}') });
    await check({ "a.sqlx": a, "b.sqlx": marked(b), "c.sqlx": view('SELECT x FROM ${ref("b", "u$0p")}') });
  });

  it("is found from a file that does not compile", () =>
    check({ "up.sqlx": marked(view("SELECT 1 AS a")), "down.sqlx": view('SELECT ${oops} FROM ${ref("u$0p")}') }));

  it("is found from the input of a unit test", () =>
    check({
      "up.sqlx": marked(view("SELECT 1 AS a")),
      "down.sqlx": view("SELECT a FROM {up}"),
      "t.sqlx": sqlx("test", 'input "u$0p" { SELECT 1 AS a }\nSELECT 1 AS a', 'dataset: "down"'),
    }));

  it("is nowhere for an unknown name", () => check({ "down.sqlx": view('SELECT 1 FROM ${ref("no$0ne")}') }));

  it("is the statement that creates a table without an action", () =>
    check({
      "make.sqlx": sqlx("operations", "CREATE TABLE [|shop.made|] AS SELECT 1 AS a"),
      "down.sqlx": view("SELECT a FROM shop.ma$0de"),
    }));
});

describe("the definition of a column", () => {
  it("is the alias upstream, through CTEs and stars", () =>
    check({
      "first.sqlx": view("WITH c AS (SELECT 1 + 1 AS [|total|]) SELECT * FROM c"),
      "second.sqlx": view("SELECT * FROM {first}"),
      "third.sqlx": view(
        "WITH a AS (SELECT * FROM {second}), b AS (SELECT total FROM a) SELECT tot$0al + 1 AS n FROM b",
      ),
    }));

  it("stops at an upstream select item that names it", () =>
    check({
      "first.sqlx": view("SELECT 1 AS id"),
      "second.sqlx": view("SELECT f.[|id|] FROM {first} f"),
      "third.sqlx": view("SELECT i$0d FROM {second}"),
    }));

  it("is an alias in a CTE", () => check({ "a.sqlx": view("WITH c AS (SELECT 1 AS [|n|]) SELECT c.$0n FROM c") }));

  it("is on both sides of USING", () =>
    check({
      "a.sqlx": view("SELECT 1 AS [|id|]"),
      "b.sqlx": view("SELECT 2 AS [|id|]"),
      "c.sqlx": view("SELECT 1 AS n FROM {a} JOIN {b} USING (i$0d)"),
    }));

  it("is the field of a struct that was passed on whole", () =>
    check({
      "a.sqlx": view("SELECT STRUCT('x' AS [|city|]) AS address"),
      "b.sqlx": view("SELECT * FROM {a}"),
      "c.sqlx": view("SELECT address.ci$0ty FROM {b}"),
    }));

  it("is its entry in a schema file", () =>
    check({
      [SCHEMA_FILE]: '[{"name":"city"},{"name":"address","type":"RECORD","fields":[{"name":"[|city|]"}]}]',
      "raw.sqlx": declaration(),
      "a.sqlx": view("SELECT * FROM {raw}"),
      "b.sqlx": view("SELECT address.ci$0ty FROM {a}"),
    }));

  it("is the declaration, or the key that describes it there", async () => {
    const readers = { "a.sqlx": view("SELECT * FROM {raw}"), "b.sqlx": view("SELECT i$0d FROM {a}") };
    await check({ "raw.sqlx": marked(declaration()), ...readers });
    await check({ "raw.sqlx": declaration('columns: { [|id|]: "The key." }'), ...readers });
  });

  it("is the last star before a table of which the project holds nothing", () =>
    check({ "a.sqlx": view("SELECT [|*|] FROM other.data.t"), "b.sqlx": view("SELECT i$0d FROM {a}") }));

  it.each(['columns: { to$0tal: "x" }', 'assertions: { rowConditions: ["to$0tal > 0"] }'])(
    "is found from %s",
    (config) => check({ "a.sqlx": view("SELECT 1 AS [|total|]", config) }),
  );

  it("is in the literal that generated it", () =>
    check({ "a.sqlx": view('SELECT ${"1 AS [|n|]"}'), "b.sqlx": view("SELECT $0n FROM {a}") }));

  it("is found from a JavaScript string that becomes SQL", async () => {
    const up = { "up.sqlx": view("SELECT 1 AS [|day|]") };
    await check({
      ...up,
      "b.sqlx": sqlx("incremental", "SELECT 1 AS n FROM {up} ${when(incremental(), `WHERE d$0ay > 1`)}"),
    });
    await check({ ...up, "definitions/b.js": 'publish("b").query((ctx) => `SELECT d$0ay FROM ${ctx.ref("up")}`);' });
  });

  it("tells apart two columns of one name in such a string", () =>
    check({
      "a.sqlx": view("SELECT 1 AS [|id|]"),
      "b.sqlx": view("SELECT 2 AS id"),
      "c.sqlx": view('SELECT 1 AS n FROM {a} a JOIN {b} b ON ${"a.i$0d = b.id"}'),
    }));

  it("keeps its place with CRLF and wide characters", () =>
    check({
      "a.sqlx": view("-- 😀\r\nSELECT\r\n  1 AS [|`größe`|]"),
      "b.sqlx": view("-- 😀\r\nSELECT\r\n  `grö$0ße` FROM {a}"),
    }));

  it("ends in a cycle of stars", () =>
    check({ "a.sqlx": view("SELECT * FROM {b}"), "b.sqlx": view("SELECT [|*|] FROM {a} WHERE $0x") }));

  it("stays in the project when lineage from outside fills the source", () =>
    check({
      "sqlx-lineage.yaml":
        "lineage: { jobs: { load: { inputs: [x.y.z], outputs: [raw], columns: { id: [{ column: x.y.z.id, subtype: IDENTITY }] } } } }",
      "raw.sqlx": marked(declaration()),
      "a.sqlx": view("SELECT i$0d FROM {raw}"),
    }));
});

it("finds a CTE", () => check({ "a.sqlx": view("WITH [|c|] AS (SELECT 1 AS n) SELECT n FROM $0c") }));

describe("the definition of an include", () => {
  it.each([
    "function [|net|]() { return 1; }\nmodule.exports = { net };",
    "const [|inner|] = () => 1;\nmodule.exports = Object.freeze({ net: inner });",
    "module.exports = { [|net|]() { return 1; } };",
    "exports.[|net|] = () => 1;",
    "const all = { [|net|]: () => 1 };\nmodule.exports = { ...all };",
    "[||]for (const name of ['net']) exports[name] = () => 1;",
  ])("is found in %s", (module) =>
    check({ "includes/money.js": module, "a.sqlx": view("SELECT ${money.n$0et()} AS n") }),
  );

  it.each([
    'js { const { net: n } = require("includes/lib/money"); }\nSELECT ${$0n()} AS n',
    'js { const m = require("../includes/lib/money.js"); }\nSELECT ${m.ne$0t()} AS n',
    'SELECT ${require("includes/lib/money").ne$0t()} AS n',
    "SELECT ${index.money.ne$0t()} AS n",
  ])("is found through require in %s", (sql) =>
    check({
      "includes/lib/money.js": "exports.[|net|] = () => 1;",
      "includes/index.js": 'const money = require("./lib/money");\nmodule.exports = { money };',
      "a.sqlx": view(sql),
    }),
  );

  it.each(["SELECT ${mo$0ney.rate} AS n", 'js { require("includes/mo$0ney"); }\nSELECT 1 AS n'])(
    "is the module for %s",
    (sql) => check({ "includes/money.js": "[||]exports.rate = 1;", "a.sqlx": view(sql) }),
  );

  it("is found from a config", () =>
    check({ "includes/docs.js": 'exports.[|a|] = "x";', "a.sqlx": view("SELECT 1 AS n", "description: docs.$0a") }));

  it("is hidden by a local of the same name", () =>
    check({
      "includes/money.js": "exports.rate = 1;",
      "a.sqlx": view("js { const money = { rate: 2 }; }\nSELECT ${money.ra$0te} AS n"),
    }));
});
