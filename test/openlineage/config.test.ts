import { describe, expect, it } from "vitest";
import { readEmitConfig } from "../../server/src/openlineage/prepare";
import { UserError } from "../../server/src/text/errors";
import { writeProject } from "../support/projects";
import { SHOP } from "./support/shop";
import { eventsOf, lastEventOf, testHost } from "./support/host";

function hostWith({ environment = {}, yml, homeYml }) {
  const root = writeProject({ "openlineage.yml": yml });
  return testHost({ root, environment, home: writeProject({ ".openlineage/openlineage.yml": homeYml }) });
}
const routeOf = (given) => readEmitConfig(given.choice ?? {}, hostWith(given)).route;
const destinationOf = (given) => routeOf(given).destinations[0];
const http = (url, more = "") => `transport:\n  type: http\n  url: ${url}\n${more}`;
const KEY = "  auth: { type: api_key, apiKey: s3cret }\n";

describe("the URL", () => {
  it.each([
    ["http://a.test", undefined, "http://a.test/api/v1/lineage"],
    ["http://a.test:5000/?x=1", undefined, "http://a.test:5000/api/v1/lineage?x=1"],
    [
      "https://a.test/openapi/openlineage/api/v1/lineage",
      undefined,
      "https://a.test/openapi/openlineage/api/v1/lineage",
    ],
    ["https://a.test/events/", undefined, "https://a.test/events/api/v1/lineage"],
    ["https://a.test/events", "api/v1/lineage", "https://a.test/events/api/v1/lineage"],
    ["https://a.test/events/", "/in?x=1", "https://a.test/in?x=1"],
  ])("%s with the endpoint %s is %s", (OPENLINEAGE_URL, OPENLINEAGE_ENDPOINT, url) => {
    expect(destinationOf({ environment: { OPENLINEAGE_URL, OPENLINEAGE_ENDPOINT } }).url).toBe(url);
  });
});

it.each(["utf8", "utf16le"])("reads an openlineage.yml in %s with a byte order mark", (encoding) => {
  const yml = Buffer.from(`\uFEFF${http("http://a.test")}`, encoding);
  expect(destinationOf({ yml }).url).toBe("http://a.test/api/v1/lineage");
});

describe("precedence", () => {
  const environment = { OPENLINEAGE_URL: "http://simple.test" };
  const nested = {
    ...environment,
    OPENLINEAGE__TRANSPORT__TYPE: "http",
    OPENLINEAGE__TRANSPORT__URL: "http://nested.test",
  };
  const [yml, homeYml] = [http("http://project.test"), http("http://home.test")];
  it.each([
    [{ choice: { url: "http://flag.test" }, yml, environment: nested }, "flag", "user"],
    [{ choice: { url: "http://flag.test", chosenBy: "workspace" } }, "flag", "workspace"],
    [{ yml, homeYml, environment: nested }, "project", "workspace"],
    [{ choice: { transport: "http" }, yml }, "project", "workspace"],
    [{ homeYml, environment: nested }, "home", "user"],
    [{ environment: nested }, "nested", "user"],
    [{ environment: { ...environment, OPENLINEAGE__TRANSPORT__TYPE: "async_http" } }, "simple", "user"],
    [{ environment: { ...environment, OPENLINEAGE__TRANSPORT__TYPE: "composite" } }, "simple", "user"],
    [{ yml: "tags: {}\ntransport:\n", environment }, "simple", "user"],
  ])("%j", (given, host, chosenBy) => {
    expect(destinationOf(given)).toMatchObject({ url: `http://${host}.test/api/v1/lineage`, chosenBy });
  });

  it("gives no route where nothing names one", () => {
    expect(routeOf({ environment: { OPENLINEAGE_API_KEY: "s3cret", OPENLINEAGE_URL: "" } })).toBeUndefined();
  });

  it("merges the file over the variables", () => {
    const environment = { OPENLINEAGE__TRANSPORT__AUTH__APIKEY: "1e5", OPENLINEAGE__TRANSPORT__TIMEOUT: "9" };
    const yml = http("http://a.test", "  timeout: 2.5\n  auth: { type: api_key }\n");
    expect(destinationOf({ environment, yml })).toMatchObject({ apiKey: "1e5", timeoutMs: 2500 });
  });
});

