import { describe, expect, it } from "vitest";
import { ProjectFiles } from "../../../server/src/project/files";
import { projectTexts } from "../../support/projects";
import { actionNamed, compile, CORES, expectProblems, newCompiler, table } from "./support";

const READER = { "reader.sqlx": table('select * from ${ref("sales", "a")}') };
const inSales = (sql, config = "") => table(sql, `schema: "sales", ${config}`);

describe.each(CORES)("on core %s", (_major, settings) => {
  it.each([
    ["a placeholder", inSales("select `x`, '\\d',\r\n ${1 + [|nothing|]}"), "nothing is not defined"],
    [
      "a call in a placeholder",
      inSales("select nothing, ${'a'.nothing}, ${[|nothing|]('x')}"),
      "nothing is not defined",
    ],
    ["a call in a js block", inSales("js { const a = [1, [|nothing|]()]; } select 1"), "nothing is not defined"],
    ["double quotes", inSales('select `x`, "${[|nothing|]}"'), "nothing is not defined"],
    ["a js block", inSales("js { const a = null;\n a.[|b|]; } select 1"), "Cannot read properties of null"],
    ["the config", inSales("select 1", "description: [|nothing|]"), "nothing is not defined"],
    ["a pre operation", inSales("pre_operations { ${[|nothing|]} } select 1"), "nothing is not defined"],
    ["the config's syntax", inSales("select 1", 'description: "d" [|tags|]: []'), "Unexpected identifier"],
    ["a config that lacks a comma", inSales("select 1", 'description: "d"[||] // e\r\n tags: []'), 'Expected "," here'],
    ["a line that no comma mends", inSales("select 1", 'description: "d"\n [|tags|] = []'), "Unexpected identifier"],
    ["a placeholder's syntax", inSales("select ${1 + [|*|]}"), "Unexpected token"],
    ["an unfinished js block", inSales("js { const a = [|}|] select 1"), "ends before it is complete"],
    ["an unclosed placeholder", inSales('select [|${|]ref("x") from t'), "never closed"],
    ["an unclosed block", inSales("[|js {|] const a = 1; select 1"), "js block is never closed"],
    ["an unclosed config", '[|config {|] type: "table", schema: "sales"\nselect 1', "config block is never closed"],
    ["an escape in a comment", inSales("select 1 -- C:[|\\u|]sers"), "Double the backslash"],
    ["a misspaced block", '[|config{|] type: "table", schema: "sales" }', "exactly one space"],
    ["an undeclared name", inSales("js { [|a|] = 1; a.b.c; } select 1"), "a is not defined"],
    [
      "a value that core trips on",
      inSales("select 1", "columns: { a: null }").replace("config", "[|config|]"),
      "wrong type",
    ],
    ["the type", 'config { [|type|]: "tabel", schema: "sales" }', "Unrecognized action type"],
    ["throw null", inSales("js { [|throw|] null; } select 1"), "JavaScript threw null"],
    ["a request for fs", inSales('js { [|require|]("fs"); } select 1'), 'no "fs" module'],
    ["a request for process", inSales("select ${[|process|].env.HOME}"), "has no process"],
  ])("places a fault in %s, and the file's readers still compile", async (_name, text, message) => {
    const project = await expectProblems({ ...settings, ...READER, "a.sqlx": text }, message);
    expect(actionNamed(project, "a")).toMatchObject({ type: "table", sql: [], failure: { reason: "compile" } });
    expect(actionNamed(project, "reader").dependencies).toEqual(["demo.sales.a"]);
  });

  it.each([
    [table("select 1", 'columns: { typo: "x" }, [|typo|]: 1'), 'Unexpected property "typo"'],
    [table("select 1", "bigquery: { [|partition|]: 1 }"), 'Unexpected property "partition"'],
    [table("select 1[|;|]\n"), "Semi-colons"],
    [table("select 1\n[|---|]\nselect 2"), "more than one SQL statement"],
    ["select 1\n[|pre_operations|] { select 2 }", "only include pre_operations"],
  ])("places what core refuses in %j", (text, message) => expectProblems({ ...settings, "a.sqlx": text }, message));

  it("places a fault in JavaScript, and keeps what the file had defined", async () => {
    const script = 'publish("a").query("select 1");\npublish("b").query(() => [|x|]);\n[|missing|]();';
    const project = await expectProblems({ ...settings, "definitions/a.js": script }, "x is not", "missing is not");
    expect(project.actions.map(({ failure }) => failure?.reason)).toEqual([undefined, "compile"]);
    expect(project.mayLackActions).toBe(true);
  });

  it("reports an assignment to an undeclared name, and still gives the SQL", async () => {
    const files = {
      "a.sqlx": table('select ${String([|size|] = 3)}, ${size} from ${ref("c")}'),
      "b.sqlx": table("select ${[|size|]}"),
      "c.sqlx": table("select 1"),
    };
    const project = await expectProblems({ ...settings, ...files }, "size is not defined", "size is not defined");
    expect(actionNamed(project, "a").sql[0].text).toContain("select 3, 3 from");
    expect(actionNamed(project, "a").refs).toHaveLength(1);
    expect(actionNamed(project, "b").failure.reason).toBe("compile");
  });

  it("places an unknown key in JavaScript", () =>
    expectProblems({ ...settings, "definitions/a.js": 'publish("a", { [|typo|]: 1 }).query("select 1");' }, "typo"));

  it("reports a broken include once, at the include", async () => {
    const user = table("select ${helpers.x}");
    const files = { "includes/helpers.js": "const x = [|;|]", "a.sqlx": user, "b.sqlx": user };
    const project = await expectProblems({ ...settings, ...files }, "^Unexpected token ';'$");
    expect(project.actions[0].failure.message).toBe("includes/helpers.js: Unexpected token ';'");
  });

  it("names the callers of a function that throws", () => {
    const user = table("select ${helpers.f()}");
    const files = { "includes/helpers.js": 'exports.f = () => { throw [|new|] Error("no"); };' };
    const message = "^no \\(while compiling definitions/a.sqlx and 1 other file\\)$";
    return expectProblems({ ...settings, ...files, "a.sqlx": user, "b.sqlx": user }, message);
  });

  it("reports a missing package once", async () => {
    const project = await expectProblems(
      {
        ...settings,
        "package.json": '{ "dependencies": { "@acme/kit": "1.0.0" } }',
        "definitions/a.js": '[|require|]("@acme/kit")();',
        "includes/kit.js": 'module.exports = require("@acme/kit/more");',
        "b.sqlx": table('select ${kit.x} from ${ref("from_the_kit")}'),
      },
      '"@acme/kit" is not installed.* Run "npm install"',
    );
    expect(project).toMatchObject({ mayLackActions: true, problems: [{ kind: "missing_package" }] });
  });

  it("reports duplicates at each definition, and nothing that follows from them", async () => {
    const twin = table("select 1", '[|name|]: "x", assertions: { nonNull: ["a"] }');
    const files = { "a.sqlx": twin, "b.sqlx": twin, "reader.sqlx": table('select * from ${ref("x")}') };
    const project = await expectProblems({ ...settings, ...files }, "in definitions/b.sqlx", "in definitions/a.sqlx");
    expect(project.actions).toHaveLength(3);
    expect(actionNamed(project, "reader").refs[0].matches).toEqual(["demo.shop.x"]);
  });
});

