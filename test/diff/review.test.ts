// What a reviewer is told: every setting, the old and new text, one entry for a cause, and what to run.
import { describe, expect, test } from "vitest";
import { diffMarkdown } from "../../server/src/formats/diff-markdown";
import { failsReview, headlineOf } from "../../server/src/formats/diff-review";
import { diffText } from "../../server/src/formats/diff-text";
import { SETTINGS, sqlx, view } from "../support/projects";
import { diff, review, short } from "./support";

const told = ({ before, after }) => [before, after].map((side) => (side ? `${side.line}: ${side.text}` : "-"));

describe("config", () => {
  const table = (config, type = "table") => sqlx(type, "SELECT a, b, CURRENT_DATE() AS d FROM {t}", config);
  const changed = async (before, after, type?) =>
    (await diff({ "q.sqlx": table(before, type) }, { "q.sqlx": table(after, type) })).changes;
  const partitioned = (more) => `bigquery: { partitionBy: "d", ${more} }`;
  const tagged = (tag) => `columns: { a: { description: "x", bigqueryPolicyTags: [${tag}] } }`;

  test.each([
    [tagged('"pii"'), tagged(""), "columns.a.bigqueryPolicyTags", "protection"],
    [tagged('"pii"'), "", "columns.a.bigqueryPolicyTags", "protection"],
    [tagged('"pii"'), tagged('"open"'), "columns.a.bigqueryPolicyTags", "protection"],
    ["", tagged('"pii"'), "columns.a.bigqueryPolicyTags", undefined],
    [
      partitioned("partitionExpirationDays: 3650"),
      partitioned("partitionExpirationDays: 3"),
      "partitionExpirationDays",
      "data",
    ],
    [partitioned(""), partitioned("partitionExpirationDays: 3"), "partitionExpirationDays", "data"],
    [
      partitioned("partitionExpirationDays: 3"),
      partitioned("partitionExpirationDays: 30"),
      "partitionExpirationDays",
      undefined,
    ],
    [partitioned("partitionExpirationDays: 3"), partitioned(""), "partitionExpirationDays", undefined],
    [partitioned("requirePartitionFilter: true"), partitioned(""), "requirePartitionFilter", "protection"],
    ['bigquery: { labels: { team: "a" } }', 'bigquery: { labels: { team: "b" } }', "labels.team", undefined],
    ['bigquery: { additionalOptions: { kms_key_name: "k" } }', "", "additionalOptions.kms_key_name", "protection"],
    ['tags: ["daily"]', 'tags: ["dialy"]', "tags", undefined],
    ["", "hermetic: true", "hermetic", undefined],
    ["", "disabled: true", "disabled", undefined],
    ["", 'dependencies: ["raw"]', "dependencies", undefined],
  ])("%s to %s is a change of %s, which loses %s", async (before, after, setting, loses) => {
    expect((await changed(before, after)).map((change) => [change.setting, change.loses])).toEqual([[setting, loses]]);
  });

  test.each([
    ['description: "a", columns: { a: "x" }', 'description: "b", columns: { a: "y", b: "z" }'],
    ['tags: ["a", "b"]', 'tags: ["b", "a"]'],
    ["", "disabled: false"],
    ["", 'dependencies: ["t"]'],
    ['assertions: { nonNull: ["a", "b"] }', 'assertions: { nonNull: ["b", "a"] }'],
  ])("%s to %s is none", async (before, after) => expect(await changed(before, after)).toEqual([]));

  test("a value is shown before and after, each at its line", async () => {
    const [change] = await changed(
      partitioned("\npartitionExpirationDays: 3650"),
      partitioned("\n\npartitionExpirationDays: 3"),
    );
    expect(change.edits.map(told)).toEqual([["2: partitionExpirationDays: 3650", "3: partitionExpirationDays: 3"]]);
  });

  test("an incremental table that becomes a table loses its guard and its history", async () => {
    const { changes } = await diff({ "q.sqlx": table("protected: true", "incremental") }, { "q.sqlx": table("") });
    expect(changes.map(({ loses, edits }) => [loses, ...told(edits[0])])).toEqual([
      ["protection", "1: protected: true", "-"],
      ["data", '1: type: "incremental"', '1: type: "table"'],
    ]);
  });

  test.each([
    ["a AS z", 'columns: { z: { bigqueryPolicyTags: ["pii"] } }', []],
    ["a AS z", "", ["columns.a.bigqueryPolicyTags"]],
    ["b", "", []],
  ])("a policy tag must follow its column to %s, or go with it", async (list, config, lost) => {
    const { changes } = await diff(
      { "q.sqlx": sqlx("table", "SELECT a FROM {t}", tagged('"pii"')) },
      { "q.sqlx": sqlx("table", `SELECT ${list} FROM {t}`, config) },
    );
    expect(changes.flatMap(({ loses, setting }) => (loses ? setting : []))).toEqual(lost);
  });

  test("a new row condition is one change, and a lost one is lost protection", async () => {
    const [one, two] = ['["a > 0"]', '["a > 0", "b < 9"]'].map((list) => `\nassertions: { rowConditions: ${list} }`);
    const summary = (changes) => changes.map(({ loses, edits }) => [loses, ...told(edits[0])]);
    expect(summary(await changed(one, two))).toEqual([[undefined, "-", '2: rowConditions: ["b < 9"]']]);
    expect(summary(await changed(two, one))).toEqual([["protection", '2: rowConditions: ["b < 9"]', "-"]]);
    expect(await changed(one, "")).toMatchObject([{ kind: "removed", loses: "protection" }]);
    expect(summary(await changed('assertions: { uniqueKey: ["a"] }', 'assertions: { uniqueKey: ["a", "b"] }'))).toEqual(
      [["protection", '1: uniqueKey: ["a"]', '1: uniqueKey: ["a", "b"]']],
    );
  });

  test("losses come first, then what breaks", async () => {
    const files = {
      "a.sqlx": view("SELECT 1 AS n"),
      "q.sqlx": view("SELECT c FROM {t}"),
      "y.sqlx": table(partitioned("")),
      "z.sqlx": table(tagged('"pii"')),
    };
    const found = await review(files, {
      "a.sqlx": view("SELECT 2 AS n"),
      "t.sqlx": view("SELECT 1 AS a, 2 AS b"),
      "y.sqlx": table(partitioned("partitionExpirationDays: 1")),
      "z.sqlx": table(""),
    });
    expect(found.entries.map(({ actions }) => short(actions[0].action))).toEqual(["z", "y", "t", "a"]);
    expect(headlineOf(found)).toMatch(
      /^4 changes in 4 actions since main; 1 loses protection; 1 loses data; 1 breaking; 1 new error/,
    );
  });

  test("the project's own settings are listed", async () => {
    const found = await review({}, { "workflow_settings.yaml": SETTINGS.replace("EU", "US") });
    expect(found.diff.settings.map(told)).toEqual([['3: defaultLocation: "EU"', '3: defaultLocation: "US"']]);
    expect(headlineOf(found)).toBe("No action has changed since main; 1 project setting changed.");
  });

  test.each([
    ["defaultDataset: shop", "defaultDataset: [shop"],
    ["defaultDataset", "defaultDatset"],
  ])("settings with %s as %s are not compared", async (right, wrong) => {
    const found = await review({}, { "workflow_settings.yaml": SETTINGS.replace(right, wrong) });
    expect(found.diff.changes).toEqual([]);
    expect(headlineOf(found)).toMatch(/^The settings cannot be read.*workflow_settings\.yaml:\d/);
    expect(failsReview(found)).toBe(true);
  });
});

