import { describe, expect, test } from "vitest";
import { findCycles } from "../../server/src/graph/cycles";
import { SETTINGS } from "../support/projects";
import { adviceOf, check, errorCodes, fixOf, lint, operation, table } from "./support";

const orders = { "orders.sqlx": table("SELECT 1 AS id") };

describe("hardcoded-table", () => {
  const RULE = "hardcoded-table";

  test.each([
    ["SELECT id FROM [|`demo.shop.orders`|]", 'SELECT id FROM ${ref("orders")}'],
    ["SELECT orders.id FROM [|shop.orders|] WHERE TRUE", 'SELECT orders.id FROM ${ref("orders")} AS orders WHERE TRUE'],
    ["SELECT orders.id FROM [|`demo`.shop.orders|] orders", 'SELECT orders.id FROM ${ref("orders")} orders'],
    [
      "SELECT id FROM [|shop.orders|] UNION ALL SELECT id FROM [|shop.orders|]",
      'SELECT id FROM ${ref("orders")} UNION ALL SELECT id FROM ${ref("orders")}',
    ],
    ['SELECT id FROM [|${resolve("orders")}|]', 'SELECT id FROM ${ref("orders")}'],
  ])("mends %s", async (before, after) => {
    expect((await fixOf(RULE, { ...orders, "a.sqlx": table(before) })).textOf("a.sqlx")).toBe(table(after));
  });

  test("reports an incremental table once, and not its own name", () =>
    check(RULE, {
      ...orders,
      "a.sqlx":
        'config { type: "incremental" }\nSELECT id FROM [|shop.orders|] WHERE id NOT IN (SELECT id FROM shop.a)',
    }));

  test("leaves what a called routine reads to the routine's action", async () => {
    const body = 'SELECT id FROM ${ref("orders")} JOIN raw.sales USING (id)';
    const { all } = await lint({
      ...orders,
      "f.sqlx": operation(`CREATE TABLE FUNCTION \${self()}() AS ${body}`, "hasOutput: true"),
      "a.sqlx": table('SELECT id FROM ${ref("f")}()'),
    });
    expect(all.filter(({ file }) => file.endsWith("a.sqlx"))).toEqual([]);
  });

  test("is silent with a dependency", () =>
    check(RULE, { ...orders, "a.sqlx": table("SELECT id FROM shop.orders", 'dependencies: ["orders"]') }));

  test("adds the dataset where the name is shared", async () => {
    const files = { ...orders, "b.sqlx": table("SELECT 1 AS id", 'name: "orders", schema: "old"') };
    const fix = await fixOf(RULE, { ...files, "a.sqlx": table("SELECT id FROM [|old.orders|]") });
    expect(fix.textOf("a.sqlx")).toContain('${ref("old", "orders")}');
  });

  test("never closes a cycle, not even with another fix", async () => {
    const files = { "a.sqlx": table("SELECT id FROM [|shop.b|]"), "b.sqlx": table("SELECT id FROM [|shop.a|]") };
    expect(await adviceOf(RULE, files)).toContain("cycle");
  });

  test("nor through the assertions that a ref would bring in", () =>
    adviceOf(RULE, {
      ...orders,
      "a.sqlx": table("SELECT id FROM [|shop.orders|]", "dependOnDependencyAssertions: true"),
      "same.sqlx": 'config { type: "assertion" }\nSELECT id FROM ${ref("a")} JOIN ${ref("orders")} USING (id)',
    }));

  test("adds no ref that a unit test has no input for", async () => {
    const unitTest = { "t.sqlx": 'config { type: "test", dataset: "a" }\nSELECT 1 AS id' };
    const files = { ...orders, ...unitTest, "a.sqlx": table("SELECT id FROM [|shop.orders|]") };
    expect(await adviceOf(RULE, files)).toContain("unit test");
  });

  test("leaves a name that also qualifies a column", () =>
    adviceOf(RULE, { ...orders, "a.sqlx": table("SELECT `shop.orders`.id FROM [|`shop.orders`|]") }));

  test("under a suffix the fix changes what is read, and says so", async () => {
    const files = { ...orders, "workflow_settings.yaml": `${SETTINGS}datasetSuffix: dev` };
    const fix = await fixOf(RULE, { ...files, "a.sqlx": table("SELECT id FROM [|shop.orders|]") });
    expect(fix).toMatchObject({ safe: false, title: expect.stringContaining("demo.shop_dev.orders") });
    await check("undeclared-source", { ...files, "a.sqlx": table("SELECT id FROM shop.orders") });
  });

  test("points into JavaScript, but does not edit it", () =>
    adviceOf(RULE, { ...orders, "definitions/a.js": 'publish("a").query(`SELECT id FROM [|\\`shop.orders\\`|]`);' }));
});

