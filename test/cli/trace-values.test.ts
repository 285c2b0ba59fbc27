import { expect, test } from "vitest";
import { runCli } from "../support/cli";
import { declaration, sqlx, view, writeProject } from "../support/projects";

const tagged = (column) => `columns: { ${column}: { bigqueryPolicyTags: ["pii"] } }`;
const root = writeProject({
  "users.sqlx": declaration(tagged("email")),
  "a.sqlx": view(
    "SELECT email, LOWER(email) AS low, SHA256(email) AS hashed, IF(email = '', 0, 1) AS flag, JSON_VALUE(body, '$.Mail') AS `=key` FROM {users} ORDER BY email",
  ),
  "b.sqlx": view(
    "SELECT email AS contact, TO_HEX(hashed) AS hex, CONCAT(low, TO_HEX(hashed)) AS both FROM {a}",
    tagged("contact"),
  ),
  "c.sqlx": sqlx("operations", "EXECUTE IMMEDIATE (SELECT MAX(x) FROM raw.q)", 'dependencies: ["b"]'),
});
const trace = async (...args) => (await runCli(["trace", ...args], { cwd: root })).stdout;
const rows = (hops) =>
  hops.map(({ table, column, arrives, policyTags = [] }) =>
    [table.slice(10), column, arrives, ...policyTags].join(" ").trim(),
  );
const VALUES = [
  "a email plain",
  "a hashed masked",
  "a low transformed",
  "b both transformed",
  "b contact plain pii",
  "b hex masked",
];

test("--values-only says how the value arrives, and leaves out what it only chooses or orders", async () => {
  const args = ["users.email", "--downstream", "--format", "json"];
  expect(rows(JSON.parse(await trace(...args, "--values-only")).downstream)).toEqual(VALUES);
  expect(rows(JSON.parse(await trace(...args)).downstream)).toEqual(expect.arrayContaining([...VALUES, "a flag", "a"]));
});

test("--policy-tags lists a tagged copy under its origin, and what gaps leave possible apart", async () => {
  const report = JSON.parse(await trace("--policy-tags", "--values-only", "--format", "json"));
  expect(rows(report.targets)).toEqual(["users email", "b contact"]);
  expect(rows(report.downstream)).toEqual(VALUES);
  expect(report.details.downstream.possible).toMatchObject([{ table: "demo.shop.c", start: { column: "email" } }]);
});

test("--match finds columns and JSON keys, and CSV keeps a name from being a formula", async () => {
  const lines = (await runCli(["trace", "--match", "^mail$", root, "--format", "csv"])).stdout.split("\n");
  expect(lines.slice(1, 3)).toEqual([
    "demo.shop.users,body.Mail,start,0,demo.shop.users,body.Mail,plain,,sure,,",
    "demo.shop.users,body.Mail,downstream,1,demo.shop.a,'=key,transformed,,sure,,",
  ]);
});

test("a link lists its nearest clauses, and says so where one may be too far back", async () => {
  const chain = (length, filterAt) => {
    const step = (at) => `c${at + 1} AS (SELECT f FROM c${at}${filterAt(at) ? ` WHERE f > ${at}` : ""})`;
    const steps = Array.from({ length }, (_, at) => step(at));
    return view(`WITH c0 AS (SELECT f FROM {source}), ${steps.join(", ")} SELECT 1 AS n FROM c${length}`);
  };
  const cwd = writeProject({
    "source.sqlx": declaration(),
    "many.sqlx": chain(300, () => true),
    "far.sqlx": chain(900, (at) => at === 0),
    "too_far.sqlx": chain(1100, (at) => at === 0),
  });
  const { stdout } = await runCli(["trace", "source.f", "--downstream", "--format", "json"], { cwd });
  const links = JSON.parse(stdout).details.downstream.links.map(({ to, operations, operationsCut }) =>
    [to.table, operations[0]?.expression ?? [], operationsCut ?? []].flat().join(" | "),
  );
  expect(links.sort()).toEqual([
    "demo.shop.far | WHERE f > 0",
    "demo.shop.many | WHERE f > 299 | true",
    "demo.shop.too_far | true",
  ]);
  expect((await runCli(["trace", "too_far.n"], { cwd })).stdout).toContain("too far back to list");
});

test("a link lists its 200 nearest operations, and no other link's", async () => {
  const chain = (length) => {
    const steps = Array.from({ length }, (_, at) => `c${at + 1} AS (SELECT n + ${at} AS n FROM c${at})`);
    const last = `SELECT n FROM c${length} UNION ALL SELECT m * 7 FROM {source}`;
    return view(`WITH c0 AS (SELECT n FROM {source} WHERE f > 0), ${steps.join(", ")} ${last}`);
  };
  const cwd = writeProject({ "source.sqlx": declaration(), "short.sqlx": chain(198), "long.sqlx": chain(250) });
  const linksInto = async (target) => {
    const { stdout } = await runCli(["trace", target, "--upstream", "--format", "json"], { cwd });
    return JSON.parse(stdout).details.upstream.links.map(({ from, operations, operationsCut }) =>
      [from.column, operations.length, operations.at(-1).expression, operationsCut ?? []].flat().join(" | "),
    );
  };
  const others = ["f | 1 | WHERE f > 0", "m | 1 | m * 7"];
  expect((await linksInto("short.n")).sort()).toEqual([...others, "n | 200 | n"]);
  expect((await linksInto("long.n")).sort()).toEqual([...others, "n | 200 | n + 51 AS n | true"]);
  expect((await runCli(["trace", "long.n"], { cwd })).stdout).toContain("and over 196 more");
});

test.each([[[]], [["--match", "("]], [["a", ".", "--policy-tags"]]])("refuses %j", async (args) => {
  expect((await runCli(["trace", ...args], { cwd: root })).code).toBe(2);
});
