const assert = require("node:assert/strict");
const vscode = require("vscode");
const { useCatalog } = require("../harness/catalog.cjs");
const {
  answer,
  choose,
  chooseFolder,
  inWebview,
  inWindow,
  notification,
  screenshot,
  statusItem,
  until,
  uriOf,
} = require("../harness/editor.cjs");

const COPY = "sqlx-lineage-example";
const run = vscode.commands.executeCommand;
const step = (id) => `.getting-started-step[data-step-id$="#${id}"]`;
const tick = (id) => inWindow(`${step(id)} .codicon.complete`);

/** Presses the step's button, after seeing that to select the step does not tick it. */
async function start(id, button) {
  // Just after its start, the editor knows only its own walkthroughs, and opens one of those.
  await until("the walkthrough", async () => {
    await run("workbench.action.openWalkthrough", "sqlx-lineage.sqlx-lineage#start");
    return inWindow(step(id)).isVisible();
  });
  await inWindow(`${step(id)} .step-title`).click();
  const control = inWindow(`${step(id)}.expanded .monaco-button:has-text("${button}")`);
  await control.waitFor();
  assert.equal(await tick(id).count(), 0);
  if (button !== "Import") await control.click();
}

// Each test goes on from the one before, as a new user does.
describe("the walkthrough", () => {
  const catalog = useCatalog();

  it("offers a copy of the example where there is no project", async () => {
    await start("project", "Copy the Example");
    await screenshot("walkthrough-project");
    await chooseFolder(COPY, uriOf(""));
    await statusItem("Dataform reporting not set").waitFor();
    await vscode.workspace.fs.stat(uriOf(`${COPY}/.sqlx-lineage/schemas/acme-shop.raw.orders.json`));
  });

  it("traces a column, with the instruction still in sight", async () => {
    await start("graph", "Trace a Column");
    await inWebview(".row.selected").waitFor();
    await tick("graph").waitFor();
    await screenshot("walkthrough-graph");
    await inWindow(`${step("graph")} .step-title`).click();
    await inWindow(`${step("graph")} :text("Click any other column"):visible`).waitFor();
  });

  it("ticks the second step when an edit has broken another action", async () => {
    await start("errors", "Select a Column");
    await notification("Type another name");
    assert.equal(await tick("errors").count(), 0);
    const editor = await until("the column", () => vscode.window.activeTextEditor);
    await editor.edit((edit) => edit.replace(editor.selection, "something_else"));
    await tick("errors").waitFor();
    await screenshot("walkthrough-errors");
  });

  it("ticks the third when a schema is saved", async () => {
    await start("schemas", "Import");
    await screenshot("walkthrough-schemas");
    const schema = Buffer.from(JSON.stringify([{ name: "mid_rate", type: "FLOAT" }]));
    await vscode.workspace.fs.writeFile(uriOf(`${COPY}/.sqlx-lineage/schemas/acme-finance.fx.unused.json`), schema);
    await tick("schemas").waitFor();
  });

  it("ticks the last after an emit, and not after a preview", async () => {
    await run("sqlxLineage.previewEvents");
    await run("workbench.action.closeAllEditors");
    await start("emit", "Emit Lineage");
    await choose("Marquez");
    await answer("address", catalog.url);
    await notification(`lineage events to ${catalog.url}`);
    await tick("emit").waitFor();
  });
});
