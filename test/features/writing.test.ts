// What is offered while a file is written, besides the names of the project.
import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { builtIn, formLabel } from "../../server/src/features/calls/callable";
import { signatureHelpAt } from "../../server/src/features/calls/signature-help";
import { completionsAt } from "../../server/src/features/completion/completion";
import { plainTextOf } from "../../server/src/features/completion/model";
import { COLUMN_KEYS, CONFIG_KEYS, CONFIG_TYPES } from "../../server/src/features/config/keys";
import { hoverAt } from "../../server/src/features/hover/hover";
import { allFunctions, isOffered } from "../../server/src/types/functions";
import { analyze, SETTINGS, sharedProject, sqlx, view } from "../support/projects";
import { cursorIn } from "./support";

const UP = { "up.sqlx": view("SELECT 1 AS id, CURRENT_DATE() AS day", 'tags: ["run-daily"]') };
const CORE_2 = {
  "dataform.json":
    '{"warehouse":"bigquery","defaultDatabase":"demo","defaultSchema":"shop","defaultLocation":"EU","assertionSchema":"checks"}',
};
const ROUTINES = {
  "net.sqlx": sqlx(
    "operations",
    "CREATE OR REPLACE FUNCTION ${self()}(gross NUMERIC, rate FLOAT64) RETURNS FLOAT64 AS (gross * rate)",
    'hasOutput: true, description: "Less tax."',
  ),
  "js.sqlx": sqlx("operations", "CREATE FUNCTION util.slug(s STRING) RETURNS STRING LANGUAGE js AS 'return s'"),
};

const at = (text, files) => cursorIn({ ...UP, ...files, "a.sqlx": text });
const items = async (text, files) => completionsAt(await at(text, files))?.items ?? [];
const labels = async (text, files) => (await items(text, files)).map(({ label }) => label);

async function accepted(text, label, files) {
  const cursor = await at(text, files);
  const { span, items } = completionsAt(cursor);
  const { insert = label, snippet } = items.find((item) => item.label === label);
  return (
    cursor.file.text.slice(0, span.start) + (snippet ? plainTextOf(snippet) : insert) + cursor.file.text.slice(span.end)
  );
}

describe("snippets", () => {
  it.each(["$0", "inc$0", "\uFEFF-- A note.\r\n$0\r\n"])("cover every type of action in %j", async (text) =>
    expect(await labels(text)).toEqual(expect.arrayContaining(Object.keys(CONFIG_TYPES))),
  );

  it.each(["-- $0", "SELECT $0", "$0\nSELECT 1"])("give no whole action in %j", async (text) =>
    expect(await labels(text)).not.toContain("incremental"),
  );

  it.each([{}, CORE_2])("have no error or warning, with %j", async (settings) => {
    const actions = (await items("$0")).filter(({ label }) => label !== "config");
    const files = actions.map(({ label, snippet }) => [
      `my_${label.replace(" ", "_")}.sqlx`,
      plainTextOf(snippet).replace('dataset: "table"', 'dataset: "tested"'),
    ]);
    const snapshot = await analyze({
      ...settings,
      ...Object.fromEntries(files),
      "source.sqlx": sqlx("table", "SELECT 1 AS id, CURRENT_TIMESTAMP() AS updated_at"),
      "tested.sqlx": view("SELECT id FROM {source}"),
    });
    const findings = [...(await sharedProject().lint(snapshot)).diagnostics.values()].flat();
    expect(findings.filter(({ severity }) => ["error", "warning"].includes(severity))).toEqual([]);
    expect(snapshot.action("demo.shop.my_incremental").compiled.sql.at(-1).text).toContain(
      "MAX(updated_at) FROM `demo.shop.my_incremental`",
    );
    expect(snapshot.action("demo.shop.my_operations").schema.columns).toHaveLength(2);
  });

  it("give the blocks that the file lacks and its type takes", async () => {
    const blocks = async (text) => (await items(text)).flatMap(({ kind, label }) => (kind === "snippet" ? label : []));
    expect(await blocks(view("js { }\nSELECT 1\np$0"))).toEqual(["pre_operations", "post_operations"]);
    expect(await blocks(sqlx("assertion", "$0\nSELECT 1"))).toEqual(["js"]);
    expect(await blocks("$0\nSELECT 1")).toEqual(["config", "js"]);
  });
});

