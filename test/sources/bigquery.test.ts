import { setTimeout as delay } from "node:timers/promises";
import { expect, test } from "vitest";
import { fetchSchemas } from "../../server/src/sources/bigquery";
import { parseSchemaFile } from "../../server/src/sources/schema-file";
import { getFrom, reply, startApi } from "../support/json-api";

async function fetchFrom(ids, answer) {
  const { url, requests } = await startApi(answer);
  const skipped = [];
  const schemas = await fetchSchemas(ids, getFrom(url), { progress() {}, skipped: (message) => skipped.push(message) });
  return { schemas, skipped, paths: requests.map((request) => request.url.pathname) };
}
const ONE_COLUMN = { schema: { fields: [{ name: "id" }] } };

test("descriptions and policy tags are kept, and nothing volatile is", async () => {
  const email = { name: "email", type: "STRING", description: "Work", policyTags: { names: ["pii"] } };
  const kept = { description: "People", schema: { fields: [{ name: "contact", type: "RECORD", fields: [email] }] } };
  const id = "example.com:p.d.t";
  const { schemas, paths } = await fetchFrom([id], () => ({ ...kept, etag: "x", numRows: "5" }));
  expect(paths).toEqual(["/bigquery/v2/projects/example.com%3Ap/datasets/d/tables/t"]);
  expect(JSON.parse(schemas.get(id))).toEqual(kept);
  expect(parseSchemaFile(schemas.get(id)).columns).toEqual([
    { path: ["contact", "email"], description: "Work", policyTags: ["pii"] },
  ]);
});

test("a wildcard table is the shard that was created last, on whichever page that is", async () => {
  const shards = (times) =>
    Object.entries(times).map(([tableId, creationTime]) => ({ tableReference: { tableId }, creationTime }));
  const pages = {
    first: { tables: shards({ hits_20300101: "9", log_eu: "2" }), nextPageToken: "next" },
    next: { tables: shards({ hits_20300102: "1", hits_intraday_20300103: "8", log_us: "1" }) },
  };
  const { paths, skipped } = await fetchFrom(["p.d.hits_*", "p.d.log_*", "p.d.none_*"], (parts, { pageToken }) =>
    parts.at(-1) === "tables" ? pages[pageToken ?? "first"] : ONE_COLUMN,
  );
  const fetched = paths.flatMap((path) => /tables\/(.+)/.exec(path)?.[1] ?? []);
  expect(fetched.sort()).toEqual(["hits_20300101", "log_eu"]);
  expect(skipped).toEqual(["p.d.none_*: No table matches the wildcard."]);
});

test("a few tables are fetched at a time, and those that cannot be are named", async () => {
  let [open, most] = [0, 0];
  const ids = [...Array.from({ length: 30 }, (_, index) => `p.d.t${index}`), "p.d.gone", "p.d.bare", "d.t"];
  const { schemas, skipped } = await fetchFrom(ids, async (parts) => {
    most = Math.max(most, ++open);
    await delay(5);
    open--;
    return { gone: reply(404, { error: { message: "Not found" } }), bare: {} }[parts.at(-1)] ?? ONE_COLUMN;
  });
  expect(schemas.size).toBe(30);
  expect(most).toBeLessThanOrEqual(8);
  expect(skipped).toEqual([
    expect.stringMatching(/^p.d.gone: .*404.*Not found$/),
    "p.d.bare: It has no schema.",
    expect.stringContaining("d.t: Its project is not known"),
  ]);
});

test("refused credentials end the import", async () => {
  await expect(fetchFrom(["p.d.t"], () => reply(401, { error: { message: "Expired" } }))).rejects.toThrow("Expired");
});
