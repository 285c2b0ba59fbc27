import fc from "fast-check";
import { expect, test } from "vitest";
import { Pacer } from "../../server/src/analysis/pacer";
import { ProjectFiles } from "../../server/src/project/files";
import { Linter } from "../../server/src/rules/linter";
import { createProject, projectTexts, SETTINGS } from "../support/projects";
import { check, lint, operation, table } from "./support";

test("an ignore comment covers its rules on its own line and the next", async () => {
  await check("undeclared-source", {
    "a.sqlx": table(
      "SELECT 1 AS x FROM\r\n-- sqlx-lineage: ignore hardcoded-table, undeclared-source\r\nraw.a,\r\n[|raw.b|],\r\n" +
        "[|raw.c|], -- sqlx-lineage: ignore undeclared\r\nraw.d -- sqlx-lineage: ignore undeclared-source",
    ),
    "definitions/b.js": '// sqlx-lineage: ignore undeclared-source\npublish("b").query("SELECT x FROM raw.a");',
  });
  await check("lineage-not-enabled", {
    "workflow_settings.yaml": `# sqlx-lineage: ignore lineage-not-enabled\n${SETTINGS}`,
  });
});

test("sqlx-lineage.yaml sets severities", async () => {
  const { all } = await lint({
    "a.sqlx": table("SELECT x FROM raw.a"),
    "sqlx-lineage.yaml": "rules:\n  undeclared-source: error\n  lineage-not-enabled: off",
  });
  expect(all).toMatchObject([{ rule: "undeclared-source", severity: "error", action: "demo.shop.a" }]);
});

test("a file whose diagnostics are unchanged keeps its array", async () => {
  const [engine, linter] = [createProject(), new Linter()];
  const files = ProjectFiles.of(
    projectTexts({ "a.sqlx": table("SELECT x FROM raw.a"), "b.sqlx": table("SELECT 1 AS x") }),
  );
  const before = await linter.lint(await engine.analyze(files), new Pacer());
  const after = await linter.lint(
    await engine.analyze(files.with([["definitions/b.sqlx", table("SELECT 2 AS y")]])),
    new Pacer(),
  );
  expect([...after.keys()]).toEqual(["definitions/a.sqlx", "workflow_settings.yaml"]);
  for (const [path, diagnostics] of after) expect(diagnostics).toBe(before.get(path));
});

const name = fc.constantFrom("a", "b", "c", "dd");
const column = fc.constantFrom("x", "y");
const source = fc
  .tuple(name, fc.constantFrom('${ref("N")}', '${resolve("N")}', "shop.N", "raw.N"))
  .map(([n, form]) => form.replace("N", n));
const query = fc.oneof(
  column.map((c) => `SELECT 1 AS ${c}`),
  fc.tuple(fc.oneof(column, fc.constantFrom("*", "(")), source).map(([c, from]) => `SELECT ${c} FROM ${from}`),
);
const config = fc.oneof(
  fc.constantFrom("", "disabled: true", 'schema: "raw"', 'name: "a"', 'assertions: { nonNull: ["x"] }', "oops: ("),
  column.map((c) => `columns: { ${c}: { bigqueryPolicyTags: ["pii"] } }`),
  name.map((n) => `dependencies: ["${n}"]`),
);
const script = fc
  .tuple(fc.oneof(source, fc.constant("${self()}")), query, fc.boolean())
  .map(([target, select, alters]) =>
    alters ? `ALTER TABLE ${target} ADD COLUMN y INT64` : `CREATE TABLE ${target} AS ${select}`,
  );
const text = fc.oneof(
  { weight: 3, arbitrary: fc.tuple(query, config).map(([sql, keys]) => table(sql, keys)) },
  {
    weight: 2,
    arbitrary: fc.tuple(script, fc.constantFrom("", "hasOutput: true")).map(([sql, keys]) => operation(sql, keys)),
  },
);
const edit = fc.oneof(
  {
    weight: 9,
    arbitrary: fc.tuple(
      name.map((n) => `definitions/${n}.sqlx`),
      fc.tuple(fc.constantFrom("", "\n"), text).map((parts) => parts.join("")),
    ),
  },
  fc.tuple(
    name.map((n) => `definitions/${n}.sqlx`),
    fc.constant(undefined),
  ),
  fc.tuple(
    fc.constant("sqlx-lineage.yaml"),
    fc.constantFrom("rules: { unused-column: hint }", "rules: { unknown-ref: off }"),
  ),
);

test("after any series of edits a linter agrees with a new one", async () => {
  const engine = createProject();
  const property = fc.asyncProperty(fc.array(edit, { minLength: 20, maxLength: 30 }), async (edits) => {
    const linter = new Linter();
    let files = ProjectFiles.of(projectTexts({}));
    for (const change of edits) {
      const snapshot = await engine.analyze((files = files.with([change])));
      expect(await linter.lint(snapshot, new Pacer())).toEqual(await new Linter().lint(snapshot, new Pacer()));
    }
  });
  await fc.assert(property, { seed: 4, numRuns: 10 });
});