describe("config", () => {
  it.each([
    ["config { $0 }", ["type", "hasOutput", "uniqueKey"], []],
    ['config { type: "view", $0 }', ["materialized", "tags"], ["type", "uniqueKey", "hasOutput"]],
    ['config {\n  uni$0\n  name: "a", type: "incremental"\n}', ["uniqueKey", "onSchemaChange"], ["name"]],
    ['config { type: "table", bigquery: { clusterBy: [], $0', ["partitionBy"], ["clusterBy", "updatePartitionFilter"]],
    ['config { type: "table", bigquery: { iceberg: { $0 } } }', ["bucketName"], ["partitionBy"]],
    ["config { columns: { a: { columns: { type: { $0 } } } } }", ["description", "bigqueryPolicyTags"], ["schema"]],
    ['config { type: "$0', ["incremental", "operations"], ["type"]],
    ['config { type: "incremental", onSchemaChange: $0 }', ["EXTEND"], []],
    ["config { disabled: $0 }", ["true", "false"], []],
    ['config { tags: ["a", "$0"] }', ["run-daily"], []],
  ])("%j offers %j, and not %j", async (text, some, none) => {
    const found = await labels(text);
    expect(found).toEqual(expect.arrayContaining(some));
    expect(found.filter((label) => none.includes(label))).toEqual([]);
  });

  it.each(["config { // $0\n}", 'config { description: "a, $0" }', "config { bigquery: { labels: { $0 } } }"])(
    "%j offers nothing",
    async (text) => expect(await labels(text)).toEqual([]),
  );

  it.each([
    ["config { ty$0 }", "type", 'config { type: "" }'],
    ['config { ty$0: "view" }', "type", 'config { type: "view" }'],
    ["config { type: v$0 }", "view", 'config { type: "view" }'],
    ["config { tags: ['run-d$0'] }", "run-daily", "config { tags: ['run-daily'] }"],
  ])("%j takes %s", async (text, label, expected) => expect(await accepted(text, label)).toBe(expected));

  it("fits the project's core", async () => {
    const text = sqlx("incremental", "SELECT 1", "$0");
    const older = { "workflow_settings.yaml": SETTINGS.replace("3.0.62", "3.0.30") };
    const newer = (found) => found.filter((label) => ["onSchemaChange", "reservation"].includes(label));
    expect(newer(await labels(text, older))).toEqual(["onSchemaChange"]);
    expect(newer(await labels(text, CORE_2))).toEqual([]);
  });

  it("is completed in publish() and declare()", async () => {
    const inScript = async (text) =>
      completionsAt(await cursorIn({ "definitions/a.js": text }))?.items.map(({ label }) => label);
    expect(await inScript('publish("a", { $0 })')).toContain("bigquery");
    expect(await inScript("declare({ $0 })")).toEqual(["description", "schema", "name", "database", "tags", "columns"]);
    expect(await inScript("other({ $0 })")).toBeUndefined();
  });

  it.each([
    ["3", {}],
    ["2", CORE_2],
  ])("offers only what core %s compiles", async (_, settings) => {
    const SAMPLES = {
      text: '"up"',
      texts: '["up"]',
      boolean: "true",
      number: "3",
      map: '{ a: "b" }',
      columns: '{ id: "x" }',
    };
    const NEEDS = { columns: "hasOutput: true, ", bigquery: "materialized: true, " };
    const files = {};
    async function addAll(type, keys, wrap) {
      for (const label of await labels(sqlx(type, "", wrap("$0")), settings)) {
        const { value, choices } = keys[label];
        const nested = (inner) => {
          const needed = (type === "view" ? label === "bigquery" : type === "operations") && NEEDS[label];
          return wrap(`${needed || ""}${label}: ${inner}`);
        };
        const partitioned = /^(partitionExpiration|requirePartition)/.test(label) ? ', partitionBy: "day"' : "";
        const more =
          keys === CONFIG_KEYS.bigquery.value.iceberg.value && label !== "bucketName"
            ? ', bucketName: "b"'
            : partitioned;
        if (typeof value === "object") await addAll(type, value, (inner) => nested(`{ ${inner} }`));
        else if (!["name", "incrementalStrategy", "incrementalPredicates"].includes(label)) {
          for (const sample of choices ? Object.keys(choices).map((each) => `"${each}"`) : [SAMPLES[value]]) {
            const text = label === "uniqueKeys" ? '[["id"]]' : label === "connection" ? '"DEFAULT"' : sample;
            files[`k${Object.keys(files).length}.sqlx`] = sqlx(
              type,
              type === "declaration" ? "" : "SELECT 1 AS id",
              nested(text + more + (type === "declaration" && label !== "schema" ? ', schema: "raw"' : "")),
            );
          }
        }
      }
    }
    for (const type of Object.keys(CONFIG_TYPES).filter((type) => type !== "test"))
      await addAll(type, CONFIG_KEYS, String);
    await addAll("table", COLUMN_KEYS, (inner) => `columns: { id: { ${inner} } }`);
    const { compiled } = await analyze({ ...UP, ...settings, ...files });
    expect(Object.keys(files).length).toBeGreaterThan(70);
    expect(compiled.problems.map(({ file, message }) => [files[file.replace("definitions/", "")], message])).toEqual(
      [],
    );
  });

  it.each([
    ["table", "Table"],
    ["view", "View"],
    ["incremental", "IncrementalTable"],
    ["operations", "Operation"],
    ["assertion", "Assertion"],
    ["declaration", "Declaration"],
  ])("of a %s offers every field that the core defines", async (type, message) => {
    const IN_SQLX = { dataset: "schema", project: "database", dependencyTargets: "dependencies" };
    const proto = readFileSync("node_modules/@dataform/core/configs.proto", "utf8");
    const body = new RegExp(`message ${message}Config \\{([^]*?)\\n {2}\\}`).exec(proto)[1];
    const defined = [...body.matchAll(/(\w+) = \d+;/g)]
      .map(([, name]) => name.replace(/_(\w)/g, (_, letter) => letter.toUpperCase()))
      .filter((name) => !["filename", "preOperations", "postOperations"].includes(name))
      .map((name) => IN_SQLX[name] ?? name);
    const top = await labels(sqlx(type, "", "$0"));
    const nested = top.includes("bigquery") ? await labels(sqlx(type, "", "bigquery: { $0 }")) : [];
    expect([...top, ...nested].filter((name) => name !== "bigquery").sort()).toEqual(defined.sort());
  });
});

