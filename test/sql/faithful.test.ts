import { describe, expect, it } from "vitest";
import { mutationsOf, reprinted, treeOf } from "./faithful";
import { VALID_SQL } from "./support";

describe.each(VALID_SQL)("%s", (sql) => {
  it("has the same tree once it is printed", () => {
    expect(JSON.parse(treeOf(reprinted(sql)) ?? "null")).toEqual(JSON.parse(treeOf(sql)));
  });

  it("has another tree after a change to any one token", () => {
    const tree = treeOf(sql);
    const unseen = [...mutationsOf(sql)].filter((mutation) => treeOf(mutation.sql) === tree);
    expect(unseen.map(({ change, start }) => `${change} at ${sql.slice(start, start + 30)}`)).toEqual([]);
  });
});