describe("a key", () => {
  const OPENLINEAGE_API_KEY = "s3cret";
  it.each([
    [{ choice: { url: "http://a.test" }, environment: { OPENLINEAGE_API_KEY } }, "s3cret"],
    [{ choice: { url: "http://a.test/in" }, homeYml: http("http://a.test", KEY) }, "s3cret"],
    [{ choice: { url: "http://b.test" }, homeYml: http("http://a.test", KEY) }, undefined],
    [
      { choice: { url: "http://b.test" }, environment: { OPENLINEAGE_API_KEY, OPENLINEAGE_URL: "http://a.test" } },
      undefined,
    ],
    [{ choice: { url: "http://b.test", chosenBy: "workspace" }, environment: { OPENLINEAGE_API_KEY } }, undefined],
    [{ yml: http("http://b.test"), environment: { OPENLINEAGE_API_KEY } }, undefined],
  ])("stays with its server: %j", (given, apiKey) => {
    expect(destinationOf(given).apiKey).toBe(apiKey);
  });
});

describe("transports", () => {
  it("take the Python client's keys and the Java client's", () => {
    const python = "  compression: gzip\n  custom_headers: { X_Team: 7 }\n  verify: no\n  retry: { total: 1 }\n";
    expect(destinationOf({ yml: http("http://a.test", python) })).toMatchObject({
      gzip: true,
      headers: { X_Team: "7" },
      verify: false,
      retries: 1,
    });
    const java = "  timeoutInMillis: 700\n  headers: { A: b }\n  urlParams: { Team: x }\n";
    expect(destinationOf({ yml: http("http://a.test", java) })).toMatchObject({
      url: "http://a.test/api/v1/lineage?Team=x",
      timeoutMs: 700,
      headers: { A: "b" },
    });
  });

  it.each([
    ["{ type: file, log_file_path: out/e }", { path: "out/e", append: false }],
    ["{ type: file, location: out/e }", { path: "out/e", append: true }],
    ["{ type: gcplineage, project_id: p, credentials_path: k }", { project: "p", credentialsFile: "k" }],
    ["{ type: gcplineage, projectId: p, location: eu }", { project: "p", location: "eu" }],
  ])("read %s", (transport, expected) => {
    expect(destinationOf({ yml: `transport: ${transport}` })).toMatchObject(expected);
  });

  it("compose, in order of priority when asked", () => {
    const members = "{ a: { type: console }, b: { type: file, location: x, priority: 2 } }";
    const yml = `transport: { type: composite, sort_transports: true, continue_on_success: false, transports: ${members} }`;
    expect(routeOf({ yml })).toMatchObject({
      destinations: [{ type: "file" }, { type: "console" }],
      continueOnSuccess: false,
    });
  });

  it("leave out filtered jobs and add tags", async () => {
    const filters = "[{ type: exact, match: demo.shop.made }, { type: regex, regex: 'demo.shop.(ci|[d-g])' }]";
    const events = await eventsOf(SHOP, {}, hostWith({ yml: `filters: ${filters}\ntags: { job: { team: data } }` }));
    expect([...new Set(events.map(({ job }) => job.name))]).toEqual(["demo.shop.orders", "demo.shop.positive"]);
    expect(lastEventOf(events, "positive").job.facets.tags.tags).toEqual([
      { key: "team", value: "data", source: "USER" },
    ]);
  });
});

it.each([
  [{ choice: { url: "localhost:5000" } }, /must start with http/],
  [{ choice: { transport: "http" } }, /needs a URL/],
  [{ choice: { transport: "composite" } }, /needs a list/],
  [{ choice: { url: "http://a.test", apiKey: "s3cret\nx" } }, /not one line/],
  [{ environment: { OPENLINEAGE_URL: "s3cret" } }, /OPENLINEAGE_URL/],
  [{ yml: "transport: { type: kafka }" }, /openlineage.yml: the transport type "kafka" is not supported/],
  [{ yml: "transport: { type: http }" }, /openlineage.yml: transport.url: A URL is needed/],
  [{ yml: "transport: { url: 'http://a.test' }" }, /openlineage.yml: transport.type is missing/],
  [{ yml: "transport:\n  auth: [s3cret\n" }, /openlineage.yml cannot be read: line 3/],
  [{ yml: "transport:\r  auth: [s3cret\r" }, /openlineage.yml cannot be read: line 3/],
  [{ yml: "- s3cret" }, /expected keys/],
  [{ yml: http("http://a.test", "  auth: { type: jwt, apiKey: s3cret }") }, /Only api_key/],
  [{ yml: "transport: { type: file, log_file_path: 's3://b/k' }" }, /local paths only/],
  [{ yml: "filters: [{ type: regex, regex: '(' }]" }, /not a regular expression/],
])("explains what is wrong with %j", (given, message) => {
  expect(() => routeOf(given)).toThrow(UserError);
  expect(() => routeOf(given)).toThrow(message);
  expect(() => routeOf(given)).not.toThrow(/s3cret/);
});
