import fc from "fast-check";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { mergeImports, printImport } from "../../server/src/sources/import-file";
import { readEvents } from "../../server/src/sources/openlineage/read-events";
import { temporaryFolder } from "../support/projects";

const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8");
const CLIENT = fixture("client-events.jsonl");
const LINES = CLIENT.trimEnd().split("\n");
const EVENTS = LINES.map((line) => JSON.parse(line));
const folder = temporaryFolder();

async function read(content, name = "events") {
  writeFileSync(join(folder, name), content);
  const skipped = [];
  const watcher = { progress() {}, skipped: (message) => skipped.push(message.replace(join(folder, name), "")) };
  const runs = await readEvents([join(folder, name)], watcher);
  const found = { ...mergeImports(undefined, runs.result()), openRuns: [] };
  skipped.push(...runs.unfinished().map((job) => `${job}: None of its runs completed.`));
  return { found, text: printImport(found), skipped };
}

const run = (eventType, eventTime, more = {}) =>
  JSON.stringify({ eventType, eventTime, run: { runId: "1" }, job: { namespace: "n", name: "j" }, ...more });
const table = (name, facets) => ({ namespace: "bigquery", name, facets });
const completed = (more) => run("COMPLETE", "2030-01-01T00:00:00Z", more);

test("the Python client's events give each job's latest completed run", async () => {
  const { found, text, skipped } = await read(CLIENT);
  const crm = "postgres://crm:5432/crm.public.clients";
  expect(skipped).toEqual([]);
  expect(found.jobs[0]).toEqual({
    namespace: "etl",
    name: "copy_clients",
    time: "2025-06-02T01:05:00.000000Z",
    inputs: [crm],
    outputs: [
      {
        table: "demo.raw.customers",
        columns: [
          {
            name: "email",
            sources: [
              {
                table: crm,
                column: "courriel_privé",
                subtype: "TRANSFORMATION",
                masking: true,
                operations: ["sha256"],
              },
            ],
          },
          { name: "id", sources: [{ table: crm, column: "client_id", subtype: "IDENTITY" }] },
          { name: "loaded_at" },
        ],
        influences: [{ table: crm, column: "active", subtype: "FILTER" }],
      },
    ],
  });
  expect(text).toBe(fixture("import-version-1.json"));
});

const indented = (json, space = 2) => JSON.stringify(json, null, space);
test.each(
  Object.entries({
    "CRLF, a byte order mark and no final newline": `\uFEFF${LINES.join("\r\n")}`,
    "CR and empty lines": LINES.join("\r\r"),
    "files with byte order marks, appended": LINES.map((line) => `\uFEFF  ${line}\t\n`).join(""),
    "UTF-16": Buffer.from(`\uFEFF${CLIENT}`, "utf16le"),
    "a list on one line": JSON.stringify(EVENTS),
    "a list indented with tabs": indented(EVENTS, "\t"),
    "a list of lines": `[\n${LINES.join(",\n")}\n]`,
    "indented events, one after another": EVENTS.map((event) => indented(event)).join(""),
    "line breaks without indentation": indented(EVENTS).replace(/^ +/gm, ""),
    "Marquez's list": indented({ events: EVENTS, totalCount: 8 }),
    "a log of the Java client": LINES.map((line) => `25/06/01 01:00:00 INFO ConsoleTransport: ${line}\nok {\n`).join(
      "",
    ),
    "a log with text after each event": LINES.map((line) => `[2025-06-01, 01:00:00] INFO - ${line}: source="x"\n`).join(
      "",
    ),
    "doubled braces before each event": LINES.map((line) => `[2025-06-01] {{console.py:29}} INFO - ${line}\n`).join(""),
    "lines longer than a read": LINES.map((line) => line + " ".repeat(70_000)).join("\r\n"),
  }),
)("%s gives the same", async (_, content) => {
  expect(await read(content)).toMatchObject({ text: fixture("import-version-1.json"), skipped: [] });
});

test("a folder stands for its files, compressed or named by the file transport", async () => {
  const logs = join(temporaryFolder(), "dag_id=a");
  mkdirSync(logs);
  writeFileSync(join(logs, "attempt=1.log.gz"), gzipSync(LINES.slice(0, 3).join("\n")));
  writeFileSync(join(logs, "events-20250601-010000.123456"), LINES.slice(3).join("\n"));
  const found = await readEvents([join(logs, "..")], { progress() {}, skipped() {} });
  expect(printImport(mergeImports(undefined, found.result()))).toBe(fixture("import-version-1.json"));
});

test("the order of events does not matter", async () => {
  const property = fc.asyncProperty(fc.shuffledSubarray(LINES, { minLength: LINES.length }), async (lines) => {
    expect((await read(lines.join("\n"))).text).toBe(fixture("import-version-1.json"));
  });
  await fc.assert(property, { seed: 7, numRuns: 30 });
});

