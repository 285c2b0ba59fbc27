import { describe, expect, it } from "vitest";
import { CancellationTokenSource, Trace, TraceFormat } from "vscode-languageserver/node";
import { traceChannelOf } from "../../client/src/trace";
import {
  ENDPOINTS_REQUEST,
  PLAN_REQUEST,
  PREVIEW_REQUEST,
  SEND_REQUEST,
  WAITING_REQUEST,
} from "../../server/src/protocol/emit";
import { startServer } from "../support/language-server";
import { SETTINGS, view, writeProject } from "../support/projects";
import { runsOf, startReceiver } from "./support/receiver";

const CHAIN = {
  "a.sqlx": view("SELECT 1 AS x"),
  "b.sqlx": view('SELECT x FROM ${ref("a")}'),
  "c.sqlx": view('SELECT x FROM ${ref("b")}'),
};

async function open(files = {}, options = {}) {
  const server = await startServer(writeProject({ ...CHAIN, ...files }), options);
  const params = (more) => ({ uri: server.uri("b.sqlx"), scope: "project", settings: {}, ...more });
  return { server, params, ask: (method, more) => server.request(method, params(more)) };
}

describe("emitting from the editor", () => {
  it("previews each scope, from unsaved text", async () => {
    const { server, ask } = await open();
    await server.type("b.sqlx", view('SELECT x, x AS typed FROM ${ref("a")}'));
    const jobs = async (more) => {
      const events = JSON.parse((await ask(PREVIEW_REQUEST, more)).json);
      return [...new Set(events.map(({ job }) => job.name.at(-1)))].join("");
    };
    const scopes = ["action", "upstream", "downstream", "project"];
    expect(await Promise.all(scopes.map((scope) => jobs({ scope })))).toEqual(["b", "ab", "bc", "abc"]);
    expect(await jobs({ scope: "action", action: "demo.shop.c" })).toBe("c");
    expect((await ask(PREVIEW_REQUEST)).json).toContain('"typed"');
  });

  it("sends a key to its own endpoint only, and never logs it", async () => {
    const [{ server, ask }, own, other] = [await open(), await startReceiver(), await startReceiver()];
    for (const { url } of [own, other]) {
      const plan = await ask(PLAN_REQUEST, { settings: { url } });
      const secrets = { keys: { [`${own.url}/api/v1/lineage`]: "s3cret" } };
      const confirmed = plan.destinations.map(({ description }) => description);
      expect(await ask(SEND_REQUEST, { settings: { url }, confirmed, secrets })).toMatchObject({ sent: 8, failed: 0 });
    }
    expect([own, other].map(({ requests }) => requests[0].headers.authorization)).toEqual(["Bearer s3cret", undefined]);
    expect(JSON.stringify(server.messages("window/logMessage"))).not.toContain("s3cret");
  });

  it.each([TraceFormat.Text, TraceFormat.JSON])("keeps a key out of a verbose trace as %s", async (traceFormat) => {
    const [{ server, ask }, { url }, lines] = [await open(), await startReceiver(), []];
    const { trace } = traceChannelOf({ trace: (line) => lines.push(line) });
    // As the language client writes them.
    const log = (message, data) => trace(typeof message === "string" ? `${message}\n${data}` : JSON.stringify(message));
    await server.connection.trace(Trace.Verbose, { log }, { sendNotification: true, traceFormat });
    await ask(SEND_REQUEST, {
      settings: { url: `${url}/in` },
      confirmed: [`${url}/in`],
      secrets: { keys: { [`${url}/in`]: "s3cret" } },
    });
    expect(lines.join()).toContain('"secrets"');
    expect(lines.join() + JSON.stringify(server.messages("$/logTrace"))).not.toContain("s3cret");
  });

  it("marks a destination of the workspace, and sends nothing to one that was not confirmed", async () => {
    const { url, requests } = await startReceiver();
    const { ask } = await open({ "openlineage.yml": `transport: { type: http, url: "${url}" }` });
    expect(await ask(PLAN_REQUEST)).toMatchObject({ events: 8, destinations: [{ fromWorkspace: true }] });
    await expect(ask(SEND_REQUEST, { confirmed: ["http://127.0.0.1:1/api/v1/lineage"] })).rejects.toThrow(/changed/);
    expect(requests).toEqual([]);
  });

  it("answers a cancellation with a summary", async () => {
    const { server, params } = await open();
    const cancellation = new CancellationTokenSource();
    const { url, accepted } = await startReceiver(async (_, count) => {
      // The first is the START of the parent.
      if (count === 1) return;
      cancellation.cancel();
      // The server has seen the cancellation once it has answered a later request.
      await server.request(PLAN_REQUEST, params());
    });
    const send = params({ settings: { url }, confirmed: [`${url}/api/v1/lineage`] });
    expect(await server.connection.sendRequest(SEND_REQUEST, send, cancellation.token)).toMatchObject({
      cancelled: true,
    });
    expect(runsOf(accepted)).toEqual(Array(4).fill("START ABORT"));

    await server.request(SEND_REQUEST, { ...send, scope: "kept" });
    const resent = accepted.slice(8);
    expect(runsOf(resent)).toEqual(Array(4).fill("START COMPLETE"));
    expect(resent[1].run.facets.parent.run.runId).toBe(resent[0].run.runId);
  });

  it("holds back an action whose unsaved text is broken, and all while the settings are faulty", async () => {
    const [{ server, ask }, { url, accepted }] = [await open(), await startReceiver()];
    const send = () => ask(SEND_REQUEST, { settings: { url: `${url}/in` }, confirmed: [`${url}/in`] });
    await server.type("c.sqlx", view('SELECT x FORM ${ref("b")}'));
    expect(await send()).toMatchObject({
      sent: 4,
      heldBack: true,
      notice: { severity: "error", message: expect.stringMatching(/^Held back c: .* Sent 4/) },
    });
    await server.type("workflow_settings.yaml", SETTINGS.replace("Dataset", "Datset"));
    expect(await ask(PLAN_REQUEST)).toMatchObject({
      events: 0,
      refusal: { severity: "error", message: expect.stringContaining("Datset") },
    });
    expect(await send()).toMatchObject({ sent: 0, heldBack: true });
    expect(accepted).toHaveLength(4);
  });

  it("previews the form of the chosen catalog, without the values of compile.vars", async () => {
    const { ask } = await open({
      "sqlx-lineage.yaml": "compile: { vars: { salt: s3cret } }",
      "a.sqlx": view("SELECT '${dataform.projectConfig.vars.salt}' AS x"),
    });
    const { json } = await ask(PREVIEW_REQUEST, { settings: { url: "http://127.0.0.1:1", catalog: "datahub" } });
    expect(json).toContain("'${salt}'");
    expect(json).not.toMatch(/s3cret|"parent"/);
  });

  it("asks before a catalog's kept events go to a file", async () => {
    const [{ ask }, { url }] = [await open(), await startReceiver(() => ({ status: 404 }))];
    await ask(SEND_REQUEST, { settings: { url }, confirmed: [`${url}/api/v1/lineage`] });
    const toFile = { scope: "kept", settings: { transport: "file" } };
    const [planned] = (await ask(PLAN_REQUEST, toFile)).destinations;
    expect(planned).toMatchObject({
      isRedirected: true,
      notice: expect.any(String),
      description: expect.stringContaining(url),
    });
    await expect(ask(SEND_REQUEST, { ...toFile, confirmed: [planned.label] })).rejects.toThrow(/confirm/);
    expect(await ask(PLAN_REQUEST, { scope: "kept", settings: { url } })).toMatchObject({
      events: 8,
      destinations: [{ isRedirected: false }],
    });
  });

  it.each([
    ["lineage:\n  enabled: false\n", "has opted out"],
    ['lineage: { enabled: "no" }\n', "is invalid"],
    ["linage:\n  enabled: false\n", "is invalid"],
    ["vars: a: b\n", "cannot be read"],
  ])("sends nothing under %j, points to the line, and still names the endpoint", async (text, cause) => {
    const { server, ask } = await open({ "workflow_settings.yaml": (SETTINGS + text).replaceAll("\n", "\r\n") });
    const setting = { uri: server.uri("workflow_settings.yaml"), line: SETTINGS.split("\n").length - 1 };
    expect((await ask(PLAN_REQUEST)).refusal).toMatchObject({ message: expect.stringContaining(cause), setting });
    expect((await ask(PREVIEW_REQUEST)).notice).toMatchObject({
      message: expect.stringMatching(/^Emit would send nothing/),
      setting,
    });
    await expect(ask(SEND_REQUEST, { confirmed: [] })).rejects.toThrow(cause);
    expect(await ask(ENDPOINTS_REQUEST, { settings: { url: "http://127.0.0.1:1/in" } })).toEqual([
      "http://127.0.0.1:1/in",
    ]);
  });

  it("names in a preview what it leaves out", async () => {
    const { ask } = await open({
      "off.sqlx": view("SELECT 1 AS x", "disabled: true"),
      "bad.sqlx": view("SELECT FROM"),
    });
    const { message } = (await ask(PREVIEW_REQUEST)).notice;
    expect(message).toMatch(/^Held back bad: .* Left out, with nothing to report: 1 disabled action \(off\)\.$/);
  });

  it("sends an action's own assertions, whether a file or a card stands for it", async () => {
    const { ask } = await open({ "b.sqlx": view('SELECT x FROM ${ref("a")}', 'assertions: { nonNull: ["x"] }') });
    const jobs = async (more) => JSON.parse((await ask(PREVIEW_REQUEST, more)).json).map(({ job }) => job.name);
    for (const scope of ["action", "upstream"]) {
      const fromFile = await jobs({ scope });
      expect(fromFile.join()).toContain("rowConditions");
      expect(await jobs({ scope, action: "demo.shop.b" })).toEqual(fromFile);
    }
  });

  it("says why which actions failed, and counts what waits until it is resent", async () => {
    let isRefusing = true;
    const { url } = await startReceiver(({ event }) =>
      isRefusing && event.job.name.endsWith(".b") ? { status: 422 } : undefined,
    );
    const { ask } = await open();
    const send = (scope) => ask(SEND_REQUEST, { scope, settings: { url: `${url}/in` }, confirmed: [`${url}/in`] });
    expect((await send("project")).notice).toEqual({
      severity: "error",
      message:
        `HTTP 422. 2 lineage events of b did not reach ${url}/in. The events are kept, to be resent. ` +
        `Sent 4 lineage events to ${url}/in.`,
    });
    expect(await ask(WAITING_REQUEST)).toBe(2);
    expect(await ask(ENDPOINTS_REQUEST)).toEqual([`${url}/in`]);
    isRefusing = false;
    expect((await send("kept")).notice).toEqual({ severity: "info", message: `Sent 2 lineage events to ${url}/in.` });
    expect(await ask(WAITING_REQUEST)).toBe(0);
  });

  it("refuses in an untrusted workspace", async () => {
    const { ask } = await open({}, { initializationOptions: { trusted: false } });
    await expect(ask(PLAN_REQUEST)).rejects.toThrow(/trust the folder/);
  });
});
