import { describe, expect, it } from "vitest";
import { Pacer } from "../../server/src/analysis/pacer";
import { embed } from "../../server/src/formats/view/embed";
import { focusAt } from "../../server/src/formats/view/focus";
import { SnapshotModel } from "../../server/src/formats/view/snapshot-model";
import { readProjectFiles } from "../../server/src/host/disk";
import { answer } from "../../server/src/protocol/view-model/answer";
import { EmbeddedModel } from "../../server/src/protocol/view-model/embedded";
import { Linter } from "../../server/src/rules/linter";
import { unmark } from "../support/markup";
import { analyze, declaration, sqlx, view } from "../support/projects";

const modelOf = async (files) => new SnapshotModel(await analyze(files), "shop");
const short = (id) => id.split(".").at(-1);
const FOCUS = { kind: "focus", hops: 2, expansions: [], columns: "near", opened: [], indirect: true };

describe("links", () => {
  it.each([
    ["a ref() that is read", view("SELECT x FROM {a}"), "reported"],
    ["a name written out", view("SELECT x FROM demo.shop.a"), "sqlOnly"],
    ["a dependency that is not read", view("SELECT 1 AS x", 'dependencies: ["a"]'), "unread"],
    [
      "a dependency that dynamic SQL may read",
      sqlx("operations", "EXECUTE IMMEDIATE @q", 'hasOutput: true, dependencies: ["a"]'),
      "reported",
    ],
    ["a ref() in an operation that reports no links", sqlx("operations", "SELECT x FROM {a}"), "sqlOnly"],
    ["a ref() in a disabled action", view("SELECT x FROM {a}", "disabled: true"), "sqlOnly"],
  ])("tells %s", async (_, reader, kind) => {
    const model = await modelOf({ "a.sqlx": view("SELECT 1 AS x"), "b.sqlx": reader });
    expect(model.links("demo.shop.b", "upstream")).toEqual([{ from: "demo.shop.a", to: "demo.shop.b", kind }]);
  });
});

describe("what lies outside the project", () => {
  it("has cards that name their origin, and a column's path reaches a consumer", async () => {
    const model = await modelOf({
      "a.sqlx": view("SELECT 1 AS x, 2 AS y"),
      "sqlx-lineage.yaml": "lineage:\n  consumers:\n    Sales v1.2:\n      columns: [a.x]\n",
    });
    const reached = (column) =>
      answer(model, { ...FOCUS, centers: [], column: { table: "demo.shop.a", column } }).nodes;
    expect(reached("x")).toMatchObject([{ name: "Sales v1.2", kind: "consumer", origin: "stated" }, { name: "a" }]);
    expect(reached("y")).toHaveLength(1);
    expect(model.links("demo.shop.a", "downstream")).toMatchObject([{ kind: "imported" }]);
  });
});

describe("problems", () => {
  it("go to the one action at fault where a loop defines many", async () => {
    const snapshot = await analyze({
      "definitions/all.js":
        '["a", "b"].forEach((name) => publish(name).query(name === "a" ? "SELECT 1 AS x" : "SELECT x FROM demo.shop.a"));',
    });
    const model = new SnapshotModel(snapshot, "shop", await new Linter().lint(snapshot, new Pacer()));
    expect(["a", "b"].map((name) => model.node(`demo.shop.${name}`).warnings)).toEqual([undefined, 1]);
  });
});

describe("assertions", () => {
  it("fold into their one table, unless they alone tie an action to it", async () => {
    const model = await modelOf({
      "a.sqlx": view("SELECT 1 AS x"),
      "b.sqlx": view("SELECT x FROM {a}", 'dependencies: ["plain"]'),
      "c.sqlx": view("SELECT 1 AS x", 'dependencies: ["gate"]'),
      "plain.sqlx": sqlx("assertion", "SELECT x FROM {a}"),
      "gate.sqlx": sqlx("assertion", "SELECT x FROM {a}"),
      "both.sqlx": sqlx("assertion", "SELECT x FROM {a} JOIN {b} USING (x)"),
    });
    expect(
      answer(model, { kind: "overview" })
        .nodes.map(({ name }) => name)
        .sort(),
    ).toEqual(["a", "b", "both", "c", "gate"]);
    expect(model.node("demo.shop.a").assertions).toBe(1);
  });
});

