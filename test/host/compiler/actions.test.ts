import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { readProjectFiles } from "../../../server/src/host/disk";
import { SETTINGS, temporaryFolder, writeProject } from "../../support/projects";
import { actionNamed, compile, CORE_2, CORES, DEPOT, filesOf, installCore, newCompiler, table } from "./support";

describe.each(CORES)("on core %s", (major, settings) => {
  it("uses the bundled core", async () => {
    expect(await compile(settings)).toMatchObject({
      core: { version: major === "3" ? "3.0.62" : "2.9.0", bundled: true },
      warehouse: "bigquery",
      defaults: { database: "demo", schema: "shop", location: "EU" },
      problems: [],
    });
  });

  it.each(["name()", 'eval("na" + "me()")', "n\\u0061me()"])("gives a file its context through %s", async (code) => {
    const project = await compile({ ...settings, "a.sqlx": table(`select '\${${code}}'`) });
    expect(actionNamed(project, "a").sql[0].text.trim()).toBe("select 'a'");
  });

  it("refuses a file that core takes for a package's only where Dataform does", async () => {
    const { problems } = await compile({ ...settings, "node_modules_used.sqlx": table("select 1") });
    expect(problems.map(({ message }) => /valid caller/.test(message))).toEqual(major === "2" ? [true] : []);
  });

  it("tells how each name was used, and keeps the SQL whole where one fails", async () => {
    const project = await compile({
      ...settings,
      "a.sqlx": table("select 1"),
      "op.sqlx": "select 1",
      "definitions/twins.js": 'declare({ schema: "x", name: "twin" }); declare({ schema: "y", name: "twin" });',
      "b.sqlx": table(
        '${ref("a")} ${resolve("x", "twin")} ${self()} ${ref("nothing")} ${ref("twin")} ${ref("op")}',
        'dependencies: ["a", "gone"]',
      ),
    });
    const { refs, sql, dependencies } = actionNamed(project, "b");
    expect(project.problems).toEqual([]);
    expect(dependencies).toEqual(["demo.shop.a", "demo.shop.op"]);
    expect(refs.map(({ via, written, matches }) => `${via} ${written.name}: ${matches}`)).toEqual([
      "ref a: demo.shop.a",
      "resolve twin: demo.x.twin",
      "self b: demo.shop.b",
      "ref nothing: ",
      "ref twin: demo.x.twin,demo.y.twin",
      "ref op: demo.shop.op",
      "dependency a: demo.shop.a",
      "dependency gone: ",
    ]);
    expect(sql[0].text).toContain("`__unresolved__.nothing` `__unresolved__.twin` `__unresolved__.op`");
  });

  it("applies suffixes and prefixes to all but declarations", async () => {
    const files = {
      ...settings,
      "a.sqlx": table('select 1 from ${ref("raw")}', 'assertions: { nonNull: ["x"] }'),
      "raw.sqlx": 'config { type: "declaration", schema: "in" }',
    };
    const { actions } = await compile(files, { schemaSuffix: "dev", tablePrefix: "my", defaultDatabase: "p" });
    expect(actions.map(({ id, dependencies, parent }) => [id, dependencies, parent])).toEqual([
      ["p.in.raw", [], undefined],
      ["p.shop_dev.my_a", ["p.in.raw"], undefined],
      ["p.shop_dev.my_shop_a_assertions_rowConditions", ["p.shop_dev.my_a"], "p.shop_dev.my_a"],
    ]);
  });

  it("reads the config", async () => {
    const config = `type: "incremental", tags: ["t"], description: "d", uniqueKey: ["id"], protected: true,
      bigquery: { partitionBy: "day", clusterBy: ["id"] }, columns: { s: { columns: { f: { description: "e", bigqueryPolicyTags: ["p"] } } } }`;
    const { actions } = await compile({ ...settings, "a.sqlx": `config { ${config} } select 1` });
    expect(actions[0].config).toMatchObject({
      tags: ["t"],
      description: "d",
      uniqueKey: ["id"],
      protected: true,
      partitionBy: "day",
      clusterBy: ["id"],
      columns: expect.arrayContaining([{ path: ["s", "f"], description: "e", tags: [], policyTags: ["p"] }]),
    });
  });

  it("puts an incremental_where round the incremental query", async () => {
    const text = 'config { type: "incremental" }select 1 as x -- end\nincremental_where {x > 0}';
    const { actions } = await compile({ ...settings, "a.sqlx": text });
    expect(actions[0].sql.map(({ text }) => text)).toEqual([
      "select 1 as x -- end\n",
      "select * from (select 1 as x -- end\n\n) as subquery where x > 0",
    ]);
  });

  it("finds the call that defines an action in JavaScript", async () => {
    const text = `const make = require("includes/make");\npublish("a", {}).query("select 1");\nmake.table("b");\ntest("t").dataset("a").expect("select 1");`;
    const { actions } = await compile({
      ...settings,
      "includes/make.js": 'exports.table = (name) => publish(name).query("select 2");',
      "definitions/all.js": text,
    });
    expect(actions.map(({ file, definedAt }) => [file, text.slice(definedAt.start, definedAt.end)])).toEqual([
      ["definitions/all.js", 'publish("a", {})'],
      ["definitions/all.js", 'make.table("b")'],
      ["definitions/all.js", 'test("t")'],
    ]);
  });

  it("places an action that a table's code defines at its call, where no name finds it", async () => {
    const text = table('js { assert("check").query("select 1"); make.op(); } select 1');
    const project = await compile({
      ...settings,
      "includes/make.js": 'exports.op = () => operate("op").queries("select 2");',
      "a.sqlx": text,
      "b.sqlx": table('select * from ${ref("check")}'),
    });
    const nested = project.actions.filter(({ nested }) => nested);
    expect(nested.map(({ file, definedAt }) => [file, text.slice(definedAt.start, definedAt.end)])).toEqual([
      ["definitions/a.sqlx", 'assert("check")'],
      ["definitions/a.sqlx", "make.op()"],
    ]);
    expect(actionNamed(project, "b").refs[0].matches).toEqual([]);
  });

  it("compiles a long chain and a cycle", async () => {
    const chain =
      "for (let i = 0; i < 2000; i++) publish(`t${i}`).query((c) => `select * from ${c.ref(`t${(i + 1) % 2000}`)}`);";
    const project = await compile({ ...settings, "definitions/chain.js": chain });
    expect(project.problems).toEqual([]);
    expect(actionNamed(project, "t1999").dependencies).toEqual(["demo.shop.t0"]);
  });
});

