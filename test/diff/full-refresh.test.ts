// When a change calls for an incremental table to be rebuilt.
import { describe, expect, test } from "vitest";
import { sqlx, view } from "../support/projects";
import { diff, place } from "./support";

describe("full refresh", () => {
  const need = async (config, after, before = "SELECT a, b FROM {t}") => {
    const { fullRefresh } = await diff(
      { "q.sqlx": sqlx("incremental", before, config) },
      { "q.sqlx": sqlx("incremental", after, config) },
    );
    return fullRefresh.map((refresh) => `${refresh.need}${refresh.protected ? " protected" : ""}`).join();
  };

  test.each([
    ["IGNORE", "required", "required", "required"],
    ["FAIL", "required", "required", "required"],
    ["EXTEND", "advised", "required", "required"],
    ["SYNCHRONIZE", "advised", "", "required"],
  ])("under %s, a new column: %j; a removed one: %j; a renamed one: %j", async (policy, ...expected) => {
    const needs = [];
    for (const list of ["a, b, c", "a", "a, b AS z"])
      needs.push(await need(`onSchemaChange: "${policy}"`, `SELECT ${list} FROM {t}`));
    expect(needs).toEqual(expected);
  });

  test("a new calculation leaves old rows behind, and `protected` is told", async () => {
    expect(await need("protected: true", "SELECT a + 1 AS a, b FROM {t}")).toBe("advised protected");
  });

  test("a new type needs one", async () => {
    expect(await need("", "SELECT CAST(a AS STRING) AS a, b FROM {t}")).toBe("required");
  });

  const guarded = "${when(incremental(), `DELETE ${self()} WHERE a > 5`)}";
  test.each([
    ...["pre", "post"].map((when) => [
      `SELECT a FROM {t}\n${when}_operations { DELETE \${self()} WHERE a > 5 }`,
      `SELECT a FROM {t}\n${when}_operations { ${guarded} }`,
      "",
    ]),
    ["SELECT a FROM {t}", "SELECT a FROM {t} ${when(incremental(), `WHERE a > 1`)}", ""],
    ["SELECT a FROM {t}", "SELECT a FROM {t} ${when(!incremental(), `WHERE a > 1`)}", "advised"],
    ["SELECT a FROM {t}", "SELECT a FROM {t}\npost_operations { DELETE ${self()} WHERE a > 5 }", "advised"],
  ])("only an edit that a rebuild would show calls for one: %j to %j", async (before, after, expected) =>
    expect(await need("", after, before)).toBe(expected),
  );

  test("a column that arrives through a star counts", async () => {
    const found = await diff(
      { "q.sqlx": sqlx("incremental", "SELECT * FROM {t}") },
      { "t.sqlx": view("SELECT 1 AS a, 2 AS b, 3 AS c, 4 AS d") },
    );
    expect(found.changes.map(place)).toEqual(["t.d"]);
    expect(found.fullRefresh).toMatchObject([{ action: "demo.shop.q", need: "required" }]);
  });
});
