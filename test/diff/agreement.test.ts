// `lint`, `diff` and `trace` ask one layer, so they cannot contradict each other.
import fc from "fast-check";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { readProjectFiles } from "../../server/src/host/disk";
import { nodeNamed } from "../../server/src/semantics/impact";
import { select } from "../../server/src/semantics/selectors";
import { compareVersions } from "../../server/src/workspace/diff";
import { lint } from "../rules/support";
import { analyze, declaration, sharedProject, sqlx, view } from "../support/projects";

const short = (id) => id.split(".").at(-1);

async function breaksOf(before, after) {
  const { changes } = await compareVersions(sharedProject(), await analyze(before), await analyze(after));
  return changes.flatMap(({ action, column, breaks }) =>
    breaks.map((broken) => `${[short(action), column].filter(Boolean).join(".")} breaks ${short(broken.action)}`),
  );
}

test("a field that reaches its reader through ANY_VALUE breaks it", async () => {
  const files = readProjectFiles(fileURLToPath(new URL("../../examples", import.meta.url)));
  const { path, text } = files.all().find((file) => file.path.endsWith("stg_customers.sqlx"));
  const edited = files.with([[path, text.replace("STRUCT(city, country_code AS country)", "STRUCT(city)")]]);
  expect(await breaksOf(files, edited)).toContain("stg_customers.address.country breaks newsletter_audience");
});

test.each([
  'bigquery: { updatePartitionFilter: "day > CURRENT_DATE() - 3" }',
  'bigquery: { partitionBy: "DATE_TRUNC(day, MONTH)" }',
  'bigquery: { clusterBy: ["day"] }',
  'columns: { day: "When" }',
])("removing a column that %s names is breaking, also behind a star", async (config) => {
  const make = (columns) => ({
    "a.sqlx": sqlx("incremental", `SELECT ${columns}`, `uniqueKey: ["id"], ${config}`),
    "b.sqlx": sqlx("incremental", "SELECT * FROM {a}", `uniqueKey: ["id"], ${config}`),
  });
  expect(await breaksOf(make("1 AS id, CURRENT_DATE() AS day"), make("1 AS id"))).toEqual([
    "a.day breaks a",
    "a.day breaks b",
  ]);
});

test("of two tables that lose a name, the one that was read from is blamed, even with the rule off", async () => {
  const make = (columns) => ({
    "sqlx-lineage.yaml": "rules: { unknown-column: off }",
    "a.sqlx": view(`SELECT ${columns}`),
    "b.sqlx": view(`SELECT ${columns}`),
    "c.sqlx": view("SELECT x.n FROM {a} AS x JOIN {b} USING (id)"),
  });
  expect(await breaksOf(make("1 AS id, 2 AS n"), make("1 AS id"))).toEqual(["a.n breaks c"]);
});

test("a saved schema that shows a name to be wrong is breaking, and a finding that was there before is not", async () => {
  const files = { "raw.sqlx": declaration(), "a.sqlx": view("SELECT nope FROM {raw}") };
  const withSchema = { ...files, ".sqlx-lineage/schemas/demo.shop.raw.json": '[{ "name": "id" }]' };
  expect(await breaksOf(files, withSchema)).toEqual(["a breaks a"]);
  expect(
    await breaksOf(withSchema, { ...withSchema, "a.sqlx": view("-- moved\nSELECT 1 AS n, nope FROM {raw}") }),
  ).toEqual([]);
});

test.each([
  ["on an action", "actions: { copy: { inputs: [users], columns: { contact: [users.email] } } }"],
  [
    "on a job that fills the table",
    "jobs: { Sync: { inputs: [users], outputs: [copy], columns: { contact: [users.email] } } }",
  ],
  [
    "on a job that fills its source",
    "jobs: { Sync: { inputs: [users], outputs: [raw], columns: { contact: [users.email] } } }",
  ],
])("a policy tag is followed through lineage that is stated %s", async (_, stated) => {
  const { all } = await lint({
    "sqlx-lineage.yaml": `lineage: { ${stated} }`,
    "users.sqlx": sqlx("table", 'SELECT "a" AS email', 'columns: { email: { bigqueryPolicyTags: ["pii"] } }'),
    "raw.sqlx": declaration(),
    "copy.sqlx": sqlx("table", "SELECT contact FROM {raw}"),
  });
  expect(all.filter(({ rule }) => rule === "policy-tag-lost")).toMatchObject([
    { file: "definitions/copy.sqlx", message: expect.stringContaining("demo.shop.users.email") },
  ]);
});