test("wherever a line is cut off, it alone is reported", async () => {
  const property = fc.asyncProperty(fc.integer({ min: 1, max: LINES[1].length - 1 }), async (length) => {
    const { text, skipped } = await read(LINES.with(1, LINES[1].slice(0, length)).join("\n"));
    expect(skipped).toEqual([expect.stringMatching(/^:2: .*not valid JSON/)]);
    expect(text).toBe(fixture("import-version-1.json"));
  });
  await fc.assert(property, { seed: 7, numRuns: 60, examples: [[1], [13]] });
});

test.each([
  ["oops", "This is not an OpenLineage event."],
  ['{"rows": 1}', "This is not an OpenLineage event."],
  ["{not json}", "This is not valid JSON."],
  ['{"eventType": "START"}', "The event has no job."],
  [run("START", "yesterday"), "The event's eventTime is faulty."],
  [completed({ inputs: [{ name: "t" }] }), "The event's inputs.0.namespace is faulty."],
])("the line %s is reported and skipped", async (line, cause) => {
  expect(await read(LINES.toSpliced(2, 0, line).join("\r\n"))).toMatchObject({
    text: fixture("import-version-1.json"),
    skipped: [expect.stringContaining(`:3: ${cause}`)],
  });
});

test("a broken indented event is one fault", async () => {
  const [first, ...others] = EVENTS.map((event) => indented(event));
  const { text, skipped } = await read([first.split("\n").slice(0, 9).join("\n"), ...others].join("\n"));
  expect(skipped).toEqual([":1: The event is cut off, or is not valid JSON."]);
  expect(text).toBe(fixture("import-version-1.json"));
});

test.each(["airflow-2.log", "airflow-3.log"])(
  "%s gives its task's lineage, and only a cut event is a fault",
  async (name) => {
    const log = fixture(name);
    const { found, skipped } = await read(log);
    expect(skipped).toEqual([]);
    expect(found.jobs).toMatchObject([
      { namespace: "airflow", name: "shop_load.load_refunds", inputs: ["acme-shop.landing.refunds"] },
    ]);
    expect(found.jobs[0].outputs[0].columns[0]).toMatchObject({
      name: "amount_cents",
      sources: [{ column: "amount", operations: ["ROUND(amount * 100)"] }],
    });

    const lines = log.split("\n");
    const start = lines.findIndex((line) => line.includes("eventTime"));
    const cut = await read(lines.with(start, lines[start].slice(0, 400)).join("\n"));
    expect(cut.skipped).toEqual([`:${start + 1}: The event is cut off, or is not valid JSON.`]);
    expect(cut.found.jobs).toHaveLength(1);
  },
);

test("faulty facets cost only themselves, and older column lineage is read", async () => {
  const source = { ...table("p.d.a"), field: "x" };
  const fields = {
    ok: { inputFields: [source], transformationType: "MASKED" },
    part: { inputFields: [source, 7] },
    no: 1,
  };
  const outputs = [table("`p:d.b$20300101`", { schema: "none", columnLineage: { fields } }), table("p.d.c", 5)];
  const { found } = await read(completed({ outputs, inputs: [{ namespace: "mysql://me:secret@db", name: "t" }] }));
  expect(found.jobs[0].inputs).toEqual(["mysql://db/t", "p.d.a"]);
  expect(found.jobs[0].outputs).toEqual([
    {
      table: "p.d.b",
      columns: [
        { name: "no" },
        { name: "ok", sources: [{ table: "p.d.a", column: "x", subtype: "TRANSFORMATION", masking: true }] },
        { name: "part" },
      ],
    },
    { table: "p.d.c", columns: [] },
  ]);
});

test("a symlink names the BigQuery table, and facets count in the wrong member too", async () => {
  const outputFacets = { symlinks: { identifiers: [table("p.d.t")] } };
  const { found } = await read(completed({ outputs: [{ namespace: "gs://b", name: "t", outputFacets }] }));
  expect(found.jobs[0].outputs).toEqual([{ table: "p.d.t", columns: [] }]);
});

test("a job that never completed is named, and a file without events is refused", async () => {
  expect((await read(run("START", "2030-01-01T00:00Z", { inputs: [table("p.d.a")] }))).skipped).toEqual([
    "n/j: None of its runs completed.",
  ]);
  await expect(read("[2030-01-01] INFO - hello")).rejects.toThrow(/no usable OpenLineage event in .*events/);
  await expect(read("text", "bad.gz")).rejects.toThrow(/bad.gz cannot be read/);
});

test("merging keeps the later run, whichever was imported first", async () => {
  const at = async (time, name) => (await read(run("COMPLETE", time, { outputs: [table(name)] }))).found;
  const [early, late] = [await at("2030-01-01T10:00:00+05:00", "p.d.old"), await at("2030-01-01T06:00:00", "p.d.new")];
  expect(mergeImports(early, late)).toEqual(late);
  expect(mergeImports(late, early)).toEqual(late);
});