describe("a column's path", () => {
  const pathOf = (model, table, column) =>
    answer(model, { ...FOCUS, centers: [`demo.shop.${table}`], column: { table: `demo.shop.${table}`, column } })
      .path?.edges.map(({ from, to }) => `${short(from.table)}.${from.column} > ${short(to.table)}.${to.column}`)
      .sort();

  it("takes a field through a struct that is passed on whole, and through a star", async () => {
    const model = await modelOf({
      "a.sqlx": declaration(),
      "b.sqlx": view("SELECT * FROM {a}"),
      "c.sqlx": view("SELECT s FROM {b}"),
      "d.sqlx": view("SELECT s.f AS x FROM {c}"),
    });
    expect(pathOf(model, "d", "x")).toEqual(["a.s.f > b.s.f", "b.s.f > c.s.f", "c.s.f > d.x"]);
    expect(pathOf(model, "d", "absent")).toBeUndefined();
  });

  it("ends in a cycle that lengthens the path each time round", async () => {
    const model = await modelOf({ "a.sqlx": view("SELECT s.f AS s FROM {b}"), "b.sqlx": view("SELECT s FROM {a}") });
    expect(pathOf(model, "a", "s")).toContain("b.s.f > a.s");
    expect(embed(model, model.ids()).refs.length).toBeLessThan(100);
  });
});

describe("an exported model", () => {
  it("answers every question about the example project as the server does", async () => {
    const live = await modelOf(readProjectFiles("examples"));
    const asJson = (value) => JSON.parse(JSON.stringify(value));
    const exported = new EmbeddedModel(asJson(embed(live, live.ids())));
    const queries = live.ids().flatMap((table) => [
      { kind: "node", id: table },
      { ...FOCUS, centers: [table] },
      ...live.columns(table).flatMap(({ path }) => [
        { ...FOCUS, centers: [table], column: { table, column: path } },
        { kind: "column", column: { table, column: path }, limit: 20 },
      ]),
    ]);
    expect(queries.length).toBeGreaterThan(200);
    for (const query of [{ kind: "overview" }, { kind: "search", text: "orders.rev" }, ...queries]) {
      expect(asJson(answer(exported, query)), JSON.stringify(query)).toEqual(asJson(answer(live, query)));
    }
  });

  it("holds no SQL of the actions that were left out", async () => {
    const model = await modelOf({ "a.sqlx": view("SELECT 'private' AS x"), "b.sqlx": view("SELECT x FROM {a}") });
    expect(JSON.stringify(embed(model, ["demo.shop.b"]))).not.toContain("private");
  });
});

describe("the column at the cursor", () => {
  it.each([
    ["SELECT x + 1 AS to$0tal FROM {a}", "b.total"],
    ["SELECT $0x FROM {a}", "b.x"],
    ["SELECT a.x$0 FROM {a} AS a", "b.x"],
    ["SELECT $0x + 1 AS total FROM {a}", "a.x"],
    ["SELECT 1 + $0x AS x FROM {a}", "a.x"],
    ["SELECT 1 AS one FROM {a} WHERE $0y > 0", "a.y"],
    ["WITH c AS (SELECT x + y AS $0sum FROM {a}) SELECT sum FROM c", "b.sum"],
    ["SEL$0ECT x FROM {a}", undefined],
  ])("in %s is %s", async (sql, expected) => {
    const { files, cursor } = unmark({ "a.sqlx": view("SELECT 1 AS x, 2 AS y"), "b.sqlx": view(sql) });
    const { action, column } = focusAt(await analyze(files), cursor.file, cursor.offset);
    expect(action).toBe("demo.shop.b");
    expect(column && `${short(column.table)}.${column.column}`).toBe(expected);
  });

  it("picks among the actions of a JavaScript file", async () => {
    const { files, cursor } = unmark({
      "definitions/all.js":
        'publish("z").query("SELECT 1");\npublish("a").query("$0SELECT 2");\npublish("m").query("SELECT 3");',
    });
    expect(focusAt(await analyze(files), cursor.file, cursor.offset).action).toBe("demo.shop.a");
  });
});
