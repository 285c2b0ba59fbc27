import { afterEach, expect, test, vi } from "vitest";
import { parseYaml } from "../../server/src/text/yaml";

afterEach(() => vi.restoreAllMocks());

test("a template's placeholder is read without a warning that would quote it", () => {
  const warned = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  expect(Object.keys(parseYaml("apiKey: {{ SECRET }}\n").toJS())).toEqual(["apiKey"]);
  expect(warned).not.toHaveBeenCalled();
});

test("a lone CR ends a line", () => {
  expect(parseYaml("a: 1\rb: 2\r").toJS()).toEqual({ a: 1, b: 2 });
});

test("an error does not quote its line", () => {
  const { errors } = parseYaml("apiKey: SECRET: x\n");
  expect(errors).not.toHaveLength(0);
  expect(errors.map((error) => error.message).join()).not.toContain("SECRET");
});
