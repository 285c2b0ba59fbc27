import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { actionNamed, CORES, filesOf, newCompiler, table } from "./support";

const OPTIONS = { sourceMaps: true };
/** It compiles to something else each time, which shows that it ran. */
const BYSTANDER = { "bystander.sqlx": table("select ${Math.random()}") };

async function afterEdit(texts, path, text) {
  const compiler = newCompiler();
  const files = filesOf({ ...BYSTANDER, ...texts });
  const before = await compiler.compile(files, OPTIONS);
  const edited = files.with([[path, text]]);
  const after = await compiler.compile(edited, OPTIONS);
  const fresh = await compiler.compile(edited, OPTIONS, { full: true });
  const others = ({ actions, problems }) => ({
    actions: actions.filter(({ refTarget }) => refTarget.name !== "bystander"),
    problems,
  });
  expect(others(after)).toEqual(others(fresh));
  expect(others(after)).not.toEqual(others(before));
  return actionNamed(after, "bystander") === actionNamed(before, "bystander") ? "its users" : "everything";
}

const LIB = { "includes/lib.js": 'exports.c = "old";' };

describe("an edit to an include", () => {
  it.each([
    ["as a global", { "a.sqlx": table("select ${lib.c}") }],
    ["through the global object", { "a.sqlx": table('select ${globalThis["l" + "ib"].c}') }],
    ["in a config", { "a.sqlx": table("select 1", "tags: [lib.c]") }],
    ["as a name", { "a.sqlx": table("select 1", "name: lib.c"), "b.sqlx": table('select 1 from ${ref("old")}') }],
    ["by require", { "a.sqlx": table('js { const { c } = require("includes/lib"); }\nselect ${c}') }],
    ["by a computed require", { "a.sqlx": table('select ${require("includes/l" + "ib").c}') }],
    ["in a script", { "definitions/a.js": "publish(lib.c).query(`select ${lib.c}`);" }],
    [
      "through another include",
      { "includes/outer.js": 'exports.c = require("./lib").c + "er";', "a.sqlx": table("select ${outer.c}") },
    ],
    [
      "through another include's function",
      { "includes/outer.js": "exports.c = () => lib.c;", "a.sqlx": table("select ${outer.c()}") },
    ],
  ])("that is used %s reruns only its users", async (_, texts) => {
    expect(await afterEdit({ ...LIB, ...texts }, "includes/lib.js", '\nexports.c = "new";')).toBe("its users");
  });

  it.each([
    [
      "a user counts its calls",
      {
        "includes/count.js": "let n = 0; exports.next = () => ++n;",
        "a.sqlx": table("select ${lib.c}, ${count.next()}"),
      },
    ],
    [
      "a user fills a registry",
      {
        "includes/seen.js": "exports.names = [];",
        "definitions/a.js": "seen.names.push(lib.c); publish('a').query(`select ${seen.names}`);",
      },
    ],
    [
      "a user's require defines actions",
      {
        "includes/sources/all.js": 'declare({ name: "raw" });',
        "a.sqlx": table('js { require("includes/sources/all"); }\nselect ${lib.c} from ${ref("raw")}'),
      },
    ],
    [
      "a script's require defines actions",
      {
        "includes/sources/all.js": 'declare({ name: "raw" });',
        "definitions/a.js": 'require("includes/sources/all"); publish(lib.c).query("select 1");',
      },
    ],
    [
      "it used to set a global",
      { "includes/lib.js": 'global.extra = "x";', "a.sqlx": table("select ${typeof extra}") },
    ],
  ])("compiles everything where %s", async (_, texts) => {
    expect(await afterEdit({ ...LIB, ...texts }, "includes/lib.js", 'exports.c = "new";')).toBe("everything");
  });

  it("cannot see the other includes as it loads", async () => {
    const texts = { ...LIB, "includes/other.js": "", "a.sqlx": table("select ${lib.c}") };
    expect(await afterEdit(texts, "includes/lib.js", "exports.c = other.c;")).toBe("its users");
  });
});

const script = (...texts) => fc.constantFrom(...texts, "(", "throw new Error('no');");
const file = (path, text) => fc.tuple(fc.constant(path), text);
const edit = fc.oneof(
  file("includes/low.js", script('exports.c = "x";', '\n\nexports.c = "x";', 'exports.c = "y" + "z";')),
  file(
    "includes/high.js",
    script(
      "exports.f = () => `f(${low.c})`;",
      'const { c } = require("./low"); exports.f = () => c;',
      'exports.f = () => require("./deep/data.json").c;',
    ),
  ),
  file("includes/deep/data.json", fc.constantFrom('{ "c": "x" }', '{ "c": "y" }', "{", undefined)),
  file(
    "definitions/s.js",
    fc.option(script("publish(`s`).query(`select ${high.f()}`);", "declare({ name: low.c });"), { nil: undefined }),
  ),
  file(
    "definitions/a.sqlx",
    fc.constantFrom("${low.c}", "${high.f()}", "${ref('s')}", "${ref('x')}").map((sql) => table(`select ${sql}`)),
  ),
);

it.each(CORES)("on core %s, edits to scripts give what a fresh compile gives, maps and all", async (_, settings) => {
  const [edited, fresh] = [newCompiler(), newCompiler()];
  let files = filesOf({
    ...settings,
    "includes/low.js": "",
    "includes/high.js": "",
    "b.sqlx": table("select ${low.c}"),
  });
  let partials = 0;
  for (const changes of fc.sample(fc.array(edit, { minLength: 1, maxLength: 2 }), { seed: 11, numRuns: 60 })) {
    files = files.with(changes);
    const [got, expected] = await Promise.all([
      edited.compile(files, OPTIONS),
      fresh.compile(files, OPTIONS, { full: true }),
    ]);
    expect({ ...got, partial: false }).toEqual(expected);
    if (got.partial) partials++;
  }
  expect(partials).toBeGreaterThan(40);
});
