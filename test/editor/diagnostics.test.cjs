const assert = require("node:assert/strict");
const vscode = require("vscode");
const { diagnosticsOf, inWindow, open, rangeOf, screenshot, until } = require("./harness/editor.cjs");

describe("diagnostics", () => {
  it("shows the project's state in the status bar", async () => {
    const { document } = await open("definitions/marts/fct_orders.sqlx");
    assert.equal(document.languageId, "sqlx");
    await inWindow('.statusbar-item:has-text("SQLX: Dataform reporting not set")').waitFor();
    await screenshot("highlighting");
  });

  it("warns of an operation without hasOutput, and the fix ends the warning", async () => {
    const path = "definitions/operations/snapshot_customers.sqlx";
    const { document } = await open(path);
    const warning = await until("the warning", () => diagnosticsOf(path, "missing-has-output")[0]);
    assert.equal(warning.severity, vscode.DiagnosticSeverity.Warning);
    await vscode.commands.executeCommand("workbench.actions.view.problems");
    await inWindow('.markers-panel .monaco-list-row:has-text("missing-has-output")').waitFor();
    await screenshot("has-output-warning");

    const fixes = await vscode.commands.executeCommand("vscode.executeCodeActionProvider", document.uri, warning.range);
    assert.ok(await vscode.workspace.applyEdit(fixes.find(({ title }) => title.includes("hasOutput")).edit));
    assert.match(document.getText(), /hasOutput: true/);
    assert.match(document.getText(), /name: "customer_values"/);
    await until("the warning to go", () => diagnosticsOf(path, "missing-has-output").length === 0);
    assert.deepEqual(vscode.languages.getDiagnostics(document.uri), []);
  });

  it("shows what an unsaved edit breaks downstream", async () => {
    const editor = await open("definitions/marts/fct_orders.sqlx");
    await editor.edit((edit) => edit.delete(rangeOf(editor.document, "  o.ship_to_country,\n")));
    const errors = await until("the downstream errors", () => {
      const found = diagnosticsOf("definitions/reports/daily_revenue.sqlx", "unknown-column");
      return found.length > 0 && found;
    });
    assert.ok(editor.document.isDirty);
    const { document } = await open("definitions/reports/daily_revenue.sqlx");
    assert.deepEqual(
      errors.map(({ range }) => document.getText(range)),
      ["ship_to_country", "ship_to_country", "ship_to_country"],
    );
    await vscode.commands.executeCommand("workbench.actions.view.problems");
    await inWindow('.markers-panel .monaco-list-row:has-text("unknown-column")').waitFor();
    await screenshot("downstream-error");
  });
});
