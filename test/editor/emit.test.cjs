const assert = require("node:assert/strict");
const { once } = require("node:events");
const { createServer } = require("node:http");
const { json } = require("node:stream/consumers");
const vscode = require("vscode");
const { inWindow, notification, open, press, screenshot, until } = require("./harness/editor.cjs");

const { Global, Workspace } = vscode.ConfigurationTarget;
const ORDERS = "definitions/marts/fct_orders.sqlx";

const run = (command, argument) => vscode.commands.executeCommand(`sqlxLineage.${command}`, argument);
const set = (key, value, target = Global) =>
  vscode.workspace.getConfiguration("sqlxLineage.emit").update(key, value, target);
const click = async (text, button) =>
  inWindow(`${await notification(text)} .monaco-button:text-is("${button}")`).click();
const choose = (label) => inWindow(`.quick-input-list .monaco-list-row:has-text("${label}")`).click();

async function answer(prompt, text) {
  await inWindow(`.quick-input-widget:has-text("${prompt}") input[type]:not([type=checkbox])`).fill(text);
  await press("Enter");
}

describe("emitting", () => {
  let server, url, received, statusOf;

  beforeEach(async () => {
    received = [];
    statusOf = () => 201;
    server = createServer(async (request, response) => {
      const event = await json(request);
      received.push({ ...event, path: request.url, authorization: request.headers.authorization });
      response.writeHead(await statusOf(event)).end();
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    url = `http://127.0.0.1:${server.address().port}`;
    await open(ORDERS);
  });

  afterEach(async () => {
    server.closeAllConnections();
    server.close();
    for (const key of ["url", "transport", "catalog"]) await set(key, undefined);
  });

  it("sends the project to the URL in the user's settings", async () => {
    await set("url", url);
    const summary = await run("emit");
    assert.ok(summary.sent > 30);
    assert.equal(received.length, summary.sent);
    const [start, end] = received.filter(({ job }) => job.name.endsWith(".fct_orders"));
    assert.deepEqual([start.eventType, end.eventType, end.path], ["START", "COMPLETE", "/api/v1/lineage"]);
    assert.ok(end.outputs[0].facets.columnLineage.fields.ship_to_country);
    await notification(`Sent ${summary.sent} lineage events`);
    await screenshot("emit-summary");
  });

  it("emits the current action from the editor's title", async () => {
    await set("url", url);
    await inWindow('.editor-actions [aria-label^="Emit Lineage"]').click();
    await inWindow('.quick-input-list .monaco-list-row:has-text("its upstream")').waitFor();
    await screenshot("emit-scope");
    await press("Enter");
    await notification("Sent");
    assert.ok(received.length > 0);
    // The first and the last are those of the parent run.
    assert.ok(received.slice(1, -1).every(({ job }) => job.name.includes("fct_orders")));
  });

  it("previews the events without a destination", async () => {
    await run("previewEvents");
    const { document } = vscode.window.activeTextEditor;
    assert.equal(document.languageId, "json");
    assert.equal(JSON.parse(document.getText())[0].eventType, "START");
    await screenshot("emit-preview");
  });

  it("asks for a catalog the first time, and ties its key to the endpoint", async () => {
    const emitted = run("emit");
    await inWindow('.quick-input-list .monaco-list-row:has-text("DataHub")').waitFor();
    await screenshot("emit-first-time");
    await choose("DataHub");
    await answer("address", url);
    await answer("bearer key", "s3cret");
    await emitted;
    assert.equal(received[0].path, "/openapi/openlineage/api/v1/lineage");
    assert.equal(received[0].authorization, "Bearer s3cret");

    await set("url", `${url}/elsewhere`);
    await run("emit", { scope: "action" });
    assert.deepEqual([received.at(-1).path, received.at(-1).authorization], ["/elsewhere", undefined]);
  });

  it("asks once before it sends to a URL from the workspace", async () => {
    await set("url", url, Workspace);
    try {
      const refused = run("emit");
      await click("this workspace chose", "Cancel");
      assert.equal(await refused, undefined);
      assert.deepEqual(received, []);

      const accepted = run("emit");
      await click("this workspace chose", "Send");
      const { sent } = await accepted;
      await run("emit");
      assert.equal(received.length, 2 * sent);
    } finally {
      await set("url", undefined, Workspace);
    }
  });

  it("says what Google keeps before the first emit to it", async () => {
    await set("url", url);
    await set("transport", "gcplineage");
    const emitted = run("emit");
    await notification("30 days");
    await screenshot("emit-google");
    await click("30 days", "Cancel");
    await emitted;
    assert.deepEqual(received, []);
  });

  it("closes started runs when cancelled, and resends the rest", async () => {
    await set("url", url);
    statusOf = ({ eventType }) => (eventType === "COMPLETE" ? 503 : 201);
    const emitted = run("emit");
    await until("a run to start", () => received.some(({ eventType }) => eventType === "COMPLETE"));
    await click("Sending", "Cancel");
    const { cancelled, failed } = await emitted;
    const count = (type) => received.filter(({ eventType }) => eventType === type).length;
    assert.ok(cancelled && failed > 0);
    assert.equal(count("ABORT"), count("START"));

    statusOf = () => 201;
    await click("Cancelled", "Resend");
    await notification(`Sent ${failed} lineage events`);
  });

  it("asks before a catalog's kept events go to a file", async () => {
    await set("url", url);
    statusOf = () => 404;
    const { failed } = await run("emit");
    await set("transport", "file");
    const refused = run("resendEvents");
    await click("in place of", "Cancel");
    assert.equal(await refused, undefined);

    await set("transport", undefined);
    statusOf = () => 201;
    assert.equal((await run("resendEvents")).sent, failed);
  });
});
