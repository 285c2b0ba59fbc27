import { describe, expect, it } from "vitest";
import { CancellationTokenSource, Trace, TraceFormat } from "vscode-languageserver/node";
import { traceChannelOf } from "../../client/src/trace";
import { PLAN_REQUEST, PREVIEW_REQUEST, SEND_REQUEST } from "../../server/src/protocol/emit";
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
    expect(await send()).toMatchObject({ sent: 4, heldBack: true, skipped: expect.stringContaining("demo.shop.c") });
    await server.type("workflow_settings.yaml", SETTINGS.replace("Dataset", "Datset"));
    expect(await ask(PLAN_REQUEST)).toMatchObject({
      events: 0,
      heldBack: true,
      skipped: expect.stringContaining("Datset"),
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

  it("honours an opt-out", async () => {
    const { ask } = await open({ "workflow_settings.yaml": `${SETTINGS}lineage:\n  enabled: false\n` });
    expect((await ask(PLAN_REQUEST)).skipped).toContain("skip_reason=workflow_opt_out");
    await expect(ask(SEND_REQUEST, { confirmed: [] })).rejects.toThrow(/workflow_opt_out/);
  });

  it("refuses in an untrusted workspace", async () => {
    const { ask } = await open({}, { initializationOptions: { trusted: false } });
    await expect(ask(PLAN_REQUEST)).rejects.toThrow(/trust the folder/);
  });
});
