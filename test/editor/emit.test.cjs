const assert = require("node:assert/strict");
const vscode = require("vscode");
const { set, useCatalog } = require("./harness/catalog.cjs");
const {
  answer,
  choose,
  clickButton,
  inWebview,
  inWindow,
  inputBox,
  notification,
  open,
  press,
  rangeOf,
  screenshot,
  statusItem,
  until,
} = require("./harness/editor.cjs");

const { Workspace } = vscode.ConfigurationTarget;
const ORDERS = "definitions/marts/fct_orders.sqlx";

const run = (command, argument) => vscode.commands.executeCommand(`sqlxLineage.${command}`, argument);
const setting = (key) => vscode.workspace.getConfiguration("sqlxLineage.emit").inspect(key).globalValue;

/** Without saving. */
async function addToSettings(text, core = "3.0.64") {
  const editor = await open("workflow_settings.yaml");
  await editor.edit((edit) => edit.replace(rangeOf(editor.document, "3.0.62"), `${core}\n${text}`));
}

describe("emitting", () => {
  const catalog = useCatalog();
  beforeEach(() => open(ORDERS));

  it("sends the project to the URL in the user's settings", async () => {
    await set("url", catalog.url);
    const summary = await run("emit");
    assert.ok(summary.sent > 30);
    assert.equal(catalog.received.length, summary.sent);
    const [start, end] = catalog.received.filter(({ job }) => job.name.endsWith(".fct_orders"));
    assert.deepEqual([start.eventType, end.eventType, end.path], ["START", "COMPLETE", "/api/v1/lineage"]);
    assert.ok(end.outputs[0].facets.columnLineage.fields.ship_to_country);
    await notification(`Sent ${summary.sent} lineage events to ${catalog.url}`);
    await screenshot("emit-summary");
  });

  it("emits the current action from the editor's title", async () => {
    await set("url", catalog.url);
    await inWindow('.editor-actions [aria-label^="Emit Lineage"]').click();
    await inWindow('.quick-input-list .monaco-list-row:has-text("its upstream")').waitFor();
    await screenshot("emit-scope");
    await press("Enter");
    await notification("Sent");
    assert.ok(catalog.received.length > 0);
    // The first and the last are those of the parent run.
    assert.ok(catalog.received.slice(1, -1).every(({ job }) => job.name.includes("fct_orders")));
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
    await answer("address", catalog.url);
    await answer("bearer key", "s3cret");
    await emitted;
    assert.equal(catalog.received[0].path, "/openapi/openlineage/api/v1/lineage");
    assert.equal(catalog.received[0].authorization, "Bearer s3cret");

    await set("url", `${catalog.url}/elsewhere`);
    await run("emit", { scope: "action" });
    assert.deepEqual([catalog.received.at(-1).path, catalog.received.at(-1).authorization], ["/elsewhere", undefined]);
  });

  it("asks once before it sends to a URL from the workspace", async () => {
    await set("url", catalog.url, Workspace);
    try {
      const refused = run("emit");
      await clickButton("this workspace chose", "Cancel");
      assert.equal(await refused, undefined);
      assert.deepEqual(catalog.received, []);

      const accepted = run("emit");
      await clickButton("this workspace chose", "Send");
      const { sent } = await accepted;
      await run("emit");
      assert.equal(catalog.received.length, 2 * sent);
    } finally {
      await set("url", undefined, Workspace);
    }
  });

  it("says what Google keeps before the first emit to it", async () => {
    await set("url", catalog.url);
    await set("transport", "gcplineage");
    const emitted = run("emit");
    await notification("30 days");
    await screenshot("emit-google");
    await clickButton("30 days", "Cancel");
    await emitted;
    assert.deepEqual(catalog.received, []);
  });

  it("closes started runs when cancelled, and resends the rest", async () => {
    await set("url", catalog.url);
    catalog.statusOf = ({ eventType }) => (eventType === "COMPLETE" ? 503 : 201);
    const emitted = run("emit");
    await until("a run to start", () => catalog.received.some(({ eventType }) => eventType === "COMPLETE"));
    await clickButton("Sending", "Cancel");
    const { cancelled, failed } = await emitted;
    const count = (type) => catalog.received.filter(({ eventType }) => eventType === type).length;
    assert.ok(cancelled && failed > 0);
    assert.equal(count("ABORT"), count("START"));

    catalog.statusOf = () => 201;
    await clickButton("Cancelled", "Resend");
    await notification(`Sent ${failed} lineage events`);
  });

  it("asks before a catalog's kept events go to a file", async () => {
    await set("url", catalog.url);
    catalog.statusOf = () => 404;
    const { failed } = await run("emit");
    await set("transport", "file");
    const refused = run("resendEvents");
    await clickButton("in place of", "Cancel");
    assert.equal(await refused, undefined);

    await set("transport", undefined);
    catalog.statusOf = () => 201;
    assert.equal((await run("resendEvents")).sent, failed);
  });

  it("gives the cause of a failure first, shows what waits, and offers to resend with a new key", async () => {
    await set("url", catalog.url);
    catalog.statusOf = ({ authorization }) => (authorization === "Bearer right" ? 201 : 401);
    const { failed } = await run("emit", { scope: "action" });
    const message = await inWindow(`${await notification("kept")} .notification-list-item-message`).textContent();
    assert.match(message, /^HTTP 401.* of fct_orders.* did not reach http.* are kept/);
    await statusItem(`${failed} lineage events waiting`).waitFor();
    await screenshot("emit-failure");

    await clickButton("HTTP 401", "Set API Key");
    await answer("bearer key", "right");
    await clickButton(`The key is saved. ${failed} lineage events are waiting`, "Resend");
    await notification(`Sent ${failed} lineage events`);
    await statusItem("waiting").waitFor({ state: "hidden" });
  });

  it("says plainly that a project has opted out, and still takes a catalog and a key", async () => {
    await addToSettings("lineage:\n  enabled: false");
    await statusItem("Dataform reporting opted out").waitFor();
    await open(ORDERS);
    const setUp = run("setUpCatalog");
    await choose("DataHub");
    await answer("address", catalog.url);
    await answer("bearer key", "first");
    await setUp;
    const keyed = run("setApiKey");
    assert.equal(await inputBox("bearer key").inputValue(), "first");
    await answer("bearer key", "second");
    await keyed;
    await notification("The key is saved");

    await run("previewEvents");
    await notification("Emit would send nothing: this project has opted out");
    await notification("Left out, with nothing to report");
    await screenshot("emit-opt-out");
    await run("emit");
    await clickButton("Nothing was sent: this project has opted out", "Open Setting");
    await until("the cursor to be on the setting", () => {
      const { document, selection } = vscode.window.activeTextEditor ?? {};
      return document?.lineAt(selection.active.line).text === "lineage:";
    });
    assert.deepEqual(catalog.received, []);
  });

  for (const [state, text, core] of [
    ["on", "lineage: { enabled: true }"],
    ["needs a newer core", "lineage: { enabled: true }", "3.0.50"],
    ["invalid", 'lineage: { enabled: "false" }'],
    ["not set", ""],
  ]) {
    it(`tells that Dataform's reporting is "${state}"`, async () => {
      await addToSettings(text, core);
      await statusItem(`Dataform reporting ${state}`).waitFor();
    });
  }

  it("sets up from the current values, and changes only what it asks about", async () => {
    const before = {
      url: "http://127.0.0.1:9/old",
      catalog: "generic",
      namespace: "team",
      schemas: "none",
      headers: { "X-Team": "a" },
    };
    for (const [key, value] of Object.entries(before)) await set(key, value);
    const setUp = run("setUpCatalog");
    await inWindow(
      '.quick-input-list .monaco-list-row.focused:has-text("Another OpenLineage"):has-text("current")',
    ).waitFor();
    await choose("Marquez");
    assert.equal(await inputBox("address").inputValue(), before.url);
    await answer("address", catalog.url);
    await choose("Send them to");
    await setUp;
    await notification("Lineage will go to Marquez");
    const after = Object.fromEntries(Object.keys(before).map((key) => [key, JSON.parse(JSON.stringify(setting(key)))]));
    assert.deepEqual(after, { ...before, url: catalog.url, catalog: "marquez" });
  });

  it("says that nothing was sent after Escape at the key, and offers to go on", async () => {
    const emitted = run("emit");
    await choose("Another OpenLineage");
    await answer("address", catalog.url);
    await inputBox("bearer key").press("Escape");
    assert.equal(await emitted, undefined);
    assert.deepEqual(catalog.received, []);
    await clickButton("Nothing was sent", "Send Anyway");
    await notification(`lineage events to ${catalog.url}`);
  });

  it("sends the same for an action from the graph as from its file, and asks in the overview too", async () => {
    await set("url", catalog.url);
    const jobsSent = () => [...new Set(catalog.received.splice(0).map(({ job }) => job.name))].sort();
    const { sent } = await run("emit", { scope: "action" });
    const fromFile = jobsSent();
    assert.ok(fromFile.some((name) => name.includes("assertions")));

    await run("showGraph");
    await inWebview(".card.current").waitFor();
    await inWebview('[data-tool="emit"]').click();
    await inWindow('.quick-input-list .monaco-list-row:has-text("its upstream")').waitFor();
    await press("Enter");
    await until("the events", () => catalog.received.length >= sent);
    assert.deepEqual(jobsSent(), fromFile);

    await inWebview('button:has-text("Overview")').click();
    await inWebview('[data-tool="emit"]').click();
    await inWindow('.quick-input-widget:has-text("Emit lineage of shop"):visible').waitFor();
    await press("Escape");
    assert.deepEqual(catalog.received, []);
  });
});
