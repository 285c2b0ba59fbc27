import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { skeletonOf } from "../../../server/src/host/compiler/skeleton";
import { textOf } from "../../../server/src/host/compiler/sqlx-code";
import { actionNamed, compile, CORES, expectProblems, filesOf, newCompiler, table } from "./support";

const HELPERS = `module.exports = {
  rounded: (column) => \`ROUND(\${column}, 2)\`,
  fails() { throw new Error("No such metric."); },
  checks(name) { assert("check_" + name).query("SELECT 1"); return ""; },
  loads: () => (require("../definitions/z.sqlx"), ""),
};`;
const CONFIGS = [
  ...['type: "table"', 'type: "incremental", tags: ["a"]', 'type: "view", schema: helpers.rounded("s")', ""],
  ...['type: "table", nonsense: 1', "type: absent", 'type: "table" tags: []', 'type: "assertion" // note\n'],
];
const PLACEHOLDERS = [
  ...['${ref("base")}', "${ ref( 'shop' , 'base' ) }", '${resolve("base")}', '${ref("absent")}', '${ref("a" + "b")}'],
  ...["${self()}", '${helpers.rounded("x")}', '${helpers.rounded("a" + "b")}', '${when(incremental(), "x", "y")}'],
  ...["${helpers.fails()}", "${absent}", "${helpers.absent.x}", "${helpers.checks(name())}", "${helpers.loads()}"],
  ...["${1 +}", '${"}', "${}", "${size = 3}", "${ref()}", "${[1].map((n) => n)}", "${`a${1}`}"],
];
const SQL = [
  ...["SELECT a", " ", "\n", "\r\n", "\r", "\\d", "`t`", "'x'", "$", "{", "}", "é", "\u2028", "\0", "-- note\n"],
  ...["/* `a` */", "-- \\n\n", "-- ${a}\n", '"${1}"', "'", '"', "\n---\n", "\njs{ }", ";"],
];

const sql = fc.array(fc.constantFrom(...SQL), { maxLength: 3 }).map((pieces) => pieces.join(""));
const pattern = fc.record({
  config: fc.constantFrom(...CONFIGS),
  placeholders: fc.array(fc.constantFrom(...PLACEHOLDERS), { maxLength: 3 }),
  texts: fc.array(fc.array(sql, { minLength: 5, maxLength: 5 }), { minLength: 3, maxLength: 3 }),
});

/** Three files of each pattern. A `mark` of their own keeps them from sharing, and moves no offset. */
function filesFrom(patterns, mark) {
  const files = patterns.flatMap(({ config, placeholders, texts }, at) =>
    texts.map(([before, ...after], copy) => {
      const body = placeholders.map((placeholder, place) => after[place] + placeholder).join("");
      return [`p${at}_${copy}.sqlx`, `${before}config { /*${mark(at, copy)}*/ ${config} }${body}${after[3]}`];
    }),
  );
  const others = { "includes/helpers.js": HELPERS, "base.sqlx": table("SELECT 1"), "z.sqlx": table("SELECT 2") };
  return { ...Object.fromEntries(files), ...others };
}

describe.each(CORES)("with core %s", (_, settings) => {
  it("gives files that share their code the SQL, maps and faults of files that do not", async () => {
    const patterns = fc.sample(pattern, { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 300) });
    const [alike, apart] = [
      filesFrom(patterns, () => "----0"),
      filesFrom(patterns, (at, copy) => `${1000 + at}${copy}`),
    ];
    const skeletons = Object.entries(alike).flatMap(([name, text]) => skeletonOf({ path: `/${name}`, text }) ?? []);
    expect(skeletons.length - new Set(skeletons.map(({ chunks }) => textOf(chunks))).size).toBeGreaterThan(150);

    const outcomeOf = async (files) => {
      const project = await compile({ ...settings, ...files }, { sourceMaps: true });
      // A stray quote can make SQL of the config.
      return JSON.parse(JSON.stringify(project).replace(/\/\*[-\d]{5}\*\//g, ""));
    };
    expect(await outcomeOf(alike)).toEqual(await outcomeOf(apart));
  });

  it("runs one function for files that differ in their SQL and their refs", async () => {
    // Only shared code is told its file's name.
    const file = (name) => table(`SELECT '\${__sqlx.fileName}' AS ${name} FROM \${ref("${name}")}`);
    const project = await compile({ ...settings, "a.sqlx": file("b"), "b.sqlx": file("c"), "c.sqlx": file("a") });
    expect(actionNamed(project, "c").sql[0].text).toContain("SELECT 'c' AS a FROM `demo.shop.a`");
  });
});

it("shows a fault in the file of the table, also when its test meets it", async () => {
  const broken = (name) => table(`SELECT 1 AS ${name}, \${[|absent|]}`);
  const test = 'config { type: "test", dataset: "b" }\nSELECT 1';
  const files = { "a.sqlx": broken("a"), "b.sqlx": broken("longer"), "c.sqlx": broken("c"), "t.sqlx": test };
  await expectProblems(files, "absent", "absent", "absent");
});

const three = (text) => Object.fromEntries(["a", "b", "c"].map((name) => [`${name}.sqlx`, text]));
const sqlOf = ({ actions }) => actions.map(({ sql }) => sql[0].text.trim());

it.each([
  ["its text", "new Error().stack"],
  ["its text, unseen", 'new Error()["sta" + "ck"]'],
  [
    "its frames",
    "(Error.prepareStackTrace = (_, sites) => sites.map((site) => site.getFileName()), new Error().stack)",
  ],
])("shows an include its caller on the stack, by %s", async (_, stack) => {
  const helpers = `exports.caller = () => /([^/]+)\\.sqlx/.exec(${stack})[1];`;
  const project = await compile({ "includes/helpers.js": helpers, ...three(table("SELECT ${helpers.caller()}")) });
  expect(sqlOf(project)).toEqual(["SELECT a", "SELECT b", "SELECT c"]);
});

it("gives a file that a script requires its own code", async () => {
  const files = three('config { type: "data" + "Preparation" }\nFROM raw.orders');
  const project = await compile({
    ...files,
    "definitions/0.js": 'require("./c.sqlx"); publish("after").query("SELECT 1");',
  });
  expect(project.problems).toEqual([]);
  expect(project.actions.map(({ target }) => target.name)).toEqual(["a", "after", "b", "c"]);
});

it("keeps the maps of such files right through edits", async () => {
  const files = (sql, helpers) => ({
    "includes/helpers.js": helpers,
    ...Object.fromEntries(["a", "b", "c"].map((name) => [`${name}.sqlx`, table('SELECT ${helpers.rounded("x")}')])),
    "b.sqlx": table(`SELECT ${sql} \${helpers.rounded("x")}`),
  });
  const compiler = newCompiler();
  for (const version of [files("", HELPERS), files("1,", HELPERS), files("1,", `\n${HELPERS}`), files("", HELPERS)]) {
    const { actions } = await compiler.compile(filesOf(version), { sourceMaps: true });
    expect(actions).toEqual((await compile(version, { sourceMaps: true })).actions);
    expect(actions.map(({ file, sql }) => sql[0].scriptMap.files.includes(file))).toEqual([true, true, true]);
  }
});
