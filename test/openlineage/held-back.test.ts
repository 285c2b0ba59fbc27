import { describe, expect, it } from "vitest";
import { buildEvents, readEmitConfig } from "../../server/src/openlineage/prepare";
import { analyze, SETTINGS, sqlx, view, writeProject } from "../support/projects";
import { emit } from "./support/emit";
import { startReceiver } from "./support/receiver";
import { eventsOf, lastEventOf, testHost } from "./support/host";

const A = { "a.sqlx": view("SELECT 1 AS x") };
const BROKEN = { ...A, "b.sqlx": view("SELECT x FORM {a}") };

async function outcomeOf(files, request = {}) {
  const host = testHost();
  const { sequences, heldBack } = await buildEvents(
    await analyze(files),
    request,
    readEmitConfig({}, host).config,
    host,
  );
  const short = (names) => names.map((name) => name.replace("demo.shop.", "")).join(" ");
  return {
    sent: short(sequences.map(([{ job }]) => job.name).filter((name) => name !== "demo")),
    held: short(heldBack.map(({ name }) => name)),
  };
}

describe("an action with a fault", () => {
  it.each([
    ["a syntax error", view("SELECT x FORM {a}")],
    ["conflict markers", view("<<<<<<< HEAD\nSELECT x FROM {a}\n=======\nSELECT 2 AS x\n>>>>>>> other")],
    ["one misspelt ref of two", view("SELECT x FROM {a} JOIN {gone} USING (x)")],
    ["a misspelt dependency", view("SELECT x FROM {a}", 'dependencies: ["gone"]')],
    ["a misspelt column", view("SELECT y FROM {a}")],
    ["JavaScript that throws", view("SELECT ${nothing()} FROM {a}")],
    ["an unknown config key", view("SELECT x FROM {a}", "colour: 1")],
    ["a broken post operation", view("SELECT x FROM {a} post_operations { INSERT d.log SELEC 1 }")],
    ["a broken operation", sqlx("operations", "DELETE FORM d.log WHERE")],
  ])("is held back for %s", async (_, text) => {
    for (const request of [{}, { asDataform: true }, { jobEvents: true }]) {
      expect(await outcomeOf({ ...A, "b.sqlx": text }, request)).toEqual({ sent: "a", held: "b" });
    }
  });

  it("is held back although some of its lineage is stated", async () => {
    const stated = { "sqlx-lineage.yaml": "lineage: { actions: { b: { inputs: [demo.d.t] } } }" };
    expect(await outcomeOf({ ...BROKEN, ...stated })).toEqual({ sent: "a", held: "b" });
  });

  it("holds back the readers that need its columns, and gives the others no schema for it", async () => {
    const files = {
      ...BROKEN,
      "named.sqlx": view("SELECT x FROM {b}"),
      "star.sqlx": view("SELECT * FROM {b}"),
      "star2.sqlx": view("SELECT * FROM {star}"),
    };
    expect(await outcomeOf(files)).toEqual({ sent: "a named", held: "b star star2" });
    expect(await outcomeOf(files, { asDataform: true })).toEqual({ sent: "a named star star2", held: "b" });
    expect(lastEventOf(await eventsOf(files, { catalog: "marquez" }), "named").inputs[0].facets.schema).toBeUndefined();
  });

  it("holds back its readers where its name is in doubt", async () => {
    const files = { "b.sqlx": view("SELECT 1 AS x", "schema: nothing()"), "c.sqlx": view("SELECT x FROM {b}") };
    expect(await outcomeOf(files)).toEqual({ sent: "", held: "b c" });
  });

  it("is named by its file where it has no name", async () => {
    const files = { ...A, "definitions/all.js": "publish(nothing())" };
    expect(await outcomeOf(files)).toEqual({ sent: "a", held: "definitions/all.js" });
  });
});

it("dynamic SQL, and a column error that is ignored, are no fault", async () => {
  const files = {
    ...A,
    "b.sqlx": sqlx("operations", "EXECUTE IMMEDIATE CAST(RAND() AS STRING)", "hasOutput: true"),
    "c.sqlx": view("SELECT y FROM {a} -- sqlx-lineage: ignore unknown-column"),
  };
  expect(await outcomeOf(files)).toEqual({ sent: "a b c", held: "" });
});

it.each([
  { "workflow_settings.yaml": SETTINGS.replace("Dataset", "Datset") },
  { "workflow_settings.yaml": `${SETTINGS}datasetSuffix: [dev]` },
  { "sqlx-lineage.yaml": "lineage: { actions: { gone: { inputs: [a] } } }" },
  { ".sqlx-lineage/schemas/demo.d.t.json": "[{" },
])("nothing is sent with %j", async (files) => {
  expect(await outcomeOf({ ...A, ...files })).toEqual({ sent: "", held: "the whole project" });
});

it.each([
  [BROKEN, [], 1, /Held back demo.shop.b: /, 2],
  [BROKEN, ["--best-effort"], 0, /Held back demo.shop.b: /, 2],
  [BROKEN, ["--dry-run"], 1, /Held back demo.shop.b: /, 0],
  [BROKEN, ["--select", "a"], 0, /Sent 2/, 2],
  [{ ...A, "workflow_settings.yaml": SETTINGS.replace("Dataset", "Datset") }, [], 1, /whole project.*Datset/, 0],
])("the exit code tells what was held back: %#", async (files, flags, code, message, events) => {
  const { url, requests } = await startReceiver();
  const result = await emit(writeProject(files), ["--url", `${url}/in`, ...flags]);
  expect(result).toMatchObject({ code, stderr: expect.stringMatching(message) });
  expect(requests).toHaveLength(events);
});
