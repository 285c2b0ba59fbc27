import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runCli } from "../support/cli";
import { actionsFromDataform } from "../support/dataform-cli";
import { contentsOf, declaration, view, writeProject } from "../support/projects";

const SOURCE = {
  "users.sqlx": view(
    "SELECT 1 AS id, STRUCT('a' AS city, 'b' AS zip) AS address, ['a'] AS tags",
    'columns: { id: "The user.", tags: "All labels.", address: { description: "Home.", columns: { city: "The town." } } }',
  ),
};
const FROM = 'FROM ${ref("users")}';

test.each([
  [
    "a config on one line",
    `config { type: "view" }\nSELECT id AS user_id, id + 1 AS next ${FROM}`,
    'config { type: "view", columns: { user_id: "The user." } }',
  ],
  [
    "an array, but not its elements",
    `config { type: "view" }\nSELECT tags, tag ${FROM}, UNNEST(tags) AS tag`,
    'config { type: "view", columns: { tags: "All labels." } }',
  ],
  [
    "comments and CRLF",
    `config {\r\n  type: "view", // plain\r\n  columns: {\r\n    id: 'Mine.' // kept\r\n  }\r\n}\r\nSELECT id, address.city ${FROM}`,
    `config {\r\n  type: "view", // plain\r\n  columns: {\r\n    id: 'Mine.', // kept\r\n    city: "The town."\r\n  }\r\n}`,
  ],
  [
    "a record that has a description",
    `config { type: "view", columns: { address: 'Mine.' } }\nSELECT address ${FROM}`,
    `config { type: "view", columns: { address: { description: 'Mine.', columns: { city: "The town." } } } }`,
  ],
  [
    "a column that has only a tag, and a built struct",
    `config { type: "view", columns: { id: { bigqueryPolicyTags: ["t"] } } }\nSELECT id, STRUCT(id AS n) AS s ${FROM}`,
    'config { type: "view", columns: { id: { bigqueryPolicyTags: ["t"], description: "The user." }, s: { columns: { n: "The user." } } } }',
  ],
])("writes into %s, once", async (_, text, config) => {
  const root = writeProject({ ...SOURCE, "a.sqlx": text });
  expect((await runCli(["document", root, "--check"])).code).toBe(1);
  expect((await runCli(["document", root, "--write"])).code).toBe(0);
  expect(readFileSync(join(root, "definitions/a.sqlx"), "utf8")).toBe(config + text.slice(text.search(/\r?\nSELECT/)));
  expect(await runCli(["document", root, "--check"])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("Nothing to hand down"),
  });
});

test("names what it leaves alone, the share that is described, and the origins to describe next", async () => {
  const root = writeProject({
    ...SOURCE,
    "other.sqlx": declaration('columns: { id: "Something else." }'),
    "both.sqlx": view("SELECT id FROM {users} UNION ALL SELECT id FROM {other}"),
    "computed.sqlx": view("SELECT id, address.zip FROM {users}", "columns: Object.fromEntries([])"),
    "dotted.sqlx": view(
      "SELECT address FROM {users}",
      'columns: { address: "A.", "address.city": { bigqueryPolicyTags: ["t"] } }',
    ),
    "definitions/loop.js":
      'for (const n of ["x", "y"]) publish(n, { type: "view" }).query((c) => `SELECT id FROM ${c.ref("users")}`);',
  });
  const before = contentsOf(root);
  const { stdout } = await runCli(["document", root, "--write"]);
  expect(stdout.match(/^ {2}.*/gm).map((line) => line.trim())).toEqual([
    "computed (definitions/computed.sqlx): id",
    "dotted (definitions/dotted.sqlx): address.city",
    "x (definitions/loop.js): id",
    "y (definitions/loop.js): id",
    "both.id: other.id, users.id",
    "users.address.zip would cover 3 columns",
  ]);
  expect(stdout).toContain("5 of 13 columns (38%)");
  expect(contentsOf(root)).toEqual(before);
});

test("Dataform compiles any description as it is, and the same SQL", async () => {
  const descriptions = [
    'Two\nlines, "quoted" } { it\'s `a` ${b} // c /* d \\',
    'One line } " \\ ` ${x} //',
    "Größe\t€",
  ];
  const root = writeProject({
    ".sqlx-lineage/schemas/demo.raw.t.json": JSON.stringify(
      descriptions.map((description, at) => ({ name: `c${at}`, description })),
    ),
    "a.sqlx": view("SELECT * FROM raw.t"),
    "b.sqlx": view("SELECT c0 FROM {a}", 'columns: {}, tags: ["x"]'),
    "c.sqlx": view("SELECT c0 FROM {a}", 'columns: { c0: { tags: ["x"] } }, tags: ["y"]'),
  });
  const before = await actionsFromDataform(root);
  expect((await runCli(["document", root, "--write"])).code).toBe(0);
  const after = await actionsFromDataform(root);
  expect(after.map(({ query }) => query)).toEqual(before.map(({ query }) => query));
  expect(after.map(({ actionDescriptor }) => actionDescriptor.columns.map(({ description }) => description))).toEqual([
    descriptions,
    [descriptions[0]],
    [descriptions[0]],
  ]);
});
