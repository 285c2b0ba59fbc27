import { describe, expect, it } from "vitest";
import { refactorsAt } from "../../server/src/features/refactors/refactors";
import { applyEdits } from "../../server/src/text/edit";
import { declaration, sqlx, view } from "../support/projects";
import { cursorIn } from "./support";

const TABLES = {
  "up.sqlx": view("SELECT 1 AS id, STRUCT('x' AS city, 2 AS zip) AS address"),
  "side.sqlx": view("SELECT 1 AS id, 2 AS `order`"),
  "raw.sqlx": declaration(),
  "more.sqlx": declaration(),
};

/** The file after each of the edits that are offered. */
async function results(text) {
  const cursor = await cursorIn({ ...TABLES, "a.sqlx": text });
  return refactorsAt(cursor).map(({ edits }) => applyEdits(cursor.file.text, edits));
}

describe("expanding a star", () => {
  it.each([
    ["SELECT $0* FROM {up}", "SELECT id, address FROM {up}"],
    ["SELECT u.*$0, 1 AS n FROM {up} u, {raw}", "SELECT u.id, u.address, 1 AS n FROM {up} u, {raw}"],
    ["SELECT address.$0* FROM {up}", "SELECT address.city, address.zip FROM {up}"],
    ["SELECT $0* EXCEPT (address) REPLACE (id + 1 AS id) FROM {up}", "SELECT id + 1 AS id FROM {up}"],
    [
      "SELECT $0* FROM {up} u FULL JOIN {side} s USING (id)",
      "SELECT id, u.address, s.`order` FROM {up} u FULL JOIN {side} s USING (id)",
    ],
    ["SELECT $0* FROM {up} AS address", "SELECT id, address.address FROM {up} AS address"],
    [
      "WITH c AS (SELECT $0* FROM {side}) SELECT id FROM c",
      "WITH c AS (SELECT id, `order` FROM {side}) SELECT id FROM c",
    ],
    ["FROM {up} |> SELECT $0*", "FROM {up} |> SELECT id, address"],
  ])("%s", async (sql, expected) => expect(await results(view(sql))).toEqual([view(expected)]));

  it.each([
    "SELECT $0* FROM {raw}",
    "SELECT COUNT($0*) AS n, 2 AS m FROM {up}",
    "SELECT id $0* 2 AS n FROM {up}",
    "SELECT 1 AS n FROM (SELECT $0* FROM {up}, {side})",
    "SELECT 1 AS n FROM (SELECT $0* FROM (SELECT 1, 2 AS b))",
    "SELECT STRUCT(RAND() AS a, 2 AS b).$0*",
    "SELECT $0* EXCEPT (id /* private */) FROM {up}",
    'SELECT $0* EXCEPT (${"id"}) FROM {up}',
    'SELECT ${"$0*"} FROM {up}',
  ])("is not offered in %s", async (sql) => expect(await results(view(sql))).toEqual([]));

  it("needs both runs of an incremental table to agree", async () => {
    const from = (other) => `FROM \${when(incremental(), ref("up"), ref("${other}"))}`;
    expect(await results(sqlx("incremental", `SELECT $0* ${from("side")}`))).toEqual([]);
    expect(await results(sqlx("incremental", `SELECT $0* ${from("up")}`))).toEqual([
      sqlx("incremental", `SELECT id, address ${from("up")}`),
    ]);
  });

  it("gives each of many columns a line, with the file's line ending", async () => {
    const [a, b] = ["a".repeat(40), "b".repeat(40)];
    const text = (list) => `config { type: "view" }\r\nSELECT\r\n  ${list}\r\nFROM (SELECT 1 AS ${a}, 2 AS ${b})`;
    expect(await results(text("$0*"))).toEqual([text(`${a},\r\n  ${b}`)]);
  });
});

describe("qualifying a name", () => {
  it.each([
    ["SELECT % FROM {raw} r, {more} m, {up} u", "total", ["r", "m"]],
    ["SELECT % FROM {raw}, {more}", "total", ["raw", "more"]],
    ["WITH c AS (SELECT * FROM {raw}) SELECT 1 AS n FROM c, {more} m WHERE % > 0", "total", ["c", "m"]],
    ["SELECT % FROM {up} u, {side} s", "id", ["u", "s"]],
    ["SELECT % FROM {raw} r, {up} u", "total", []],
    ["SELECT 1 AS n FROM {raw} r JOIN {more} m USING (%)", "total", []],
  ])("in %s, %s can be of %j", async (sql, name, tables) =>
    expect(await results(view(sql.replace("%", `$$0${name}`)))).toEqual(
      tables.map((table) => view(sql.replace("%", `${table}.${name}`))),
    ),
  );
});

describe("adding the missing columns", () => {
  it.each([
    ['$0config { type: "view" }', 'config { type: "view", columns: { id: "", address: "" } }'],
    [
      'config { type: "view", $0columns: { ID: "Key." } }',
      'config { type: "view", columns: { ID: "Key.", address: "" } }',
    ],
    [
      '$0config {\r\n  type: "view"\r\n}',
      'config {\r\n  type: "view",\r\n  columns: {\r\n    id: "",\r\n    address: ""\r\n  }\r\n}',
    ],
    [
      'config {\n  type: "view",\n  columns: {$0}\n}',
      'config {\n  type: "view",\n  columns: {\n    id: "",\n    address: ""\n  }\n}',
    ],
    ['$0config { type: "view", columns: { id: "", address: "" } }'],
    ['$0config { type: "view", columns: Object.assign({}) }'],
    ['$0config { type: "view", columns: { ...{} } }'],
    ['$0config { type: "assertion" }'],
    ['config { $0type: "view" }'],
  ])("to %j", async (config, ...expected) => {
    const query = '\nSELECT * FROM ${ref("up")}';
    expect(await results(config + query)).toEqual(expected.map((each) => each + query));
  });
});
