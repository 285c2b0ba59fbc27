import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { actionNamed, CORES, filesOf, newCompiler, table } from "./support";

const name = fc.constantFrom("a", "b", "c", "d", "scripted");
const config = fc.oneof(
  fc.constantFrom(
    'type: "table"',
    'type: "view", schema: "other"',
    'type: "incremental", assertions: { nonNull: ["x"] }',
    'type: "table", dependOnDependencyAssertions: true',
    'type: "assertion"',
    'type: "declaration", schema: "shop"',
    'type: "inline"',
    "hasOutput: true",
    "",
    'type: "table", typo: 1',
    'type: "view" "',
  ),
  name.map((other) => `type: "table", name: "${other}"`),
  name.map((other) => `type: "test", dataset: "${other}"`),
  name.map((other) => `type: "view", dependencies: ["${other}"]`),
);
const expression = fc.oneof(
  name.map((other) => `\${ref("${other}")}`),
  name.map((other) => `\${resolve("shop", "${other}")}`),
  name.map((other) => `\${(assert("on_${other}").query((c) => c.ref("${other}")), 1)}`),
  name.map((other) => `\${(operate("${other}").queries("select 1"), 1)}`),
  fc.constantFrom("1", "${self()}", "${shared.value}", "${broken}", "${"),
);
const sqlx = fc
  .tuple(config, fc.array(expression, { maxLength: 3 }))
  .map(([c, sql]) => `config { ${c} } select ${sql}`);
const edit = fc.oneof(
  {
    weight: 12,
    arbitrary: fc.tuple(
      name.map((file) => `definitions/${file}.sqlx`),
      fc.option(sqlx, { nil: undefined }),
    ),
  },
  {
    weight: 1,
    arbitrary: fc.tuple(fc.constant("includes/shared.js"), fc.constantFrom("exports.value = 1;", "(", undefined)),
  },
);
const SCRIPT = `publish("scripted").query((ctx) => ctx.preOps("select 0") + "select " + ctx.ref("a"));
  test("of_b").dataset("b").input("a", "select 1").expect("select 1");`;

describe.each(CORES)("on core %s", (_major, settings) => {
  it("gives what a fresh compile gives, after any series of edits", async () => {
    const [edited, fresh] = [newCompiler(), newCompiler()];
    const options = { schemaSuffix: "dev" };
    let files = filesOf({ ...settings, "definitions/script.js": SCRIPT });
    let partials = 0;
    for (const changes of fc.sample(fc.array(edit, { minLength: 1, maxLength: 2 }), { seed: 7, numRuns: 70 })) {
      files = files.with(changes);
      const [got, expected] = await Promise.all([
        edited.compile(files, options),
        fresh.compile(files, options, { full: true }),
      ]);
      expect({ ...got, partial: false }).toEqual(expected);
      if (got.partial) partials++;
    }
    expect(partials).toBeGreaterThan(30);
  });

  it("evaluates only the edited file, and keeps the objects of unchanged actions", async () => {
    const compiler = newCompiler();
    const counting = table("select ${counter.next()}");
    const files = filesOf({
      ...settings,
      "includes/counter.js": "let n = 0; exports.next = () => ++n;",
      "a.sqlx": table("select 1"),
      "b.sqlx": `${counting} from \${ref("a")}`,
    });
    const first = await compiler.compile(files, {});
    const changed = files.with([["definitions/a.sqlx", counting]]);
    const second = await compiler.compile(changed, {});
    const full = await compiler.compile(changed, {}, { full: true });
    const again = await compiler.compile(changed, {}, { full: true });
    expect([first, second, full].map(({ partial }) => partial)).toEqual([false, true, false]);
    expect(actionNamed(second, "b")).toBe(actionNamed(first, "b"));
    expect([second, full].map((project) => actionNamed(project, "a").sql[0].text.trim())).toEqual([
      "select 2",
      "select 1",
    ]);
    expect(again.actions.every((action, index) => action === full.actions[index])).toBe(true);
  });
});

it("compiles again for a file that code has asked for, and not at all for any other", async () => {
  const compiler = newCompiler();
  const files = filesOf({ "definitions/a.js": 'publish(require("names.json").name).query("select 1");' });
  await compiler.compile(files, {});
  const named = files.with([["names.json", '{ "name": "x" }']]);
  const first = await compiler.compile(named, {});
  const second = await compiler.compile(named.with([["README.md", "Hello"]]), {});
  expect(first).toMatchObject({ actions: [{ id: "demo.shop.x" }], problems: [] });
  expect(second).toEqual(first);
});

it("tells an extension of a new file, and not of an edit", async () => {
  const compiler = newCompiler();
  const files = filesOf({
    "workflow_settings.yaml": "extension: { name: kit/index.js, compilationMode: 1 }",
    "kit/index.js": `exports.extension = () => ({ compile: (request, session) =>
      session.declare({ name: "n" + request.compileConfig.filePaths.length }) });`,
  });
  await compiler.compile(files, {});
  const added = await compiler.compile(files.with([["definitions/a.sqlx", table("select 1")]]), {});
  const edited = await compiler.compile(files.with([["definitions/a.sqlx", table("select 2")]]), {});
  expect(added).toMatchObject({ partial: false, actions: [{ id: "a" }, { id: "n2", file: "kit/index.js" }] });
  expect(edited).toMatchObject({ partial: true, actions: [{ id: "a" }, { id: "n2" }] });
});
