import fc from "fast-check";
import { expect, test } from "vitest";
import { SourceFile } from "../../server/src/project/files";
import { refCallsIn } from "../../server/src/project/ref-sites";
import { configBlockOf, scriptOf } from "../../server/src/sqlx/javascript/script";

const sqlx = (text) => new SourceFile("definitions/a.sqlx", text);

function plain(value) {
  if (value.kind === "object")
    return Object.fromEntries(value.entries.map((entry) => [entry.key.value, plain(entry.value)]));
  return value.kind === "array" ? value.items.map(plain) : (value.value ?? value.kind);
}

test.each([
  [
    "config { a: 'x', \"b\": [`y`, true], default: { c: 1 + 2 }, d /* , e: 1 */ }",
    { a: "x", b: ["y", true], default: { c: "computed" }, d: "computed" },
  ],
  [
    'config { a: "x" + y, b: `${z}`, c: /[,(]/.source, d: p ? "q" : "r" }',
    { a: "computed", b: "computed", c: "computed", d: "computed" },
  ],
  ['config {\n  a: "half\n  , b: "y",\n  c: }', { a: "half", b: "y", c: "computed" }],
  ['config { a: ["x", "y" }', { a: ["x", "y"] }],
  ['config { a: "x", b: {', { a: "x", b: {} }],
])("reads the config of %j", (text, expected) => {
  expect(plain(configBlockOf(sqlx(text)))).toEqual(expected);
});

test("finds refs in js blocks and nested templates, but not in SQL or comments", () => {
  const file = sqlx(
    'js { const a = ctx.ref("s", "a"); // ref("no")\n}\nSELECT ref("no") FROM ${when(x, `${resolve({ name: "b" })}`)}, ${self()} -- ${ref("no")}',
  );
  expect(
    refCallsIn(file).map(({ via, span, name }) => [via, file.text.slice(span.start, span.end), name?.value]),
  ).toEqual([
    ["ref", 'ctx.ref("s", "a")', "a"],
    ["resolve", 'resolve({ name: "b" })', "b"],
    ["self", "self()", undefined],
  ]);
});

test("any text reads, with spans inside it", () => {
  const pieces = fc.constantFrom(..."(){}[]`'\",:./\\\n#@1", "${", "ref", "/*", "0x", "\\u", "😀", "a ");
  const property = fc.property(fc.array(pieces, { maxLength: 40, size: "max" }), (parts) => {
    const text = parts.join("");
    const { calls, strings } = scriptOf(new SourceFile("a.js", text));
    return [...calls, ...strings].every(({ start, end }) => 0 <= start && start <= end && end <= text.length);
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

test("deep nesting needs no stack", () => {
  expect(scriptOf(new SourceFile("a.js", "f(".repeat(50_000))).calls).toHaveLength(50_000);
});