describe("undeclared-source", () => {
  const RULE = "undeclared-source";

  test("declares the table and refers to it", async () => {
    const fix = await fixOf(RULE, { "a.sqlx": table("SELECT id FROM [|`ga-1.web.events_*`|]") });
    expect(fix.textOf("a.sqlx")).toBe(table('SELECT id FROM ${ref("events_*")}'));
    expect(fix.textOf("definitions/sources/web/events__.sqlx")).toBe(
      'config {\n  type: "declaration",\n  database: "ga-1",\n  schema: "web",\n  name: "events_*"\n}\n',
    );
  });

  test("adds the dataset when the name is, or may become, shared", async () => {
    const [first] = await check(RULE, { "a.sqlx": table("SELECT 1 AS x FROM [|web.users|] AS a, [|app.users|] AS b") });
    expect(first.fixes[0].textOf("a.sqlx")).toContain('${ref("web", "users")} AS a');
  });

  test("does not make another ref ambiguous", async () => {
    const files = {
      "orders.sqlx": table("SELECT id FROM [|raw.orders|]"),
      "a.sqlx": table('SELECT id FROM ${ref("orders")}'),
    };
    expect(await adviceOf(RULE, files)).toContain("definitions/a.sqlx");
  });

  test("points at the operation that writes the table", async () => {
    const files = {
      "op.sqlx": operation("CREATE TABLE raw.t (id INT64)"),
      "a.sqlx": table("SELECT id FROM [|raw.t|]"),
    };
    expect(await adviceOf(RULE, files)).toContain("hasOutput");
  });

  test("passes over metadata, CTEs and failed refs", () =>
    check(RULE, {
      "a.sqlx": table('WITH c AS (SELECT 1 AS x) SELECT c.x FROM c, shop.INFORMATION_SCHEMA.TABLES, ${ref("gone")}'),
    }));
});

