import { describe, expect, test } from "vitest";
import { KNOWN, readAnswers, resolve, UNKNOWN, verdictOn } from "./judge";

const WRONG = ["false error", "wrong type"];
const having = (cases, catalog, verdicts) => cases.filter((each) => verdicts.includes(verdictOn(each, catalog)));

describe("the written statements", () => {
  const cases = readAnswers("written.txt");

  test.each(cases)("$sql", (each) => {
    expect(verdictOn(each, KNOWN), JSON.stringify(resolve(each.sql, KNOWN))).toBe(
      each.answer.startsWith("refused") ? "caught" : "right",
    );
    expect(WRONG).not.toContain(verdictOn(each, UNKNOWN));
  });

  test("one fault gives one error", () => {
    expect(cases.filter(({ sql }) => resolve(sql, KNOWN).problems.length > 1)).toEqual([]);
  });

  test("half-typed text raises nothing but a syntax error, or what the shorter statement deserves", () => {
    const valid = cases.filter(({ answer }) => !answer.startsWith("refused"));
    const unfinished = valid.flatMap(({ sql }) => [...sql.matchAll(/\(/g)].map(({ index }) => sql.slice(0, index + 1)));
    const kinds = unfinished.flatMap((sql) => resolve(sql, KNOWN).problems.map(({ kind }) => kind));
    expect(new Set(kinds)).toEqual(new Set(["syntax"]));
  });
});

describe("the generated statements", () => {
  const cases = readAnswers("generated.txt");

  test("have no false error and no wrong type, with or without the schemas", () => {
    expect(having(cases, KNOWN, [...WRONG, "untyped"])).toEqual([]);
    expect(having(cases, UNKNOWN, WRONG)).toEqual([]);
  });

  test("have nine faults in ten caught", () => {
    expect(having(cases, KNOWN, ["caught"]).length).toBeGreaterThan(9 * having(cases, KNOWN, ["missed"]).length);
  });
});
