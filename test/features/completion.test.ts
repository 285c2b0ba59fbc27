import { describe, expect, it } from "vitest";
import { completionsAt } from "../../server/src/features/completion/completion";
import { SourceFile } from "../../server/src/project/files";
import { analyze, declaration, SETTINGS, sqlx, view } from "../support/projects";
import { cursorIn } from "./support";

const UP = { "up.sqlx": view("SELECT 1 AS id, STRUCT('x' AS city, 2 AS zip) AS address", 'description: "Upstream."') };

/** Without the words of the language, which writing.test.ts covers. */
async function complete(files) {
  const found = completionsAt(await cursorIn(files));
  return (
    found && { ...found, items: found.items.filter(({ kind }) => !["keyword", "function", "snippet"].includes(kind)) }
  );
}
const labels = async (files) => (await complete(files))?.items.map(({ label }) => label) ?? [];

/** The cursor's file after the item is taken. */
async function accepted(files, label, index = 0) {
  const cursor = await cursorIn(files);
  const { span, items } = completionsAt(cursor);
  const { insert = label } = items.filter((item) => item.label === label)[index];
  return cursor.file.text.slice(0, span.start) + insert + cursor.file.text.slice(span.end);
}

describe("action names", () => {
  it.each([
    '${ref("$0")}',
    '${ref("$0',
    "${ref('u$0}\nWHERE x = 'a'",
    '${ref({ name: "$0',
    '${ref("shop", "$0',
    "${ref($0)}",
  ])("are offered in %s", async (from) =>
    expect(await labels({ ...UP, "a.sqlx": view(`SELECT 1 FROM ${from}`) })).toEqual(["up"]),
  );

  it("are offered in JavaScript that does not parse", async () => {
    expect(
      await labels({ ...UP, "definitions/a.js": 'publish("a").query((ctx) => `SELECT 1 FROM ${ctx.ref("$0' }),
    ).toContain("up");
    expect(await labels({ ...UP, "definitions/a.js": 'publish("a").dependencies(["u$0' })).toEqual(["up"]);
  });

  it("include an operation without output as a dependency only", async () => {
    const files = { ...UP, "grant.sqlx": sqlx("operations", "SELECT 1") };
    expect(await labels({ ...files, "a.sqlx": view('SELECT 1 FROM ${ref("$0")}') })).toEqual(["up"]);
    expect(await labels({ ...files, "a.sqlx": view("SELECT 1", 'dependencies: ["$0"]') })).toEqual(["grant", "up"]);
    expect(await labels({ ...files, "a.sqlx": 'config {\n  dependencies: ["$0\n}\nSELECT 1' })).toEqual([
      "grant",
      "up",
    ]);
  });

  it("replace only the name, and say what the action is", async () => {
    const files = { ...UP, "a.sqlx": view('SELECT 1 FROM ${ref("u$0x)} AS t') };
    expect(await accepted(files, "up")).toContain('${ref("up)} AS t');
    expect((await complete(files)).items[0]).toMatchObject({ detail: "view · shop", description: "Upstream." });
  });

  it("bring their dataset where the name is ambiguous", async () => {
    const files = { ...UP, "b.sqlx": view("SELECT 1 AS n", 'name: "up", schema: "b"') };
    expect(await accepted({ ...files, "a.sqlx": view("SELECT 1 FROM ${ref('$0')}") }, "up")).toContain(
      "ref('b', 'up')",
    );
    expect(await labels({ ...files, "a.sqlx": view('SELECT 1 FROM ${ref("$0", "up")}') })).toEqual(["b", "shop"]);
  });

  it("are cut to the best matches in a large project", async () => {
    const many = { "definitions/many.js": "for (let i = 0; i < 400; i++) declare({ name: `t${i}` });" };
    const all = await complete({ ...many, "a.sqlx": view('SELECT 1 FROM ${ref("$0")}') });
    expect([all.items.length, all.partial]).toEqual([300, true]);
    expect(await labels({ ...many, "a.sqlx": view('SELECT 1 FROM ${ref("t399$0")}') })).toEqual(["t399"]);
  });
});