describe("dependency-not-read", () => {
  const RULE = "dependency-not-read";
  const assertion = { "ok.sqlx": 'config { type: "assertion" }\nSELECT 1 AS x LIMIT 0' };

  test.each([
    ['dependencies: ["[|orders|]"]', ""],
    ['dependencies: ["[|orders|]", "ok"]', 'dependencies: ["ok"]'],
    ['dependencies: ["ok", { name: "[|orders|]" }]', 'dependencies: ["ok"]'],
    ['dependencies: [\n  "[|orders|]",\n  "ok", // first\n]', 'dependencies: [\n  "ok", // first\n]'],
  ])("removes it from %j", async (before, after) => {
    const fix = await fixOf(RULE, { ...orders, ...assertion, "a.sqlx": table("SELECT 1 AS x", before) });
    expect([fix.textOf("a.sqlx"), fix.safe]).toEqual([table("SELECT 1 AS x", after), false]);
  });

  test("removes it from actions.yaml", async () => {
    const list = (items) => `actions:\n- table:\n    filename: a.sql\n    dependencyTargets:\n${items}    - name: ok\n`;
    const files = { ...orders, ...assertion, "definitions/a.sql": "SELECT 1 AS x" };
    const fix = await fixOf(RULE, {
      ...files,
      "definitions/actions.yaml": list("    - name: [|orders|]\n      dataset: shop\n"),
    });
    expect(fix.textOf("definitions/actions.yaml")).toBe(list(""));
  });

  test("finds a ref in a # comment", () =>
    adviceOf(RULE, { ...orders, "a.sqlx": table('SELECT 1 AS x # ${ref("[|orders|]")}') }));

  test("counts what the body of a procedure reads", () =>
    check(RULE, {
      ...orders,
      "p.sqlx": operation('CREATE PROCEDURE ${self()}() BEGIN SELECT id FROM ${ref("orders")}; END', "hasOutput: true"),
    }));

  test("counts routines, wildcards and the tables of an operation as read", () =>
    check(RULE, {
      "f.sqlx": operation("CREATE FUNCTION ${self()}() AS (1)", "hasOutput: true"),
      "op.sqlx": operation("CREATE TABLE raw.t (id INT64)"),
      "day_1.sqlx": table("SELECT 1 AS n"),
      "a.sqlx": table('SELECT ${ref("f")}() AS x FROM raw.t, `shop.day_*`', 'dependencies: ["op", "day_1"]'),
    }));
});

describe("unknown-ref", () => {
  const RULE = "unknown-ref";

  test.each([
    'ref("[|oders|]")',
    "ref('shop', '[|ordres|]')",
    'ref("shp", "[|orders|]")',
    'ref({ schema: "shop", name: `[|Orders|]` })',
    'ref(["demo", "shop", "[|order|]"])',
    'resolve("[|oders|]")',
    'when(true, `${ctx.ref("[|oders|]")}`)',
  ])("respells %s", async (call) => {
    const fix = await fixOf(RULE, { ...orders, "a.sqlx": table(`SELECT id FROM \${${call}}`) });
    expect(fix.safe).toBe(false);
  });

  test.each([
    ["a dependency", { "a.sqlx": table("SELECT 1 AS x", 'dependencies: ["[|gone|]"]') }],
    ["a js block", { "a.sqlx": table('js { const t = ref("[|gone|]"); }\nSELECT x FROM ${t}') }],
    ["a computed name", { "a.sqlx": table('SELECT x FROM ${[|ref("go" + "ne")|]}') }],
    [
      "a name given to an include",
      {
        "includes/h.js": "module.exports = { from: (c, n) => c.ref(n) };",
        "a.sqlx": table('SELECT x FROM ${h.from(ctx, "[|gone|]")}'),
      },
    ],
    [
      "a loop",
      {
        "definitions/a.js":
          'for (const n of ["a", "b"]) publish(n).query((ctx) => `SELECT x FROM ${ctx.ref("[|gone|]")}`);',
      },
    ],
  ])("is placed in %s", async (_, files) => {
    expect(await adviceOf(RULE, files)).toContain('"gone"');
  });

  test("does not offer a name that makes a cycle", () =>
    adviceOf(RULE, { "orders.sqlx": table('SELECT id FROM ${ref("[|oders|]")}') }));

  test("is silent while a file that may define the action fails", async () => {
    const files = {
      "definitions/a.js": 'require("absent-package");',
      "b.sqlx": table('SELECT x FROM ${ref("theirs")}'),
    };
    expect(await errorCodes(files)).toEqual(["compile-error"]);
  });

  const reader = { "b.sqlx": table('SELECT x FROM ${ref("theirs")}'), "includes/kit.js": "exports.x = 1;" };

  test.each([
    ["a.sqlx", 'config { type: "table"\nSELECT id, name, 1 AS x'],
    ["a.sqlx", 'config { type: "tabel", name: "mine", columns: { name: { description: "d" } } }'],
    ["a.sqlx", 'config { type: "view", schema: absent.sales }'],
    ["definitions/a.js", 'throw Error("no");\npublish("mine").query("SELECT 1 AS x");\ndeclare({ name: "raw" });'],
    ["definitions/actions.yaml", "actions: [{ view: { filename: mine.sql }"],
  ])("is not hidden by %s with %j", async (path, text) => {
    expect((await errorCodes({ ...reader, [path]: text })).sort()).toEqual(["compile-error", "unknown-ref"]);
  });

  test.each([
    ["a.sqlx", 'config { type: "view", name: absent.name }'],
    ["a.sqlx", 'config { type: "view", name: "the" + absent }'],
    ["a.sqlx", 'config { type: "view", ...absent }'],
    ["a.sqlx", 'config { type: absent }\njs { publish("the" + "irs"); }'],
    ["definitions/a.js", 'pubish("theirs");'],
    ["definitions/a.js", 'absent(); publish("the" + "irs");'],
    ["definitions/a.js", "absent.forEach((name) => declare({ name }));"],
    ["definitions/a.js", "absent.forEach(declare);"],
    ["definitions/a.js", "kit.defineAll();"],
    ["definitions/actions.yaml", "actions: [{ view: { filename: theirs.sql }"],
  ])("is silent beside %s with %j", async (path, text) => {
    expect(await errorCodes({ ...reader, [path]: text })).toEqual(["compile-error"]);
  });
});

