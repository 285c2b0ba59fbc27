import { expect, it } from "vitest";
import { placeKey } from "../../server/src/semantics/action-references";
import { referencesToColumn } from "../../server/src/semantics/column-references";
import { mentionAt } from "../../server/src/semantics/cursor";
import { declaration, view } from "../support/projects";
import { cursorIn } from "./rename/support";

async function check(files) {
  const cursor = await cursorIn(files);
  const places = referencesToColumn(cursor.snapshot, mentionAt(cursor));
  expect(places.map(placeKey).sort()).toEqual(cursor.ranges.map(placeKey).sort());
  return places;
}

it("finds a column from any use, up to its alias and down to the next", () =>
  check({
    "a.sqlx": view("SELECT 1 AS [|id|]", 'assertions: { nonNull: ["[|id|]"] }'),
    "b.sqlx": view(
      "WITH c AS (SELECT * FROM {a}) SELECT [|id|] FROM c JOIN {a} USING ([|id|])",
      'columns: { [|id|]: "x" }',
    ),
    "c.sqlx": view("SELECT [|$0id|] AS id FROM {b}"),
    "d.sqlx": view("SELECT id FROM {c}"),
  }));

it("follows a source's column through open stars", async () => {
  const places = await check({
    "raw.sqlx": declaration('name: "raw"'),
    "other.sqlx": declaration('name: "other"'),
    "b.sqlx": view("SELECT * FROM {raw} WHERE [|city|] != ''"),
    "c.sqlx": view("SELECT [|$0city|] AS town FROM {b}"),
    "d.sqlx": view("SELECT [|city|] AS town FROM {b}, {other}"),
  });
  expect(places.filter(({ uncertain }) => uncertain).map(({ file }) => file)).toEqual(["definitions/d.sqlx"]);
});

it("puts a generated name in its literal", async () => {
  const places = await check({
    "a.sqlx": view("SELECT 1 AS [|$0id|]"),
    "b.sqlx": view('SELECT ${"[|id|]"} AS n FROM {a}'),
  });
  expect(places.filter(({ generated }) => generated).map(({ file }) => file)).toEqual(["definitions/b.sqlx"]);
});
