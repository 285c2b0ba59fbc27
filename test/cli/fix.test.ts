import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { runCli } from "../support/cli";
import { compileWithDataform } from "../support/dataform-cli";
import { contentsOf, SETTINGS, sqlx, writeProject } from "../support/projects";

const read = (root, path) => readFileSync(join(root, path), "utf8");
const table = (sql, config) => sqlx("table", sql, config);
const operation = (sql, config) => sqlx("operations", sql, config);
const WARNING = { "orders.sqlx": table("SELECT 1 AS id"), "a.sqlx": table("SELECT id\nFROM shop.orders") };

async function fixed(files) {
  const root = writeProject(files);
  await runCli(["lint", root, "--fix"]);
  return root;
}

async function expectUntouched(files) {
  const root = writeProject(files);
  const before = contentsOf(root);
  expect((await runCli(["lint", root, "--fix"])).stderr).toContain("Applied 0 fixes");
  expect(contentsOf(root)).toEqual(before);
}

test("--fix goes on until nothing is left, and keeps a byte order mark and CRLF", async () => {
  const root = writeProject({
    "load.sqlx": operation("CREATE TABLE shop.rates AS SELECT usd FROM raw.fx"),
    "a.sqlx": '\uFEFFconfig { type: "table" }\r\nSELECT usd\r\nFROM shop.rates JOIN raw.fx USING (usd)\r\n',
  });
  const first = await runCli(["lint", root, "--fix", "--format", "json"]);
  expect(JSON.parse(first.stdout).diagnostics.map(({ rule }) => rule)).toEqual(["lineage-not-enabled"]);
  expect(read(root, "definitions/a.sqlx")).toBe(
    '\uFEFFconfig { type: "table" }\r\nSELECT usd\r\nFROM ${ref("rates")} JOIN ${ref("fx")} USING (usd)\r\n',
  );
  expect(read(root, "workflow_settings.yaml")).toBe(SETTINGS);
  expect((await runCli(["lint", root, "--fix"])).stderr).toContain("Applied 0 fixes");
});

test("--fix leaves out a fix that would reveal an error, even of a rule that is off", async () => {
  const load = operation("CREATE TABLE shop.rates AS SELECT 1 AS usd");
  const root = writeProject({
    ...WARNING,
    "load.sqlx": load,
    "b.sqlx": table("SELECT eur FROM shop.rates"),
    "sqlx-lineage.yaml": "rules: { unknown-column: off }",
  });
  await runCli(["lint", root, "--fix"]);
  expect(read(root, "definitions/load.sqlx")).toBe(load);
  expect(read(root, "definitions/a.sqlx")).toContain('${ref("orders")}');
});

test("--fix touches no action while a setting is misspelt", async () => {
  const root = writeProject({
    ...WARNING,
    "workflow_settings.yaml": SETTINGS.replace("defaultDataset", "defaultDatset"),
  });
  const { code, stderr } = await runCli(["lint", root, "--fix"]);
  expect([code, stderr]).toEqual([1, "Applied 0 fixes to 0 files.\n"]);
});