describe("after ${", () => {
  const FILES = {
    "includes/money.js": "exports.net = 1;",
    "workflow_settings.yaml": `${SETTINGS}vars:\n  env: prod\n`,
  };

  it.each(["${$0}", "${re$0", "${when(true, `a ${$0}`)}"])("%s offers all that is in scope", async (code) => {
    const found = await labels(view(`js { const days = 3; const f = (hidden) => 1; }\nSELECT ${code}`), FILES);
    const expected = ["ref", "self", "when", "incremental", "days", "money", "dataform.projectConfig.vars.env"];
    expect(found).toEqual(expect.arrayContaining(expected));
    expect(found).not.toContain("hidden");
  });

  it.each([
    ["${dataform.projectConfig.vars.$0}", ["env"]],
    ["${other.$0}", []],
    ['${f("$0")}', []],
    ["${f(/* $0 */)}", []],
  ])("%s offers %j", async (code, expected) => expect(await labels(view(`SELECT ${code}`), FILES)).toEqual(expected));

  it("brings the brackets of a call, unless they are there", async () => {
    expect(await accepted("FROM ${re$0}", "ref")).toBe('FROM ${ref("")}');
    expect(await accepted('FROM ${re$0("up")}', "resolve")).toBe('FROM ${resolve("up")}');
  });

  it("has only globals in a config, and no incremental() in an operation", async () => {
    expect(await labels("config { schema: $0 }", FILES)).toEqual([
      "money",
      "dataform.projectConfig.vars.env",
      "dataform",
    ]);
    expect(await labels(sqlx("operations", "${$0}"))).not.toContain("incremental");
  });
});

