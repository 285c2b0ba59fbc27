// What successive and simultaneous imports of OpenLineage events leave in the project.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runCli } from "../support/cli";
import { contentsOf, temporaryFolder, writeProject } from "../support/projects";

const folder = temporaryFolder();
let files = 0;

const table = (name) => ({ namespace: "bigquery", name: `demo.raw.${name}` });
const event = (eventType, day, sides = {}, name = "load") => ({
  eventType,
  eventTime: `2030-01-0${day}T0${eventType === "START" ? 1 : 2}:00:00Z`,
  run: { runId: `run-${day}` },
  job: { namespace: "etl", name },
  ...sides,
});
const start = (day, input) => event("START", day, { inputs: [table(input)] });
const complete = (day) => event("COMPLETE", day, { outputs: [table("out")] });

function importInto(root, events, options) {
  const file = join(folder, `${files++}.jsonl`);
  writeFileSync(file, events.map((each) => JSON.stringify(each)).join("\n"));
  return runCli(["import", "openlineage", file, "--project", root], options);
}
const storedIn = (root) => JSON.parse(readFileSync(join(root, ".sqlx-lineage/imports/openlineage.json"), "utf8"));
const inputsIn = (root) => storedIn(root).jobs.flatMap(({ inputs }) => inputs);

test("imports that run at once all count", async () => {
  const root = writeProject({});
  const names = ["a", "b", "c", "d", "e"];
  const results = await Promise.all(
    names.map((name) => importInto(root, [event("COMPLETE", 1, { outputs: [table(name)] }, name)])),
  );
  expect(results.map(({ code }) => code)).toEqual([0, 0, 0, 0, 0]);
  expect(storedIn(root).jobs.map(({ name }) => name)).toEqual(names);
});

test.each([
  ["START, then COMPLETE", start(2, "new"), complete(2)],
  ["COMPLETE, then START", complete(2), start(2, "new")],
  ["a START with all, then a bare COMPLETE", { ...complete(2), ...start(2, "new") }, event("COMPLETE", 2)],
  ["a bare COMPLETE, then a START with all", event("COMPLETE", 2), { ...complete(2), ...start(2, "new") }],
])("a run in two imports, %s, ends as it would in one", async (_, first, second) => {
  const [split, whole] = [writeProject({}), writeProject({})];
  await importInto(split, [start(1, "old"), complete(1)]);
  await importInto(split, [first]);
  expect(inputsIn(split)).toEqual(["demo.raw.old"]);
  expect((await importInto(split, [second])).stdout).toContain("Imported 1 job ");
  await importInto(whole, [first, second]);
  expect(inputsIn(split)).toEqual(["demo.raw.new"]);
  expect(contentsOf(split)).toEqual(contentsOf(whole));
});

test("a run without its START does not take a job's inputs away, and a failed one is forgotten", async () => {
  const root = writeProject({});
  const { stderr } = await importInto(root, [start(1, "old"), complete(1), complete(2), start(3, "new")]);
  expect(stderr).toContain("etl/load: Its latest run names no inputs");
  await importInto(root, [event("FAIL", 3)]);
  expect(inputsIn(root)).toEqual(["demo.raw.old"]);
  expect(storedIn(root).openRuns.map(({ run }) => run.runId)).toEqual(["run-2"]);
});

test("an older run is named, and not counted as imported", async () => {
  const root = writeProject({});
  await importInto(root, [start(2, "new"), complete(2)]);
  const { stdout, stderr } = await importInto(root, [start(1, "old"), complete(1)]);
  expect([stdout, stderr]).toEqual([
    expect.stringMatching(/^Imported 0 jobs/),
    "Skipped etl/load: A later run is stored already.\n",
  ]);
  expect(inputsIn(root)).toEqual(["demo.raw.new"]);
});

test("an open run is stored without the password in its namespace", async () => {
  const root = writeProject({});
  await importInto(root, [event("START", 1, { inputs: [{ namespace: "postgres://me:secret@db", name: "t" }] })]);
  expect(storedIn(root).openRuns[0].inputs[0].namespace).toBe("postgres://db");
});

test.skipIf(process.platform === "win32")("a write that is cut short leaves the earlier import whole", async () => {
  const root = writeProject({});
  await importInto(root, [start(1, "old"), complete(1)]);
  const before = contentsOf(root);
  const { code } = await importInto(root, [start(2, "x".repeat(6000)), complete(2)], {
    shell: 'ulimit -f 4; exec "$@"',
  });
  expect([code, contentsOf(root)]).toEqual([2, before]);
});