describe("before and after", () => {
  const long = (n) =>
    `SELECT CASE ${Array.from({ length: 30 }, (_, at) => `\nWHEN a = ${at} THEN ${at === 20 ? n : 0}`).join("")} END AS v FROM {t}`;
  test.each([
    ["SELECT a\nFROM {t}\nWHERE b > 1", "SELECT a\nFROM {t}\n\nWHERE b > 2", [["4: WHERE b > 1", "5: WHERE b > 2"]]],
    ["SELECT a FROM {t}", "SELECT a FROM {t} LIMIT 5", [["-", "2: LIMIT 5"]]],
    [
      "SELECT a FROM {t} JOIN {raw} r ON r.k = b",
      "SELECT a FROM {t} LEFT JOIN {raw} r ON r.k = b",
      [["2: JOIN", "2: LEFT JOIN"]],
    ],
    ["SELECT a, b FROM {t}", "SELECT a FROM {t}", [["2: b", "-"]]],
    ["SELECT a AS x FROM {t}", "SELECT a AS y FROM {t}", [["2: a AS x", "2: a AS y"]]],
    [
      "WITH w AS (SELECT a * 2 AS x FROM {t})\nSELECT x + 1 AS y FROM w",
      "WITH w AS (SELECT a * /* more */ 3 AS x FROM {t})\nSELECT x + 1 AS y FROM w",
      [["2: a * 2 AS x", "2: a * 3 AS x"]],
    ],
    [
      "WITH w AS (SELECT a * 2 AS x, b * 3 AS z FROM {t})\nSELECT x AS y FROM w",
      "WITH w AS (SELECT a * 2 AS x, b * 3 AS z FROM {t})\nSELECT z AS y FROM w",
      [["3: x AS y", "3: z AS y"]],
    ],
    [
      "SELECT a * 2 AS y FROM {t}",
      "WITH v AS (SELECT a * 3 AS y FROM {t}),\nw AS (SELECT * FROM v)\nSELECT * FROM w",
      [["2: a * 2 AS y", "2: a * 3 AS y"]],
    ],
    [
      "SELECT a FROM {t}",
      "WITH v AS (SELECT a, b FROM {t}),\nw AS (SELECT a, b + 1 AS y FROM v)\nSELECT a, y FROM w",
      [["-", "3: b + 1 AS y"]],
    ],
    [long(7), long(8), [7, 8].map((n) => `23: … THEN 0 WHEN a = 20 THEN ${n} WHEN a = 21 THEN 0 WHEN …`)].map(
      (part, at) => (at === 2 ? [part] : part),
    ),
  ])("%j | %j", async (before, after, expected) => {
    const { changes } = await diff({ "q.sqlx": view(before) }, { "q.sqlx": view(after) });
    expect(changes.flatMap(({ edits }) => edits.map(told))).toEqual(expected);
  });

  test.each([
    ["b > $ ${when(incremental(), `AND a > 1`)}", [["2: WHERE b > 1", "2: WHERE b > 2", undefined]]],
    [
      "${when(incremental(), `b > $0`, `b > $`)}",
      [
        ["2: WHERE b > 1", "2: WHERE b > 2", "full"],
        ["2: WHERE b > 10", "2: WHERE b > 20", "incremental"],
      ],
    ],
  ])("an edit that both runs have is told once: %s", async (filter, expected) => {
    const version = (n) => ({
      "q.sqlx": sqlx("incremental", `SELECT a FROM {t} WHERE ${filter.replaceAll(/\$(?!{)/g, n)}`),
    });
    const { changes } = await diff(version(1), version(2));
    expect(changes.flatMap(({ edits }) => edits.map((edit) => [...told(edit), edit.run]))).toEqual(expected);
  });

  test("a DELETE that gets a guard shows no edit of the query", async () => {
    const version = (statement) => ({
      "q.sqlx": sqlx("incremental", `SELECT a + 1 AS d FROM {t}\npre_operations { ${statement} }`),
    });
    const statement = "DELETE ${self()} WHERE d > 5";
    const { changes } = await diff(version(statement), version(`\${when(incremental(), \`${statement}\`)}`));
    const edits = changes.flatMap(({ edits }) => edits.map(({ before, after, run }) => [before?.line, after, run]));
    expect(new Set(edits.map(String))).toEqual(new Set(["3,,full"]));
  });

  test("an error that only the base has is called the base's", async () => {
    const [bad, good] = ["a,, b", "a, b"].map((list) => ({ "q.sqlx": view(`SELECT ${list} FROM {t}`) }));
    expect((await diff(bad, good)).changes[0].note).toMatch(
      /^It cannot be compared with the base, which has an error: /,
    );
    expect((await diff(good, bad)).changes[0].note).toMatch(/^It cannot be compared: /);
  });

  test("a mended error is a change, though it lay where no output reads", async () => {
    const version = (name) => ({ "q.sqlx": view(`WITH w AS (SELECT a, ${name} AS z FROM {t}) SELECT a FROM w`) });
    const { changes, plan } = await diff(version("nope"), version("b"));
    expect(changes).toMatchObject([{ kind: "modified", note: "An error in it is mended.", breaking: false }]);
    expect(plan.actions.map(short)).toEqual(["q"]);
    expect((await diff(version("c"), version("b"))).changes).toEqual([]);
  });

  test("of a script's statement, and of one run alone", async () => {
    const grant = (user) => sqlx("operations", `SELECT 1;\nGRANT \`r\` ON SCHEMA x TO '${user}'`);
    const { changes } = await diff(
      { "g.sqlx": grant("a"), "q.sqlx": sqlx("incremental", "SELECT a FROM {t}") },
      {
        "g.sqlx": grant("b"),
        "q.sqlx": sqlx("incremental", "SELECT a FROM {t} ${when(incremental(), `WHERE a > 1`)}"),
      },
    );
    expect(changes.flatMap(({ edits }) => edits.map((edit) => [...told(edit), edit.run]))).toEqual([
      ["3: GRANT `r` ON SCHEMA x TO 'a'", "3: GRANT `r` ON SCHEMA x TO 'b'", undefined],
      ["-", "2: WHERE a > 1", "incremental"],
    ]);
  });
});

