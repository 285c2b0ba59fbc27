import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { cleanEnvironment, CLI, runCli } from "../support/cli";
import { git } from "../support/git";
import { SETTINGS, view, writeProject } from "../support/projects";
import { emit, jsonLines as lines } from "./support/emit";
import { runsOf, startReceiver } from "./support/receiver";

const FILES = { "a.sqlx": view("SELECT 1 AS x"), "b.sqlx": view('SELECT x FROM ${ref("a")}') };
const project = (lineage = "", more = {}) =>
  writeProject({ ...FILES, "workflow_settings.yaml": SETTINGS + lineage, ...more });

describe("emit", () => {
  it("posts to a URL with its key, headers and compression", async () => {
    const { url, requests, accepted } = await startReceiver();
    const args = ["--url", url, "--gzip", "--header", "X-Team: data", "--select", "b"];
    const result = await emit(project(), args, { OPENLINEAGE_API_KEY: "s3cret", OPENLINEAGE_NAMESPACE: "prod" });
    expect(result).toMatchObject({ code: 0, stdout: "", stderr: expect.stringContaining("Sent 4 events") });
    expect(requests[0]).toMatchObject({
      url: "/api/v1/lineage",
      headers: { authorization: "Bearer s3cret", "x-team": "data", "content-encoding": "gzip" },
    });
    expect(accepted.map(({ job }) => `${job.namespace} ${job.name}`)).toEqual([
      "prod demo",
      "prod demo.shop.b",
      "prod demo.shop.b",
      "prod demo",
    ]);
  });

  it("follows openlineage.yml to the console and to a file for each event", async () => {
    const transports = "[{ type: console }, { type: file, log_file_path: out/event }]";
    const root = project("", { "openlineage.yml": `transport: { type: composite, transports: ${transports} }` });
    const { stdout } = await emit(root, []);
    const files = readdirSync(join(root, "out")).sort();
    expect(files[0]).toMatch(/^event-\d{8}-\d{6}\.\d{6}\.json$/);
    expect(files.map((name) => JSON.parse(readFileSync(join(root, "out", name), "utf8")))).toEqual(lines(stdout));
    expect(runsOf(lines(stdout))).toEqual(["START COMPLETE", "START COMPLETE"]);
  });

  it("sends to Google's API with a token from the credentials file", async () => {
    const api = await startReceiver(({ url }) => ({
      status: 200,
      body: url === "/token" ? { access_token: "minted" } : {},
    }));
    const key = {
      type: "authorized_user",
      client_id: "i",
      client_secret: "s",
      refresh_token: "r",
      token_uri: `${api.url}/token`,
    };
    const root = project();
    writeFileSync(join(root, "key"), JSON.stringify(key));
    const result = await emit(root, ["--transport", "gcplineage", "--url", api.url], {
      GOOGLE_APPLICATION_CREDENTIALS: "key",
    });
    expect(result).toMatchObject({ code: 0, stderr: expect.stringContaining("30 days") });
    expect(api.requests.at(-1)).toMatchObject({
      url: expect.stringContaining("/v1/projects/demo/locations/eu:"),
      headers: { authorization: "Bearer minted" },
    });
  });

  const OFF = "lineage:\n  enabled: false\n";
  it.each([
    [OFF, [], {}, 0, /^\[lineage\] Skipped lineage emission: skip_reason=workflow_opt_out/, 0],
    [OFF, ["--emit-lineage"], {}, 0, /Sent 6/, 6],
    ["lineage:\n  enabled: true\n", ["--no-emit-lineage"], {}, 0, /skip_reason=invocation_override/, 0],
    ["", [], { OPENLINEAGE_DISABLED: "True" }, 0, /OPENLINEAGE_DISABLED/, 0],
    ["", ["--dry-run"], {}, 0, /skip_reason=dry_run/, 0],
    ['lineage:\n  enabled: "false"\n', [], {}, 2, /lineage setting in workflow_settings.yaml is invalid/, 0],
    ["vars: [", ["--emit-lineage"], {}, 2, /workflow_settings.yaml cannot be read/, 0],
    ["", ["--transport", "gcplineage", "--job-events"], {}, 2, /RunEvents only/, 0],
    ["", ["--catalog", "openmetadata", "--job-events"], {}, 2, /OpenMetadata takes RunEvents only/, 0],
    ["", ["--partial-schemas", "--no-schemas"], {}, 2, /cannot be used with/, 0],
    ["", ["--retries", "1.5"], {}, 2, /--retries.*whole number/, 0],
  ])("with the settings %j and the flags %j", async (lineage, args, env, code, message, events) => {
    const { url, accepted } = await startReceiver();
    expect(await emit(project(lineage), ["--url", url, ...args], env)).toMatchObject({
      code,
      stderr: expect.stringMatching(message),
    });
    expect(accepted).toHaveLength(events);
  });

  it("keeps undelivered events out of git, exits 1, and resends them", async () => {
    let isUp = false;
    const { url, accepted } = await startReceiver(() => (isUp ? undefined : { status: 403 }));
    const root = project();
    git(root, "init");
    git(root, "remote", "add", "origin", "https://me:s3cret@git.acme.test/dw.git");
    expect(await emit(root, ["--url", url])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/6 events not delivered/),
    });
    expect(await emit(root, ["--resend", "--best-effort"])).toMatchObject({ code: 0 });
    expect(git(root, "status", "--porcelain", "--untracked-files=all")).not.toContain(".sqlx-lineage");
    isUp = true;
    expect(await emit(root, ["--resend"])).toMatchObject({ code: 0 });
    expect(runsOf(accepted)).toEqual(Array(3).fill("START COMPLETE"));
    expect(accepted[1].job.facets.sourceCodeLocation).toMatchObject({ url: "https://git.acme.test/dw.git" });
  });

  it("resends with the flags that are given, but a key only to a URL that is given too", async () => {
    const { url, requests } = await startReceiver(() => ({ status: 500 }));
    const root = project();
    await emit(root, ["--url", url, "--retries", "0", "--select", "a"]);
    const refused = await emit(root, ["--resend", "--api-key", "s3cret"]);
    expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining("need the --url") });
    await emit(root, ["--resend", "--retries", "0", "--gzip"]);
    expect(requests.map(({ headers }) => headers["content-encoding"])).toEqual([undefined, "gzip"]);
  });

  it("agrees with lint that a second lineage key in dataform.json is invalid", async () => {
    const settings = { warehouse: "bigquery", defaultSchema: "s", lineageEnabled: true, linage: false };
    const root = writeProject({ ...FILES, "dataform.json": JSON.stringify(settings) });
    expect(await emit(root, [])).toMatchObject({ code: 2, stderr: expect.stringContaining("is invalid") });
    expect((await runCli(["lint", root])).stdout).toContain("lineage-setting-invalid");
  });

  it("goes through HTTP_PROXY without a warning", async () => {
    const [proxy, { url }] = [await startReceiver(), await startReceiver()];
    const { stderr } = await emit(project(), ["--url", url], { HTTP_PROXY: proxy.url });
    expect(proxy.accepted).toHaveLength(6);
    expect(stderr).not.toContain("Warning");
  });

  it("says that --as-dataform means the hosted service", async () => {
    expect((await emit(project(), ["--help"])).stdout).toMatch(/--as-dataform[^-]*hosted\s+Dataform[^-]*CLI/);
  });

  it("loses no event when it is killed", async () => {
    const root = project();
    const first = await startReceiver(({ event }) =>
      event.eventType === "START" ? undefined : (child.kill("SIGKILL"), "hang"),
    );
    const child = spawn(process.execPath, [CLI, "emit", root, "--url", first.url], {
      env: cleanEnvironment(),
      stdio: "ignore",
    });
    await once(child, "exit");
    const second = await startReceiver();
    expect(await emit(root, ["--resend", "--url", second.url])).toMatchObject({ code: 0 });
    // A START whose answer came too late is sent again.
    const runs = runsOf([...first.accepted, ...second.accepted]).map((run) => run.replace("START START", "START"));
    expect(runs).toEqual(Array(3).fill("START COMPLETE"));
    expect(second.accepted.length).toBeLessThan(5);
  });
});
