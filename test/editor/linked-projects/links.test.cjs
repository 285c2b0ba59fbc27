const assert = require("node:assert/strict");
const vscode = require("vscode");
const {
  choose,
  clickButton,
  diagnosticsOf,
  inWebview,
  open,
  rangeOf,
  screenshot,
  until,
} = require("../harness/editor.cjs");

const ACCOUNTS = "definitions/key_accounts.sqlx";
const CUSTOMERS = "../examples/definitions/marts/dim_customers.sqlx";
const run = vscode.commands.executeCommand;

// The first test gives the consent that the others need.
describe("a project that names another, outside the workspace", () => {
  it("asks before it runs the other, and then knows its columns", async () => {
    const { document } = await open(ACCOUNTS);
    assert.deepEqual(diagnosticsOf(ACCOUNTS, "policy-tag-lost"), []);
    await clickButton("outside this workspace", "Link It");
    await until("the other project's policy tag", () => diagnosticsOf(ACCOUNTS, "policy-tag-lost")[0]);
    const { end } = rangeOf(document, "WHERE lifetime");
    const [place] = await run("vscode.executeDefinitionProvider", document.uri, end);
    assert.match((place.targetUri ?? place.uri).path, /examples\/definitions\/marts\/dim_customers\.sqlx$/);
  });

  it("shows what an unsaved edit there breaks here", async () => {
    const editor = await open(CUSTOMERS);
    await editor.edit((edit) => edit.replace(rangeOf(editor.document, "AS lifetime_value"), "AS spent"));
    await until("the error", () => diagnosticsOf(ACCOUNTS, "unknown-column")[0]);
  });

  it("draws both in one graph", async () => {
    await open(ACCOUNTS);
    await run("sqlxLineage.showGraph");
    await inWebview('.card[data-id$=".dim_customers"]').waitFor();
    await screenshot("linked-projects");
  });

  it("gives the editor's agents an MCP server that starts", async () => {
    const settings = vscode.workspace.getConfiguration("chat");
    await settings.update("disableAIFeatures", false, vscode.ConfigurationTarget.Global);
    void run("workbench.mcp.listServer");
    await choose("SQLX Lineage (examples-linked)");
    await choose("Start Server");
    await until("the tools", () => vscode.lm.tools.some(({ name }) => name.endsWith("try_edit")));
  });
});
