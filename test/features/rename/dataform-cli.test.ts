import { expect, test } from "vitest";
import { compileWithDataform } from "../../support/dataform-cli";
import { sqlx, view, writeProject } from "../../support/projects";
import { rename } from "./support";

const project = (table, column, cursor = {}) => ({
  "a.sqlx": sqlx("table", `SELECT 1 AS ${cursor.column ?? ""}${column}`, `name: "${cursor.table ?? ""}${table}"`),
  "b.sqlx": view(`SELECT ${column} FROM {${table}}`, `assertions: { nonNull: ["${column}"] }`),
  "op.sqlx": sqlx("operations", `DELETE {${table}} WHERE ${column} < 0`, `dependencies: ["${table}"]`),
});

test.each([
  ["a column", { column: "$0" }, "total", project("orders", "total")],
  ["an action", { table: "$0" }, "sales", project("sales", "amount")],
])("after %s is renamed, Dataform compiles what it would had the name been typed", async (_, cursor, name, typed) => {
  const { text } = await rename(project("orders", "amount", cursor), name);
  const renamed = writeProject(Object.fromEntries(Object.keys(typed).map((path) => [path, text(path)])));
  for (const flags of [[], ["--schema-suffix=dev"]]) {
    const [ours, theirs] = await Promise.all(
      [renamed, writeProject(typed)].map((root) => compileWithDataform(root, flags)),
    );
    expect(Object.keys(ours)).toHaveLength(4);
    expect(ours).toEqual(theirs);
  }
});
