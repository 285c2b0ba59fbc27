// Edits that change how actions and projects are linked.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { ProjectFiles } from "../../server/src/project/files";
import { Project } from "../../server/src/workspace/project";
import { declaration, projectTexts, SETTINGS, sqlx, temporaryFolder, view } from "../support/projects";

const ONE = "SELECT 1 AS x, 2 AS y";

/** Each linked project is named after its default dataset. */
function open(own, linked = {}) {
  const parent = temporaryFolder();
  for (const name of ["main", ...Object.keys(linked)]) mkdirSync(join(parent, name));
  const project = new Project(join(parent, "main"));
  onTestFinished(() => project.dispose());
  const filesOf = (texts, dataset) =>
    ProjectFiles.of(projectTexts({ ...texts, "workflow_settings.yaml": SETTINGS.replace("shop", dataset) }));
  const links = Object.entries(linked).map(([name, texts]) => ({
    name,
    folder: `../${name}`,
    files: filesOf(texts, name),
  }));
  return { project, files: filesOf(own, "shop").withLinked(links) };
}

const saving = (files, texts) =>
  files.edited({ edits: [], newFiles: Object.entries(texts).map(([file, text]) => ({ file, text })) });

test("an action still waits for an ALTER when another project declares it", async () => {
  const { project, files } = open(
    {
      "t.sqlx": view(ONE),
      "rename.sqlx": sqlx("operations", "ALTER TABLE {t} RENAME COLUMN x TO z"),
      "reader.sqlx": view("SELECT * FROM {t}", 'dependencies: ["rename"]'),
    },
    { core: { "reader.sqlx": declaration('schema: "shop"') } },
  );
  const { columns } = (await project.analyze(files)).schemaOf("demo.shop.reader");
  expect(columns.map(({ name }) => name)).toEqual(["z", "y"]);
});

test("a routine that moves to a linked project no longer comes before that project's own", async () => {
  const routine = (body) => sqlx("operations", `CREATE FUNCTION shop.f(p INT64, q INT64) AS (${body})`);
  const idle = sqlx("operations", "SELECT 1");
  const { project, files } = open(
    { "t.sqlx": view(ONE), "caller.sqlx": view("SELECT shop.f(x, y) AS v FROM {t}"), "a.sqlx": routine("p") },
    { core: { "b.sqlx": routine("q"), "c.sqlx": idle } },
  );
  const sourcesIn = async (version) =>
    (await project.analyze(version)).graph.edgesInto("demo.shop.caller", "v").map(({ from }) => from.column);
  expect(await sourcesIn(files)).toEqual(["x"]);
  const moved = saving(files, { "definitions/a.sqlx": idle, "../core/definitions/c.sqlx": routine("p") });
  expect(await sourcesIn(moved)).toEqual(["x", "y"]);
});

test("an edit that changes how the projects join has no preview", async () => {
  const path = "definitions/t.sqlx";
  const { project, files } = open({ "t.sqlx": view(ONE, 'schema: "core"') }, { core: { "t.sqlx": view(ONE) } });
  const base = await project.analyze(files);
  const previewOf = (text) => project.preview(base, saving(files, { [path]: text }), path);
  expect(await previewOf(view("SELECT 3 AS z", 'schema: "core"'))).toBeDefined();
  expect(await previewOf(declaration('schema: "core"'))).toBeUndefined();
});

test("nor has one that moves an assertion, for which others wait by what it checks", async () => {
  const check = (table) => sqlx("assertion", `SELECT x FROM {${table}}`);
  const { project, files } = open({
    "source.sqlx": view(ONE),
    "t.sqlx": view("SELECT x FROM {source}", "dependOnDependencyAssertions: true"),
    "check.sqlx": check("source"),
  });
  const path = "definitions/check.sqlx";
  const edited = saving(files, { [path]: check("t") });
  expect(await project.preview(await project.analyze(files), edited, path)).toBeUndefined();
});

test("nor has one that refers to an action which only the compiler knows yet", async () => {
  const { project, files } = open({ "a.sqlx": view(ONE), "reader.sqlx": view(ONE) });
  const base = await project.analyze(files);
  const renamed = saving(files, { "definitions/a.sqlx": view(ONE, 'name: "b"') });
  await project.analyze(renamed);
  const path = "definitions/reader.sqlx";
  expect(await project.preview(base, saving(renamed, { [path]: view("SELECT x FROM {b}") }), path)).toBeUndefined();
});

test("renaming the last action of one linked project leaves those of the next as they are", async () => {
  const { project, files } = open({}, { staging: { "z.sqlx": view(ONE) }, core: { "a.sqlx": view(ONE) } });
  const before = await project.analyze(files);
  const after = await project.analyze(saving(files, { "../staging/definitions/z.sqlx": view(ONE, 'name: "zz"') }));
  expect(after.allActions.filter((action) => !before.allActions.includes(action)).map(({ id }) => id)).toEqual([
    "demo.staging.zz",
  ]);
});

test("the slots of a name that is typed again and again are given back", async () => {
  const { project, files } = open({ "t.sqlx": view(ONE) });
  const sizes = [];
  for (let round = 0; round < 150; round++) {
    const renamed = saving(files, { "definitions/t.sqlx": view(ONE, `name: "t${round}"`) });
    sizes.push((await project.analyze(renamed)).bySlot.length);
  }
  expect(Math.max(...sizes)).toBeLessThan(110);
});