describe("one cause is one entry", () => {
  const many = (count, make) => Object.fromEntries(Array.from({ length: count }, (_, at) => [`v${at}.sqlx`, make(at)]));
  const include = (digits) => ({ "includes/lib.js": `exports.round = (x) => \`ROUND(\${x}, ${digits})\`;` });

  test("an include, with the actions that it reaches", async () => {
    const users = many(20, (at) => view(`SELECT \${lib.round("a + ${at}")} AS c${at} FROM {t}`));
    const found = await review({ ...include(2), ...users }, { ...include(3), "raw.sqlx": undefined });
    expect(found.entries.map(({ actions }) => actions.length)).toEqual([1, 20]);
    expect(diffText(found)).toContain("20 actions: v0, v1, v10,");
  });

  test("an include that gives each action of a call another value", async () => {
    const version = (tag) => ({
      "includes/make.js": `module.exports = (names) => names.forEach((name) => publish(name, { tags: [name + "${tag}"] }).query("SELECT 1 AS n"));`,
      "definitions/all.js": 'make(["x", "y", "z"]);',
    });
    const found = await review(version("_daily"), version("_hourly"));
    expect(found.entries.map(({ actions }) => actions.length)).toEqual([3]);
  });

  test("a new default dataset", async () => {
    const found = await review(
      many(3, (at) => view(`SELECT ${at} AS n`)),
      {
        "workflow_settings.yaml": SETTINGS.replace("shop", "store"),
      },
    );
    expect(found.entries.map(({ actions }) => actions.length)).toEqual([5]);
  });

  test("but the same edit by hand in two files is two", async () => {
    const found = await review(
      many(2, () => view("SELECT 1 AS n")),
      many(2, () => view("SELECT 2 AS n")),
    );
    expect(found.entries).toHaveLength(2);
  });

  test("a comment fits GitHub's limit, whatever the names", async () => {
    const version = (n) =>
      many(60, (at) =>
        view(
          `SELECT CONCAT(${`'${"語|".repeat(30)}${n}', `.repeat(8)} '') AS ${"c".repeat(250)} FROM {t}`,
          `name: "${"n".repeat(900)}${at}"`,
        ),
      );
    const comment = diffMarkdown(await review(version(1), version(2)));
    expect(Buffer.byteLength(comment)).toBeLessThan(65_536);
    expect(comment).toMatch(/60 changes[^]*And \d+ more\.[^]*too long for a comment[^]*<!-- sqlx-lineage diff -->\n$/);
  });
});