describe("a development run after --fix", () => {
  const FX = { "fx.sqlx": table("SELECT 1 AS usd") };
  const CREATE = "CREATE OR REPLACE TABLE `demo.shop.rates` AS SELECT usd FROM `demo.shop.fx`";
  const READER = { "report.sqlx": table("SELECT rates.usd FROM demo.shop.rates") };

  test("reads and writes only its own tables, and production runs as before", async () => {
    const root = await fixed({
      ...FX,
      ...READER,
      "load.sqlx": operation(CREATE),
      "top_up.sqlx": operation("MERGE INTO shop.rates USING shop.fx ON rates.usd = fx.usd WHEN MATCHED THEN DELETE"),
      "next.sqlx": operation("CREATE OR REPLACE VIEW shop.latest AS SELECT usd FROM shop.rates"),
    });
    const expected = (shop, prefix) => {
      const id = (name) => `demo.${shop}.${prefix}${name}`;
      const [fx, rates, latest] = ["fx", "rates", "latest"].map((name) => `\`${id(name)}\``);
      return {
        [id("fx")]: { dependencies: [], sql: ["SELECT 1 AS usd"] },
        [id("rates")]: { dependencies: [id("fx")], sql: [`CREATE OR REPLACE TABLE ${rates} AS SELECT usd FROM ${fx}`] },
        [id("report")]: { dependencies: [id("rates")], sql: [`SELECT rates.usd FROM ${rates} AS rates`] },
        [id("latest")]: {
          dependencies: [id("rates")],
          sql: [`CREATE OR REPLACE VIEW ${latest} AS SELECT usd FROM ${rates}`],
        },
        [id("top_up")]: {
          dependencies: [id("fx"), id("rates")],
          sql: [`MERGE INTO ${rates} AS rates USING ${fx} AS fx ON rates.usd = fx.usd WHEN MATCHED THEN DELETE`],
        },
      };
    };
    expect(await compileWithDataform(root)).toEqual(expected("shop", ""));
    expect(await compileWithDataform(root, ["--schema-suffix=dev", "--table-prefix=my"])).toEqual(
      expected("shop_dev", "my_"),
    );
  });

  test.each([
    ["an operation makes two tables", { "op.sqlx": operation(`${CREATE}; CREATE TABLE shop.b AS SELECT 1 AS x`) }],
    [
      "it only adds to its table",
      { "op.sqlx": operation("INSERT shop.rates (usd) SELECT usd FROM shop.fx"), ...READER },
    ],
    [
      "it writes a declared table",
      { "op.sqlx": operation(CREATE.replace("`demo.shop.rates`", "{rates}")), "rates.sqlx": sqlx("declaration", "") },
    ],
    [
      "it exports",
      { "op.sqlx": operation("EXPORT DATA OPTIONS (uri = 'gs://b/*', format = 'CSV') AS SELECT usd FROM shop.fx") },
    ],
    [
      "it runs dynamic SQL",
      { "op.sqlx": operation("EXECUTE IMMEDIATE (SELECT CAST(MAX(usd) AS STRING) FROM shop.fx)") },
    ],
    [
      "a table has a post operation that writes by name",
      { "t.sqlx": table("SELECT usd FROM shop.fx\npost_operations { INSERT logs.rates SELECT * FROM ${self()} }") },
    ],
    [
      "an operation has output, but writes it by name",
      { "rates.sqlx": operation(CREATE, "hasOutput: true"), ...READER },
    ],
    [
      "JavaScript defines the operation",
      { "definitions/op.js": `operate("load").queries(${JSON.stringify(CREATE)});`, ...READER },
    ],
    [
      "JavaScript reads the table",
      { "op.sqlx": operation(CREATE), "definitions/r.js": 'publish("r").query("SELECT usd FROM shop.rates");' },
    ],
    [
      "a reader writes by name",
      {
        "op.sqlx": operation(CREATE),
        "r.sqlx": operation(
          "DELETE logs.x WHERE usd IN (SELECT 1 FROM shop.rates); INSERT logs.x SELECT 1; INSERT logs.y SELECT 1",
        ),
      },
    ],
    [
      "the operation waits for a user of its table",
      { "op.sqlx": operation(CREATE, 'dependencies: ["wipe"]'), "wipe.sqlx": operation("DROP TABLE shop.rates") },
    ],
    [
      "the source is disabled",
      { "off.sqlx": table("SELECT 1 AS x", "disabled: true"), "t.sqlx": table("SELECT x FROM shop.off") },
    ],
  ])("is left as it was where %s", (_, files) => expectUntouched({ ...FX, ...files }));
});

