const assert = require("node:assert/strict");
const vscode = require("vscode");
const { inWindow, notification, open, press, rangeOf, screenshot, until, uriOf } = require("./harness/editor.cjs");

const PREVIEW = ".bulk-edit-panel";

async function putCursor(path, text) {
  const editor = await open(path);
  const { start } = rangeOf(editor.document, text);
  editor.selection = new vscode.Selection(start, start);
  return editor;
}

async function textOf(path) {
  return (await vscode.workspace.openTextDocument(uriOf(path))).getText();
}

describe("rename", () => {
  // Saved files would change the project for the other tests.
  const autoSave = (value) => vscode.workspace.getConfiguration("files").update("refactoring.autoSave", value, true);
  before(() => autoSave(false));
  after(() => autoSave(undefined));

  it("previews a column's rename, with the full refresh that it needs, and applies it", async () => {
    await putCursor("definitions/staging/stg_orders.sqlx", "ship_to_country");
    const done = vscode.commands.executeCommand("sqlxLineage.renameColumn");
    await inWindow('.quick-input-widget:has-text("Rename column ship_to_country")').waitFor();
    await inWindow(".quick-input-box input").fill("destination");
    await press("Enter");
    await notification("needs a full refresh");
    await inWindow(`${PREVIEW} .monaco-list-row:has-text("fct_orders.sqlx")`).waitFor();
    await screenshot("rename-preview");

    await inWindow(`${PREVIEW} .monaco-button:has-text("Apply")`).click();
    await done;
    assert.match(await textOf("definitions/marts/fct_orders.sqlx"), /o\.destination,/);
    assert.match(await textOf("definitions/reports/daily_revenue.sqlx"), /destination AS country/);
  });

  it("edits the incremental filter too, and lists the consequences in words before F2 changes anything", async () => {
    const { document } = await putCursor("definitions/marts/fct_orders.sqlx", "ordered_on,");
    await vscode.commands.executeCommand("workbench.action.focusActiveEditorGroup");
    await press("F2");
    await inWindow(".rename-box input.rename-input").fill("order_date");
    await press("Enter");
    await inWindow(`${PREVIEW} .monaco-list-row:has-text("Warning: ")`).waitFor();
    assert.equal(document.isDirty, false);
    await screenshot("rename-notices");
    await inWindow(`${PREVIEW} .monaco-button:has-text("Apply")`).click();
    await until("the edit", () => /when\(incremental\(\).*MAX\(order_date\)/.test(document.getText()));
  });

  it("takes the name as an argument, and says why it refuses one", async () => {
    await putCursor("definitions/staging/stg_orders.sqlx", "ship_to_country");
    await vscode.commands.executeCommand("sqlxLineage.renameColumn", "currency");
    await notification("already has a column named currency");
  });

  it("previews a rename that leaves nothing behind too", async () => {
    const { document } = await putCursor("definitions/reports/daily_revenue.sqlx", "revenue_7d");
    const done = vscode.commands.executeCommand("sqlxLineage.renameColumn", "weekly_average");
    await inWindow(`${PREVIEW} .monaco-list-row:has-text("weekly_average")`).waitFor();
    await inWindow(`${PREVIEW} .monaco-button:has-text("Apply")`).click();
    await done;
    await until("the edit", () => document.getText().includes("AS weekly_average"));
  });
});