describe("run only what changed", () => {
  const names = (command) => command.replaceAll(/--actions demo\.\w+\.|dataform run /g, "");
  const READERS = {
    "uses_a.sqlx": sqlx("table", "SELECT a, b FROM {t}", 'assertions: { nonNull: ["b"] }'),
    "uses_b.sqlx": view("SELECT b FROM {uses_a}"),
    "top.sqlx": view("SELECT b FROM {uses_b}"),
    "off.sqlx": view("SELECT a FROM {t}", "disabled: true"),
  };

  test("the actions that the columns reach, with their assertions", async () => {
    const found = await review(READERS, { "t.sqlx": view("SELECT 9 AS a, 2 AS b, 3 AS c") });
    expect(names(found.run).split(" ").sort()).toEqual(["shop_uses_a_assertions_rowConditions", "t", "uses_a"]);
    expect([found.runSteps, found.diff.plan.spared]).toEqual([[found.run], 2]);
  });

  test("a tag needs no run", async () => {
    const found = await review(READERS, { "top.sqlx": view("SELECT b FROM {uses_b}", 'tags: ["x"]') });
    expect([found.entries.length, found.run]).toEqual([1, undefined]);
  });

  test("an advised full refresh comes before the readers too, which would else keep the old values", async () => {
    const files = {
      "inc.sqlx": sqlx("incremental", "SELECT a FROM {t}"),
      "last.sqlx": sqlx("table", "SELECT a FROM {inc}"),
    };
    const found = await review(files, { "t.sqlx": view("SELECT 9 AS a, 2 AS b, 3 AS c") });
    expect(found.runSteps.map(names)).toEqual(["inc last t"]);
    expect(found.advisedSteps.map(names)).toEqual(["t", "--full-refresh inc", "last"]);
  });

  test("what cannot be compared is not said to be computed differently", async () => {
    const version = (list) => ({ "inc.sqlx": sqlx("incremental", `SELECT ${list} FROM {t}`) });
    const { fullRefresh } = await diff(version("a, b"), version("a,, b"));
    expect(fullRefresh.map(({ reason }) => reason)).toEqual([expect.stringContaining("may now be")]);
  });

  test("a required full refresh stands apart, after its sources and before its readers", async () => {
    const files = {
      "inc.sqlx": sqlx("incremental", "SELECT * FROM {t}"),
      "last.sqlx": view("SELECT * FROM {inc}"),
      "side.sqlx": view("SELECT * FROM {t}"),
    };
    const found = await review(files, { "t.sqlx": view("SELECT 1 AS a, 2 AS b, 3 AS c, 4 AS d") });
    expect(found.runSteps.map(names)).toEqual(["side t", "--full-refresh inc", "last"]);
  });
});