describe("ambiguous-ref", () => {
  const sources = {
    "definitions/s.js": 'declare({ schema: "web", name: "users" }); declare({ schema: "app", name: "users" });',
  };

  test("offers each match", async () => {
    const [{ fixes, related }] = await check("ambiguous-ref", {
      ...sources,
      "a.sqlx": table('SELECT id FROM ${ref("[|users|]")}'),
    });
    expect(fixes.map((fix) => /ref\(.*\)/.exec(fix.textOf("a.sqlx"))[0])).toEqual([
      'ref("app", "users")',
      'ref("web", "users")',
    ]);
    expect(related).toHaveLength(2);
  });

  test("qualifies a dependency", async () => {
    const [{ fixes }] = await check("ambiguous-ref", {
      ...sources,
      "a.sqlx": table("SELECT 1 AS x", 'dependencies: ["[|users|]"]'),
    });
    expect(fixes[0].textOf("a.sqlx")).toContain('[{ dataset: "app", name: "users" }]');
  });

  test("leaves a duplicate name to the compile error", () =>
    check("ambiguous-ref", {
      ...orders,
      "b.sqlx": table("SELECT 1 AS id", 'name: "orders"'),
      "a.sqlx": table('SELECT id FROM ${ref("orders")}'),
    }));
});

describe("dependency-cycle", () => {
  test("is at each ref of the cycle, and not in its readers", async () => {
    const found = await check("dependency-cycle", {
      "a.sqlx": table('SELECT x FROM ${ref("[|b|]")}'),
      "b.sqlx": table("SELECT 1 AS x", 'dependencies: ["[|c|]"]'),
      "c.sqlx": table('SELECT x FROM ${ref("[|a|]")}'),
      "d.sqlx": table('SELECT x FROM ${ref("a")}'),
    });
    expect(found.find(({ file }) => file.endsWith("a.sqlx")).message).toContain("a → b → c → a");
  });

  test("an incremental table should use self()", async () => {
    const text = (call) =>
      `config { type: "incremental" }\nSELECT 1 AS x \${when(incremental(), \`FROM \${${call}}\`)}`;
    expect((await fixOf("dependency-cycle", { "a.sqlx": text('ref("[|a|]")') })).textOf("a.sqlx")).toBe(text("self()"));
  });

  test("a ring of 100,000 is found without recursion", () => {
    const groups = findCycles(["0"], (node) =>
      [String((Number(node) + 1) % 100_000), "leaf"].filter(() => node !== "leaf"),
    );
    expect([groups.size, groups.has("leaf")]).toEqual([100_000, false]);
  });
});
