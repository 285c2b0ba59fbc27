import { expect, test } from "vitest";
import { FOREIGN_FUNCTIONS, FOREIGN_TYPES } from "../../server/src/types/dialects";
import { allFunctions, functionNamed } from "../../server/src/types/functions";
import { exactTypeName, parseType, scalarNamed } from "../../server/src/types/spelling";
import { UNKNOWN } from "../../server/src/types/type";

test("every entry of the catalog has help, and signatures whose types are spelt right", () => {
  const faulty = allFunctions().filter(({ help, forms, signatures }) => {
    const accepted = signatures.flatMap(({ parameters }) => parameters.flatMap(({ accepts }) => accepts.types ?? []));
    const types = [...accepted, ...signatures.map(({ result }) => result(parseType("INT64")))];
    return (
      !help.endsWith(".") ||
      signatures.length === 0 ||
      (types.includes(UNKNOWN) && !/ANY|TABLE|MODEL/.test(forms.join()))
    );
  });
  expect(faulty.map(({ name }) => name)).toEqual([]);
});

test("another dialect's name is not BigQuery's, and its translation is", () => {
  expect(
    [...FOREIGN_FUNCTIONS].filter(([foreign, { name }]) => functionNamed(foreign) || !functionNamed(name)),
  ).toEqual([]);
  expect([...FOREIGN_TYPES].filter(([foreign, { name }]) => scalarNamed(foreign) || !scalarNamed(name))).toEqual([]);
});

test.each([
  ["integer", "INT64"],
  ["NUMERIC(10, 2)", "NUMERIC"],
  ["ARRAY<STRUCT<sku STRING, qty INTEGER>>", "ARRAY<STRUCT<sku STRING, qty INT64>>"],
  ["STRUCT<INT64, BOOLEAN>", "STRUCT<INT64, BOOL>"],
  ["ARRAY<varchar>", undefined],
  ["RECORD", undefined],
])("the type %s of a schema is spelt %s", (text, spelt) => {
  expect(exactTypeName(parseType(text))).toBe(spelt);
});