describe("SQL", () => {
  it("ranks columns, then the project's routines, functions and keywords", async () => {
    const found = await labels(view("SELECT $0 FROM {up}"), ROUTINES);
    const order = ["id", "net", "COALESCE", "CASE"];
    expect(found.filter((label) => order.includes(label))).toEqual(order);
  });

  it.each([
    ["$0", "SELECT", "SUM"],
    ["SELECT id $0", "FROM", "SUM"],
    ["SELECT * $0", "FROM", "SUM"],
    ["SELECT id * $0", "SUM", "WHERE"],
    ["SELECT 1 FROM $0", "GAP_FILL", "SUM"],
    ["SELECT EXTRACT(DAY FROM $0)", "DATE", "GAP_FILL"],
    ["SELECT CAST(1 AS $0)", "INT64", "SUM"],
    ["SELECT NET.$0", "HOST", "SUM"],
    ["SELECT SAFE.$0", "PARSE_DATE", "SUM"],
    ["SELECT util.$0", "slug", "net"],
    ["FROM {up} |> $0", "EXTEND", "SUM"],
    ["SELECT DATE_TRUNC(day, $0) FROM {up}", "ISOWEEK", "GAP_FILL"],
    ["pre_operations { CREATE TEMP FUNCTION twice(n INT64) AS (2 * n); }\nSELECT $0", "twice", "WHERE"],
  ])("%j offers %s, and not %s", async (sql, some, none) =>
    expect((await labels(view(sql), ROUTINES)).filter((label) => label === some || label === none)).toEqual([some]),
  );

  it.each(["SELECT 1 AS $0", "SELECT 1 /* a $0 */", "SELECT 'a $0'", "SELECT 1 # a $0"])(
    "%j offers nothing",
    async (sql) => expect(await labels(view(sql))).toEqual([]),
  );

  it.each([
    ["select co$0", "COALESCE", "select coalesce()"],
    ["SELECT co$0(1)", "COALESCE", "SELECT COALESCE(1)"],
    ["SELECT n$0", "net", 'SELECT ${ref("net")}()'],
    ["SELECT s$0", "slug", "SELECT util.slug()"],
    ["SELECT 1 FROM r$0", "ref", 'SELECT 1 FROM ${ref("")}'],
  ])("%j takes %s", async (sql, label, expected) =>
    expect(await accepted(view(sql), label, ROUTINES)).toBe(view(expected)),
  );
});

describe("signature help", () => {
  it.each([
    ["SUBSTR('a,b', $0", "SUBSTR", "position"],
    ["SAFE.substr(CONCAT('a', 'b'), [1, 2][0], $0)", "SUBSTR", "length"],
    ["IF(id IN (1, 2, $0), 1, 2)", "IF", "condition"],
    ["COALESCE(1, 2, 3, $0)", "COALESCE", "value"],
    ["STRING_AGG('a' ORDER BY id, $0)", "STRING_AGG", "value"],
    ["MAKE_INTERVAL(day => $0)", "MAKE_INTERVAL", "day"],
    ["${when(true, `NET.HOST($0)`)}", "NET.HOST", "url"],
    ['${ref("net")}(1, $0)', "demo.shop.net", "rate"],
    ["util.slug($0)", "demo.util.slug", "s"],
  ])("in %s is that of %s, at %s", async (sql, name, parameter) => {
    const { forms, active } = signatureHelpAt(await at(view(`SELECT ${sql} FROM {up}`), ROUTINES));
    const { label, parameters, active: index } = forms[active];
    expect([label.split("(")[0], /\w+/.exec(label.slice(...parameters[index]))[0]]).toEqual([name, parameter]);
    expect(label[parameters.at(-1)[1]]).toBe(")");
  });

  it.each(["SUM(1), $0", "COALESCE((SELECT 1, $0))", "other.fn($0)"])("is absent in %s", async (sql) =>
    expect(signatureHelpAt(await at(view(`SELECT ${sql}`)))).toBeUndefined(),
  );

  it("spells out the catalog's notation for every function", () => {
    const all = allFunctions().filter(isOffered).map(builtIn);
    const labels = all.flatMap((callable) => callable.forms.map((form) => formLabel(callable, form)));
    expect(labels).toContain("LOWER(value STRING|BYTES) → STRING|BYTES");
    expect(labels.filter((label) => /undefined|passes|chooses|[a-z][?*+]/.test(label))).toEqual([]);
  });
});

describe("hover", () => {
  it.each([
    [view("SELECT date_tr$0unc(day, WEEK) FROM {up}"), /DATE_TRUNC\(.*DATE/],
    [view("SELECT N$0ET.HOST('a')"), /NET\.HOST\(/],
    [view("SELECT util.sl$0ug('a')"), /slug\(s STRING\) → STRING[^]*js\.sqlx/],
    [sqlx("incremental", "SELECT 1", 'onSchema$0Change: "FAIL"'), /incremental run[^]*`EXTEND`/],
    [sqlx("table", "SELECT 1", "bigquery: { partition$0ExpirationDays: 3 }"), /deletes partitions/],
    ['config { type: "asse$0rtion" }', /fails if its query gives any row/],
  ])("explains %j", async (text, expected) => expect(hoverAt(await at(text, ROUTINES)).markdown).toMatch(expected));

  it.each([view("SELECT 1 -- SU$0M(1)"), view("SELECT 'SU$0M(1)'"), view("SELECT 1", 'description: "ty$0pe"')])(
    "is silent on %j",
    async (text) => expect(hoverAt(await at(text))).toBeUndefined(),
  );
});