describe("columns", () => {
  it.each([
    ["SELECT $0 FROM {up} u", ["id", "address", "u"]],
    ["SELECT id, u.$0 FROM {up} u", ["id", "address"]],
    ["SELECT 1 FROM {up} u WHERE $0", ["id", "address", "u"]],
    ["SELECT u.address.$0 FROM {up} u", ["city", "zip"]],
    ["SELECT COALESCE(address.z$0 FROM {up}", ["city", "zip"]],
    ["SELECT * EXCEPT ($0) FROM {up}", ["id", "address"]],
    ["WITH c AS (SELECT id AS n FROM {up})\r\nSELECT\r\n  c.$0\r\nFROM c", ["n"]],
    ["WITH c AS (SELECT 1 AS n) SELECT * FROM $0", ["c"]],
    ["SELECT ${broken.code} AS x, u.$0 FROM {up} u", ["id", "address"]],
    ["SELECT 1 -- $0\nFROM {up}", []],
    ["SELECT 'a$0' FROM {up}", []],
    ["SELECT 1.$0 FROM {up}", []],
  ])("in %j are %j", async (sql, expected) => expect(await labels({ ...UP, "a.sqlx": view(sql) })).toEqual(expected));

  it("are qualified where ambiguous, and quoted where reserved", async () => {
    const files = { ...UP, "a.sqlx": view("SELECT $0 FROM {up} u, (SELECT 1 AS id, 2 AS `order`) o") };
    expect(await accepted(files, "id", 1)).toContain("SELECT o.id FROM");
    expect(await accepted(files, "order")).toContain("SELECT `order` FROM");
  });

  it("of an open table are those that its readers name, less the word being typed", async () => {
    const { items } = await complete({
      "raw.sqlx": declaration('columns: { id: "The key." }'),
      "other.sqlx": view("SELECT email FROM {raw}"),
      "a.sqlx": view("SELECT r.em$0 FROM {raw} r"),
    });
    expect(items.map(({ label, detail, description }) => [label, detail, description])).toEqual([
      ["id", "shop.raw", "The key."],
      ["email", "shop.raw · inferred", undefined],
    ]);
  });

  it("have the fields that other SQL reads from them", async () => {
    const { items } = await complete({
      "raw.sqlx": declaration(),
      "other.sqlx": view("SELECT r.payload.kind FROM {raw} r"),
      "a.sqlx": view("SELECT r.payload.$0 FROM {raw} r"),
    });
    expect(items).toMatchObject([{ label: "kind", detail: "shop.raw · inferred" }]);
  });

  it("come from text that is newer than the analysis, unless it has new JavaScript", async () => {
    const snapshot = await analyze({ ...UP, "a.sqlx": view('SELECT ${"1 AS n"}') });
    const after = (sql) => {
      const text = view(sql);
      return completionsAt({ snapshot, file: new SourceFile("definitions/a.sqlx", text), offset: text.length });
    };
    const { items } = after('SELECT 1 FROM (SELECT ${"1 AS n"}, id FROM {up}) t WHERE t.');
    expect(items.map(({ label }) => label)).toEqual(["n", "id"]);
    expect(after('SELECT 1 FROM (SELECT ${"2 AS m"}) t WHERE t.')).toBeUndefined();
  });
});

describe("config keys", () => {
  it.each([
    ['uniqueKey: ["$0"]', ["id", "address"]],
    ['bigquery: { partitionBy: "DATE($0)" }', ["id", "address"]],
    ['assertions: { uniqueKeys: [["id", "a$0"]] }', ["id", "address"]],
    ['assertions: { rowConditions: ["address.$0"] }', ["city", "zip"]],
    ['columns: { id: "x", $0 }', ["address"]],
    ["columns: { ad$0 }", ["id", "address"]],
    ["columns: { address: { columns: { $0 } } }", ["city", "zip"]],
    ['columns: { id: "$0" }', []],
    ['description: "$0"', []],
  ])("%s takes %j", async (config, expected) =>
    expect(await labels({ ...UP, "a.sqlx": sqlx("incremental", "SELECT * FROM {up}", config) })).toEqual(expected),
  );
});

describe("settings", () => {
  const inSettings = (text) => ({ "workflow_settings.yaml": SETTINGS + text });

  it("are the keys that are not set yet", async () => {
    const keys = await labels(inSettings("lin$0"));
    expect(keys).toEqual(expect.arrayContaining(["lineage", "defaultAssertionDataset", "vars"]));
    expect(keys).not.toContain("defaultProject");
    expect(await accepted(inSettings("name$0"), "namePrefix")).toMatch(/\nnamePrefix: $/);
  });

  it.each([
    ["lineage:\n  $0", ["enabled"]],
    ["lineage:\r\n  # on\r\n  enabled: $0", ["true", "false"]],
    ["vars:\n  $0", []],
    ["# $0", []],
  ])("in %j are %j", async (text, expected) => expect(await labels(inSettings(text))).toEqual(expected));

  it("are those of dataform.json in that file", async () => {
    const keys = await labels({ "dataform.json": '{ "warehouse": "bigquery", "$0" }' });
    expect(keys).toContain("defaultSchema");
    expect(keys).not.toContain("warehouse");
  });
});

it("offers what an include exports", async () => {
  const files = { "includes/money.js": "module.exports = { net: 1, gross: 2 };", "a.sqlx": view("SELECT ${money.$0}") };
  expect(await labels(files)).toEqual(["net", "gross"]);
});