describe("other kinds of action", () => {
  it("reads actions.yaml, notebooks, data preparations and tests", async () => {
    const files = readProjectFiles(DEPOT);
    const project = await newCompiler().compile(files, {});
    const { file, definedAt } = actionNamed(project, "vans");
    expect(files.get(file).text.slice(definedAt.start, definedAt.end)).toMatch(/^declaration:[^]*vans$/);
    expect(actionNamed(project, "fleet")).toMatchObject({ type: "view", file: "definitions/yaml/fleet.sql" });
    expect(actionNamed(project, "forecast")).toMatchObject({ type: "notebook", sql: [] });
    expect(actionNamed(project, "prepared")).toMatchObject({ type: "data_preparation", sql: [{ role: "query" }] });
    expect(actionNamed(project, "recent").type).toBe("materialized_view");
    expect(actionNamed(project, "recent_test")).toMatchObject({ id: "test:recent_test", dependencies: [], sql: [] });
    expect(actionNamed(project, "tidy_vans").statedTables).toEqual({
      reads: [{ database: "demo", schema: "raw", name: "vans" }],
      writes: [{ database: "demo", schema: "depot", name: "tidy_vans" }],
    });
  });

  it.each(["\r\n", "\r"])("reads actions.yaml with %j for line ends", async (lineEnd) => {
    const list = ["actions:", "- declaration:", "    name: a"].join(lineEnd);
    expect(await compile({ "definitions/actions.yaml": list })).toMatchObject({ actions: [{ id: "demo.shop.a" }] });
  });

  it("reads a property graph", async () => {
    const graph = `name: net
target_dataset: { dataset_id: graphs }
disabled: true
tags: [daily]
entities:
- { name: A, dataSourceString: p.d.a, keys: id, fields: [id, { name: twice, expression: n * 2 }] }
- { name: C, ref: c, keys: [id], fields: { importAll: true, except: [secret] } }
- { name: D, ref: { name: d, schema: shop, includeDependentAssertions: true }, keys: [id] }
relationships:
- name: B
  dataSourceDataset: { table: b }
  source: { entity: A, joinKeys: [a_id] }
  destination: { entity: C, join_keys: { relationship_columns: [c_id], entity_columns: [id] } }
  labels: [{ name: Knows, fields: [since] }]`;
    const project = await compile(
      {
        "definitions/graph.yaml": graph,
        "c.sqlx": table("select 1"),
        "d.sqlx": table("select 1", 'assertions: { nonNull: ["id"] }'),
      },
      { schemaSuffix: "dev" },
    );
    expect(project.problems).toEqual([]);
    expect(project.actions[0]).toMatchObject({
      type: "property_graph",
      file: "definitions/graph.yaml",
      config: { disabled: true, tags: ["daily"] },
      dependencies: ["demo.shop_dev.c", "demo.shop_dev.d", "demo.shop_dev.shop_d_assertions_rowConditions"],
    });
    expect(project.actions[0].sql[0].text.split("\n")).toEqual([
      "CREATE OR REPLACE PROPERTY GRAPH `demo.graphs_dev.net`",
      "NODE TABLES (",
      "  `p.d.a` AS `A` KEY (id) DEFAULT LABEL PROPERTIES (id, n * 2 AS twice),",
      "  `demo.shop_dev.c` AS `C` KEY (id) DEFAULT LABEL PROPERTIES ALL COLUMNS EXCEPT (secret),",
      "  `demo.shop_dev.d` AS `D` KEY (id) DEFAULT LABEL",
      ")",
      "EDGE TABLES (",
      "  `demo.shop.b` AS `B` SOURCE KEY (a_id) REFERENCES `A` DESTINATION KEY (c_id) REFERENCES `C` (id) LABEL `Knows` PROPERTIES (since)",
      ")",
    ]);
  });

  it("marks SQL that is compiled just in time", async () => {
    const { actions } = await compile({ "definitions/a.js": 'publish("a").jitCode(async () => "select 1");' });
    expect(actions[0].failure.reason).toBe("dynamic_sql");
  });

  it("makes a table wait for its test when the settings say so", async () => {
    const project = await compile({
      "workflow_settings.yaml": `${SETTINGS}includeTestsInCompiledGraph: true`,
      "a.sqlx": table("select 1"),
      "t.sqlx": 'config { type: "test", dataset: "a" } select 1',
    });
    expect(actionNamed(project, "a").dependencies).toEqual(["test:t"]);
  });

  it("pastes in an inline table of core 2", async () => {
    const project = await compile({
      ...CORE_2,
      "a.sqlx": table('select * from ${ref("inner")}'),
      "inner.sqlx": 'config { type: "inline" }select * from ${ref("z")}',
      "z.sqlx": table("select 1"),
    });
    expect(project.actions[0]).toMatchObject({
      dependencies: ["demo.shop.z"],
      sql: [{ text: "\nselect * from (select * from `demo.shop.z`)" }],
    });
  });

  it("spells names as Snowflake does", async () => {
    const project = await compile({
      "dataform.json": '{ "warehouse": "snowflake", "defaultSchema": "s" }',
      "a.sqlx": table('select * from ${ref("b")}'),
      "b.sqlx": table("select 1"),
    });
    expect(project).toMatchObject({ warehouse: "snowflake", problems: [] });
    expect(project.actions[0]).toMatchObject({ id: "S.A", dependencies: ["S.B"], refs: [{ via: "ref" }] });
  });
});

