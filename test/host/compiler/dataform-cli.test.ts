import { expect, it } from "vitest";
import { readProjectFiles } from "../../../server/src/host/disk";
import { compileWithDataform } from "../../support/dataform-cli";
import { writeProject } from "../../support/projects";
import { DEPOT, newCompiler, table } from "./support";

function actionsOf(project) {
  return project.actions
    .filter(({ type }) => type !== "test")
    .map(({ id, dependencies, sql }) => [id, { dependencies, sql: sql.map(({ text }) => text.trim()) }]);
}

it.each([
  ["no flags", [], {}],
  [
    "every flag",
    ["--schema-suffix=dev", "--database-suffix=eu", "--table-prefix=my", "--default-schema=x", "--vars=region=south"],
    { schemaSuffix: "dev", databaseSuffix: "eu", tablePrefix: "my", defaultSchema: "x", vars: { region: "south" } },
  ],
])("gives the actions, dependencies and SQL of `dataform compile` with %s", async (_name, flags, options) => {
  const [theirs, project] = await Promise.all([
    compileWithDataform(DEPOT, flags),
    newCompiler().compile(readProjectFiles(DEPOT), options),
  ]);
  const ours = actionsOf(project);
  expect(project.problems).toEqual([]);
  expect(ours).toHaveLength(21);
  expect(Object.fromEntries(ours)).toEqual(theirs);
});

const SETTINGS = "defaultProject: demo\ndefaultDataset: shop\ndefaultLocation: EU\n";
const extension = (mode) => ({
  "workflow_settings.yaml": `${SETTINGS}extension: { name: kit, compilationMode: ${mode}, options: { name: made } }`,
  "node_modules/kit/index.js": `exports.extension = () => ({ compile({ compileConfig }, session) {
    session.publish(compileConfig.extension.options.name).query("select '" + compileConfig.filePaths + "' as x");
  } });`,
  "a.sqlx": table('select x from ${ref("made")}'),
});

it.each([
  [
    "actions that other actions define",
    {
      "includes/checks.js":
        "exports.add = (name) => { operate(`${name}_op`).queries((c) => `select ${c.ref(name)}`); };",
      "a.sqlx": table(
        'js { assert("a_check").query((c) => `select * from ${c.ref("a")}`); publish("lost").query("select 1"); checks.add("a"); }\nselect 1',
      ),
      "b.sqlx": table('select * from ${ref("a")}', "dependOnDependencyAssertions: true"),
      "op.sqlx": 'js { operate("lost_op").queries("select 1"); assert("op_check").query("select 1"); }\nselect 1',
      "check.sqlx":
        'config { type: "assertion" }\njs { assert("lost_check").query("select 1"); declare({ name: "late" }); }\nselect 1',
      "definitions/c.js":
        'publish("c").query(() => { operate("c_op").queries(() => { assert("deep").query("select 2"); return "select 3"; }); return "select 1"; });',
    },
    "a a_check a_op b c c_op check deep late op op_check",
  ],
  [
    "assertions in actions.yaml",
    {
      "definitions/actions.yaml":
        "actions:\n- table: { filename: a.sql, assertions: { uniqueKey: [x], nonNull: [x] } }",
      "definitions/a.sql": "select 1 as x",
    },
    "a shop_a_assertions_rowConditions shop_a_assertions_uniqueKey_0",
  ],
  ["an extension that runs first", extension(1), "a made"],
  ["an extension that runs alone", extension(2), "made"],
])("gives what `dataform compile` does for %s", async (_name, files, names) => {
  const root = writeProject({ "workflow_settings.yaml": SETTINGS, ...files });
  const project = await newCompiler({}, root).compile(readProjectFiles(root), { schemaSuffix: "dev" });
  expect(project.problems).toEqual([]);
  expect(project.actions.map(({ refTarget }) => refTarget.name).sort()).toEqual(names.split(" "));
  const theirs = await compileWithDataform(root, ["--schema-suffix=dev"]);
  expect(Object.fromEntries(actionsOf(project))).toEqual(theirs);
});