test("a misspelt name gets the same suggestion everywhere", async () => {
  const { snapshot, all } = await lint({
    "users.sqlx": view("SELECT 1 AS email"),
    "a.sqlx": view("SELECT 1 FROM {uesrs}"),
    "sqlx-lineage.yaml": "lineage: { consumers: { Sheet: { inputs: [uesrs] } } }",
  });
  const suggestion = 'Did you mean "users"?';
  expect(all.filter(({ message }) => message.includes(suggestion))).toHaveLength(2);
  expect(() => nodeNamed(snapshot, "uesrs")).toThrow(suggestion);
  expect(() => nodeNamed(snapshot, "uesrs.email")).toThrow(suggestion);
  expect(() => select(snapshot, ["uesrs+"])).toThrow(suggestion);
  expect(() => nodeNamed(snapshot, "users.emial")).toThrow('Did you mean "email"?');
});

const ROOT = { items: ["1 AS id", "2 AS n", "3 AS m"], fields: ["1 AS p", "2 AS q"], name: "t0" };
const rootFile = ({ items, fields, name }) =>
  view(`SELECT ${[...items, `STRUCT(${fields.join(", ")}) AS s`].join(", ")}`, `name: "${name}"`);

/** Each keeps `id` and `s`, so that any can read any other. */
const READERS = [
  (from) => view(`SELECT * FROM {${from}}`),
  (from) => view(`SELECT id, s FROM {${from}}`),
  (from) => view(`SELECT id, ANY_VALUE(s) AS s FROM {${from}} GROUP BY id`),
  (from) => view(`SELECT id, IF(id > 0, s, NULL) AS s FROM {${from}} WHERE s.p > 0`),
  (from) => view(`WITH w AS (SELECT * FROM {${from}}) SELECT id, STRUCT(s.q AS p, 1 AS q) AS s FROM w`),
  (from) => view(`SELECT a.id, a.s, b.n FROM {${from}} AS a JOIN {t0} AS b USING (id)`),
  () => view("SELECT * EXCEPT (m) FROM {t0}"),
  () => sqlx("table", "SELECT * FROM {t0}", 'bigquery: { clusterBy: ["n"] }'),
  (from) => sqlx("table", `SELECT * FROM {${from}}`, 'assertions: { rowConditions: ["s.q > 0"] }'),
];

const EDITS = [
  ...[1, 2].flatMap((at) => [
    (root) => ({ ...root, items: root.items.toSpliced(at, 1) }),
    (root) => ({ ...root, items: root.items.map((item, index) => (index === at ? `${item}_2` : item)) }),
  ]),
  (root) => ({ ...root, fields: root.fields.slice(0, 1) }),
  (root) => ({ ...root, fields: root.fields.slice(-1) }),
  (root) => ({ ...root, fields: [...root.fields, `9 AS r${root.fields.length}`] }),
  (root) => ({ ...root, items: [...root.items, `9 AS extra${root.items.length}`] }),
  (root) => ({ ...root, items: root.items.map((item) => `5 + ${item}`) }),
  (root) => ({ ...root, name: "other" }),
];

test("a change is breaking exactly when it gives an untouched action a finding about a missing name", async () => {
  const MISSING = ["unknown-column", "config-unknown-column", "unknown-ref"];
  const readers = fc.array(fc.tuple(fc.constantFrom(...READERS), fc.nat()), { minLength: 1, maxLength: 4 });
  const edits = fc.array(fc.constantFrom(...EDITS), { minLength: 1, maxLength: 2 });
  const outcomes = [];
  const property = fc.asyncProperty(readers, edits, async (readers, edits) => {
    const rest = Object.fromEntries(
      readers.map(([make, from], at) => [`t${at + 1}.sqlx`, make(`t${from % (at + 1)}`)]),
    );
    const [before, after] = [ROOT, edits.reduce((root, edit) => edit(root), ROOT)].map((root) => ({
      ...rest,
      "t0.sqlx": rootFile(root),
    }));
    const withFindings = async (files) =>
      (await lint(files)).all.flatMap(({ rule, action }) => (MISSING.includes(rule) ? short(action) : []));
    expect(await withFindings(before)).toEqual([]);
    const [expected, broken] = [await withFindings(after), await breaksOf(before, after)];
    expect(broken.length > 0).toBe(expected.length > 0);
    expect(broken.map((line) => line.split(" ").at(-1))).toEqual(expect.arrayContaining(expected));
    outcomes.push(broken.length > 0);
  });
  await fc.assert(property, { seed: 20312, numRuns: 120 });
  expect([true, false].map((outcome) => outcomes.filter((each) => each === outcome).length > 30)).toEqual([true, true]);
});