describe("settings", () => {
  it.each([
    "lineage: { enabled: true }",
    "lineage:",
    "lineage: true",
    "lineage.enabled: false",
    "unheardOf: 1",
    "vars: { n: 1, list: [] }",
    "vars: 3",
    "disableAssertions: maybe",
    "vars: [unclosed",
  ])("compiles despite %s", async (line) => {
    const project = await compile({ "workflow_settings.yaml": SETTINGS + line, "a.sqlx": table("select 1") });
    expect(project).toMatchObject({ problems: [], actions: [{ id: "demo.shop.a" }] });
  });

  it.each([{ "workflow_settings.yaml": "" }, { "dataform.json": "{" }, { "workflow_settings.yaml": undefined }])(
    "compiles with no usable settings in %j",
    async (settings) => {
      expect(await compile({ ...settings, "a.sqlx": table("select 1") })).toMatchObject({ actions: [{ id: "a" }] });
    },
  );

  it("drops a config key that a newer core may know", async () => {
    const project = await compile({
      "workflow_settings.yaml": SETTINGS.replace("3.0.62", "3.0.70"),
      "a.sqlx": table(
        "select 1",
        'novel: 1, bigquery: { newer: true, partitionBy: "day" }, columns: { novel: "kept" }',
      ),
      "definitions/b.js": 'publish("b", { type: "view", novel: 1 }).query("select 1");',
      "definitions/actions.yaml": "actions:\n- declaration: { name: c, novel: 1 }",
    });
    expect(project.problems.map(({ kind }) => kind)).toEqual(Array(4).fill("ignored_key"));
    expect(project.actions.map(({ failure }) => failure)).toEqual(Array(3).fill(undefined));
    expect(project.actions[0].config).toMatchObject({ partitionBy: "day", columns: [{ path: ["novel"] }] });
  });
});

