import { expect, test } from "vitest";
import { expressionsOfEdge } from "../../server/src/semantics/edge-expressions";
import { impactOf } from "../../server/src/semantics/impact";
import { printImport } from "../../server/src/sources/import-file";
import { analyze, declaration, view } from "../support/projects";

const places = (hops) =>
  hops.map(({ table, column }) => [table.replace("demo.shop.", ""), column].filter(Boolean).join("."));

test("what an import leaves out of a table is possibly made from any of its inputs", async () => {
  const sources = [{ table: "pg/orders", column: "id", subtype: "IDENTITY" }];
  const outputs = [{ table: "demo.shop.raw", columns: [{ name: "k", sources }] }];
  const jobs = [{ namespace: "airflow", name: "load", inputs: ["pg/orders"], outputs }];
  const snapshot = await analyze({
    ".sqlx-lineage/imports/openlineage.json": printImport({ origin: "openlineage", jobs, datasets: [] }),
    "raw.sqlx": declaration(),
    "q.sqlx": view("SELECT k, j FROM {raw}"),
  });
  const down = impactOf(snapshot, { table: "pg/orders", column: "other" }, "downstream");
  expect([places(down.sure), places(down.possible)]).toEqual([[], ["raw.j", "q.j"]]);
  const up = impactOf(snapshot, { table: "demo.shop.q", column: "j" }, "upstream");
  expect([places(up.sure), places(up.possible)]).toEqual([["raw.j"], ["job:airflow/load", "pg/orders"]]);
});

test("a field behind a struct's star does not come from the fields beside it", async () => {
  const snapshot = await analyze({
    "raw.sqlx": declaration(),
    "q.sqlx": view("SELECT (SELECT AS STRUCT p.*, k AS z) AS s FROM {raw}"),
  });
  expect(places(impactOf(snapshot, { table: "demo.shop.q", column: "s.y" }, "upstream").sure)).toEqual(["raw.p.y"]);
});

test("a very long expression is cut short", async () => {
  const snapshot = await analyze({
    "raw.sqlx": declaration(),
    "q.sqlx": view(`SELECT k${" + 1".repeat(600)} AS n FROM {raw}`),
  });
  const [{ sql }] = expressionsOfEdge(snapshot, snapshot.graph.edgesInto("demo.shop.q", "n")[0]).expressions;
  expect([sql.length, sql.at(-1)]).toEqual([2000, "…"]);
});
