const assert = require("node:assert/strict");
const vscode = require("vscode");
const { inWindow, open, rangeOf, screenshot, until } = require("./harness/editor.cjs");

const shown = () => vscode.window.visibleTextEditors.find(({ document }) => document.uri.scheme === "sqlx-lineage-sql");

describe("compiled SQL", () => {
  it("opens beside the file, switches to the incremental run, and follows typing with its errors", async () => {
    const editor = await open("definitions/marts/fct_orders.sqlx");
    await vscode.commands.executeCommand("sqlxLineage.showCompiledSql");
    const { document, viewColumn } = await until("the view", shown);
    assert.match(document.getText(), /FROM `[\w.-]+\.stg_orders`/);
    assert.doesNotMatch(document.getText(), /MAX\(ordered_on\)/);

    await vscode.window.showTextDocument(document, { viewColumn });
    await inWindow('.editor-actions [aria-label="Switch to the Incremental Run"]').click();
    await until("the incremental run", () => shown()?.document.getText().includes("MAX(ordered_on)"));

    await editor.edit((edit) => edit.replace(rangeOf(editor.document, "MAX(ordered_on)"), "MAX(orderd_on)"));
    await until("the error in the view", () => {
      const { document } = shown();
      return vscode.languages.getDiagnostics(document.uri).some(({ range }) => document.getText(range) === "orderd_on");
    });
    await screenshot("compiled-sql");
  });
});