describe("a project that pins another core than the one in use", () => {
  const pinning = (version, script) =>
    compile({ "workflow_settings.yaml": SETTINGS.replace("3.0.62", version), "definitions/a.js": script });

  it.each([
    ["3.0.2", 'publish("t", { type: "table", protected: false, tags: ["x"] })'],
    ["3.0.2", 'publish("t", { type: "view", uniqueKey: ["id"], tags: ["x"] })'],
    ["3.0.2", 'publish("t", { type: "table", description: null, tags: "x" })'],
    ["3.0.70", 'publish("t", { type: "incremental", onSchemaChange: "NOVEL", tags: ["x"] })'],
  ])("keeps the whole action with core %s and %s", async (version, call) => {
    const project = await pinning(version, `${call}.query("select 1"); declare({ name: "u" });`);
    expect(project).toMatchObject({ problems: [{ kind: "ignored_key" }], mayLackActions: false });
    expect(project.actions).toMatchObject([{ config: { tags: ["x"] } }, { id: "demo.shop.u" }]);
    expect(project.actions[0].sql[0].text).toBe("select 1");
  });

  it("takes the forms that only an older core has", async () => {
    const project = await pinning(
      "3.0.2",
      `declare({ name: "u", novel: 1 });
      publish("t", "select 1").assertions({ nonNull: ["x"], uniqueKeys: [] }).type("incremental").config({ dependencies: "u" }).protected().tags("x");`,
    );
    expect(project.problems).toMatchObject([{ kind: "ignored_key" }]);
    expect(project.actions).toMatchObject([
      { parent: "demo.shop.t" },
      { type: "incremental", dependencies: ["demo.shop.u"], config: { protected: true, tags: ["x"] } },
      { type: "declaration" },
    ]);
    expect(project.actions[1].sql[0].text).toBe("select 1");
  });

  it("passes over an empty BigQuery option, as an older core does", async () => {
    const options = '{ partitionBy: "", requirePartitionFilter: false, clusterBy: ["x"] }';
    const project = await pinning(
      "3.0.0",
      `publish("t", { type: "table", bigquery: ${options} }).query("select 1 x");`,
    );
    expect(project).toMatchObject({ problems: [], actions: [{ config: { clusterBy: ["x"] } }] });
  });

  it.each([
    ["3.0.2", "typo: 1"],
    ["3.0.62", "protected: false"],
  ])("still has an error where core %s refuses %s", async (version, entry) => {
    const project = await pinning(version, `publish("t", { type: "table", ${entry} }).query("select 1");`);
    expect(project.problems).toMatchObject([{ kind: "error" }]);
  });
});