describe("--fix and other values of the variables", () => {
  const IN_PRODUCTION = 'dataform.projectConfig.vars.env === "prod"';
  const READER = { "a.sqlx": table("SELECT x FROM `demo.raw.u`") };

  test.each([
    ["declares it", { "definitions/s.js": `if (${IN_PRODUCTION}) declare({ schema: "raw", name: "u" });` }],
    [
      "builds it",
      { "definitions/s.js": `if (${IN_PRODUCTION}) publish("u", { schema: "raw" }).query("SELECT 1 AS x");` },
    ],
    [
      "declares a list from an include",
      {
        "includes/c.js": `module.exports = ${IN_PRODUCTION} ? ["u"] : [];`,
        "definitions/s.js": 'c.forEach((name) => declare({ schema: "raw", name }));',
      },
    ],
    [
      "computes the name",
      { "definitions/s.js": 'declare({ schema: "raw", name: dataform.projectConfig.vars.table ?? "v" });' },
    ],
    [
      "names a SQLX declaration",
      { "s.sqlx": sqlx("declaration", "", `schema: "raw", name: ${IN_PRODUCTION} ? "u" : "v"`) },
    ],
    [
      "takes the declaration away",
      { "definitions/s.js": `if (!(${IN_PRODUCTION})) declare({ schema: "raw", name: "u" });` },
    ],
  ])("nothing is declared or referred to where another value %s", (_, files) =>
    expectUntouched({ ...READER, ...files }),
  );

  test("a table that no variable can define is declared", async () => {
    const root = await fixed({
      ...READER,
      "definitions/s.js": `if (${IN_PRODUCTION}) declare({ schema: "raw", name: "v" });`,
    });
    const actions = await compileWithDataform(root, ["--vars=env=prod", "--schema-suffix=dev"]);
    expect(actions["demo.shop_dev.a"]).toEqual({ dependencies: ["demo.raw.u"], sql: ["SELECT x FROM `demo.raw.u`"] });
  });
});

test("--fix reads project:dataset.table as that table", async () => {
  const root = await fixed({ "a.sqlx": table("SELECT u.x FROM `demo:raw.u` AS u, `other:raw.v` AS v") });
  expect((await compileWithDataform(root))["demo.shop.a"].sql).toEqual([
    "SELECT u.x FROM `demo.raw.u` AS u, `other.raw.v` AS v",
  ]);
});

test.each(["", "lineage: true\n"])("--fix does not turn lineage on, given %j", (setting) =>
  expectUntouched({ "workflow_settings.yaml": SETTINGS.replace("3.0.62", "3.0.64") + setting }),
);

test("a file that is not UTF-8 is analysed, and only it is left unfixed", async () => {
  const latin = Buffer.from(table("-- café\nSELECT id FROM shop.orders"), "latin1");
  const root = writeProject({ ...WARNING, "latin.sqlx": latin });
  const { code, stdout, stderr } = await runCli(["lint", root, "--fix"]);
  expect([code, readFileSync(join(root, "definitions/latin.sqlx"))]).toEqual([0, latin]);
  expect(stdout).toMatch(/latin\.sqlx:3:16: .*hardcoded-table/);
  expect(stderr).toContain("Not fixed: definitions/latin.sqlx has bytes that are not UTF-8");
  expect(read(root, "definitions/a.sqlx")).toContain('${ref("orders")}');
});

describe.skipIf(process.platform === "win32")("a write that is cut short", () => {
  const LIMIT = 'ulimit -f 4; exec "$@"';
  const LONG = table(`SELECT id FROM raw.t\n${"-- padding\n".repeat(600)}`);

  test("by --fix leaves every file as it was", async () => {
    const root = writeProject({ ...WARNING, "z.sqlx": LONG });
    const before = contentsOf(root);
    const { code, stderr } = await runCli(["lint", root, "--fix"], { shell: LIMIT });
    expect([code, stderr]).toEqual([
      2,
      expect.stringContaining("definitions/z.sqlx cannot be written, so no file was changed"),
    ]);
    expect(contentsOf(root)).toEqual(before);
  });

  test("to --output keeps the earlier file, and to a redirection is no success", async () => {
    const root = writeProject(WARNING);
    writeFileSync(join(root, "out.html"), "earlier");
    const args = ["graph", "--format", "html"];
    expect((await runCli([...args, "--output", "out.html"], { cwd: root, shell: LIMIT })).code).toBe(2);
    expect(read(root, "out.html")).toBe("earlier");
    expect((await runCli(args, { cwd: root, shell: `${LIMIT} > cut.html` })).code).toBe(2);
  });
});
