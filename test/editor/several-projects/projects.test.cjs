const assert = require("node:assert/strict");
const vscode = require("vscode");
const { set, useCatalog } = require("../harness/catalog.cjs");
const {
  choose,
  clickButton,
  diagnosticsOf,
  inWebview,
  notification,
  open,
  rangeOf,
  screenshot,
  statusItem,
  until,
} = require("../harness/editor.cjs");

const ORDERS = "definitions/marts/fct_orders.sqlx";
const LEADS = "../legacy/definitions/leads.sqlx";
const CHANNELS = "../legacy/definitions/channels.sqlx";
const run = (command, argument) => vscode.commands.executeCommand(`sqlxLineage.${command}`, argument);

describe("several projects, one of them with dataform.json", () => {
  const catalog = useCatalog();

  it("shows the events that waited when the editor started, and resends them", async () => {
    await set("url", catalog.url);
    await open(ORDERS);
    await statusItem("4 lineage events waiting").click();
    await clickButton("in place of", "Send");
    await notification("Sent 4 lineage events");
    await statusItem("waiting").waitFor({ state: "hidden" });
    assert.ok(catalog.received.every(({ job }) => job.name.startsWith("old.crm.")));
  });

  it("keeps a project's errors to it, and shows the state of the active file's", async () => {
    const editor = await open(LEADS);
    await editor.edit((edit) => edit.replace(rangeOf(editor.document, "channel"), "source"));
    const error = await until("the error", () => diagnosticsOf(CHANNELS, "unknown-column")[0]);
    assert.deepEqual([error.range.start.line, error.range.start.character], [2, 7]);
    await statusItem("error").waitFor();
    await open(ORDERS);
    await statusItem("SQLX: Dataform reporting not set").waitFor();
  });

  it("follows the editor from one project's graph to the other's", async () => {
    await open(ORDERS);
    await run("showGraph");
    await inWebview('.card.current[data-id$=".fct_orders"]').waitFor();
    await open(CHANNELS);
    await inWebview('.card.current[data-id="old.crm.channels"]').waitFor();
    await inWebview('.card[data-id="old.crm.leads"]').waitFor();
    await screenshot("several-projects");
  });

  it("emits the active file's project, and asks which without one", async () => {
    await set("url", catalog.url);
    const projectsSent = () =>
      new Set(catalog.received.splice(0).flatMap(({ outputs }) => outputs.map(({ name }) => name.split(".")[0])));
    const emitted = run("emit");
    await choose("legacy");
    await emitted;
    assert.deepEqual(projectsSent(), new Set(["old"]));
    await open(ORDERS);
    await run("emit");
    assert.deepEqual(projectsSent(), new Set(["acme-shop"]));
  });
});