describe("an extension", () => {
  it.each([
    ["is not installed", 1, "missing_package"],
    ["has a mode that Dataform's CLI passes over", "PROLOGUE", "ignored_key"],
  ])("may define any name if it %s", async (_name, mode, kind) => {
    const project = await compile({
      "workflow_settings.yaml": `${SETTINGS}extension: { name: kit, compilationMode: ${mode} }`,
    });
    expect(project).toMatchObject({ problems: [{ kind, file: "workflow_settings.yaml" }], mayLackActions: true });
    expect(project.lostNames).toBeUndefined();
  });
});

describe("node_modules", () => {
  it("loads packages, theirs, and other files of the project", async () => {
    const root = writeProject({
      "node_modules/kit/package.json": '{ "main": "lib" }',
      "node_modules/kit/lib/index.js": 'module.exports = (name) => publish(name).query(require("@in/ner"));',
      "node_modules/kit/node_modules/@in/ner/index.js": 'module.exports = "select 1";',
    });
    const files = filesOf({
      "definitions/a.js": 'require("kit")(require("../names").first + require("lib/more.yaml").asJson.second);',
      "names.json": '{ "first": "a" }',
      "lib/more.yaml": "second: b",
    });
    expect(await newCompiler({}, root).compile(files, {})).toMatchObject({
      problems: [],
      actions: [{ id: "demo.shop.ab", file: "definitions/a.js", sql: [{ text: "select 1" }] }],
    });
  });

  it("prefers the installed core", async () => {
    const root = temporaryFolder();
    installCore(root);
    const { core } = await newCompiler({}, root).compile(filesOf(CORE_2), {});
    expect(core).toEqual({ version: "3.0.62", bundled: false });
  });

  it("reads the assertions of actions.yaml with a core that knows a caller only from the stack", async () => {
    const root = temporaryFolder();
    installCore(root);
    const bundle = join(root, "node_modules/@dataform/core/bundle.js");
    const code = readFileSync(bundle, "utf8");
    const older = code.replace(/\{if\(!global\.__dataform_current_file\)(throw [^}]*?\));[^}]*\}/, "$1;");
    expect(older).not.toContain("__dataform_current_file");
    writeFileSync(bundle, older);
    const files = filesOf({
      "definitions/actions.yaml": "actions:\n- table: { filename: a.sql, assertions: { nonNull: [x] } }",
      "definitions/a.sql": "select 1 as x",
    });
    expect(await newCompiler({}, root).compile(files, {})).toMatchObject({
      core: { bundled: false },
      problems: [],
      actions: [{ id: "demo.shop.a" }, { parent: "demo.shop.a" }],
    });
  });

  it("falls back on the bundled core when the installed one is damaged", async () => {
    const root = writeProject({
      "node_modules/@dataform/core/package.json": '{ "version": "3.0.9" }',
      "node_modules/@dataform/core/bundle.js": "module.exports = {};",
    });
    expect((await newCompiler({}, root).compile(filesOf({}), {})).core.bundled).toBe(true);
  });
});