describe("stand-ins", () => {
  it.each([
    ['config { type: "view", schema: names.sales, tags: [ }', "demo.sales.a", "view", false],
    ['config { hasOutput: true, name: "b", oops }', "demo.shop.b", "operations", false],
    ['config { type: "view", schema: broken.sales }', "demo.shop.a", "view", true],
    ["config { ...broken }", "demo.shop.a", "table", true],
    ['config { description: "open, type: "view" }', "demo.shop.a", "table", true],
    ["select ${", "demo.shop.a", "operations", false],
  ])("names the one for %s", async (text, id, type, mayLackActions) => {
    const project = await compile({ "includes/names.js": 'exports.sales = "sales";', "a.sqlx": text });
    expect(project).toMatchObject({ actions: [{ id, type }], mayLackActions, problems: [{ kind: "error" }] });
  });

  it("keeps the built-in assertions", async () => {
    const { actions } = await compile({ "a.sqlx": table("select ${", 'assertions: { nonNull: ["x"] }') });
    expect(actions[1]).toMatchObject({ parent: "demo.shop.a", sql: [{ role: "query" }] });
  });

  it("has one for a file that cannot be read", async () => {
    const files = ProjectFiles.of(projectTexts({}), new Map([["definitions/a.sqlx", "it is not saved as UTF-8"]]));
    expect(await newCompiler().compile(files, {})).toMatchObject({
      actions: [{ id: "demo.shop.a", type: "table" }],
      problems: [{ message: "definitions/a.sqlx cannot be read: it is not saved as UTF-8." }],
      mayLackActions: true,
    });
  });
});

describe("YAML and JSON", () => {
  it("confines a fault to its entry of actions.yaml", async () => {
    const list = `actions:\n- declaration: { name: a, [|typo|]: 1 }\n- [|view|]: { filename: b.sql }\n- declaration: { name: c }`;
    const { actions } = await expectProblems(
      { "definitions/actions.yaml": list },
      "typo",
      'Cannot find "definitions/b.sql"',
    );
    expect(actions.map(({ type, failure }) => [type, failure?.reason])).toEqual([
      ["declaration", "compile"],
      ["view", "compile"],
      ["declaration", undefined],
    ]);
  });

  it.each([
    [{ "definitions/actions.yaml": "actions: []\n[|actions|]: []" }, "unique"],
    [{ "definitions/actions.yaml": "[|action|]: []" }, 'only "actions"'],
    [{ "definitions/graph.yaml": "name: g\nentities:\n- name: [|Thing|]" }, "needs a data source"],
    [{ "definitions/a.js": 'require("a.json");', "a.json": '{ "a": 1, [|}|]' }, "JSON"],
    [
      { "definitions/actions.yaml": "actions:\n- view: { filename: a.sql }", "definitions/a.sql": "select 1[|;|]\n" },
      "Semi",
    ],
  ])("places the fault in %j", (files, message) => expectProblems(files, message));
});

it("places a description that is undefined at the columns", () =>
  expectProblems({ "a.sqlx": table("select 1", "[|columns|]: { a: undefined }") }, "wrong type"));
