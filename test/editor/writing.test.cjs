const assert = require("node:assert/strict");
const vscode = require("vscode");
const { inWindow, open, press, screenshot, until, uriOf } = require("./harness/editor.cjs");

const NEW = "definitions/new_report.sqlx";
const run = vscode.commands.executeCommand;
const suggestion = (label) => inWindow(`.suggest-widget .monaco-list-row:has-text("${label}")`);

/** Writes the new file's text, with the cursor in place of `$0`. */
async function write(marked) {
  const editor = await open(NEW);
  await editor.edit((edit) => edit.insert(new vscode.Position(0, 0), marked.replace("$0", "")));
  const cursor = editor.document.positionAt(marked.indexOf("$0"));
  editor.selection = new vscode.Selection(cursor, cursor);
  return editor;
}

describe("writing a file", () => {
  before(() => vscode.workspace.fs.writeFile(uriOf(NEW), Buffer.from("")));
  after(() => vscode.workspace.fs.delete(uriOf(NEW)));

  it("starts from a snippet", async () => {
    const { document } = await write("incr$0");
    await run("editor.action.triggerSuggest");
    await suggestion("incremental").waitFor();
    await screenshot("writing-snippet");
    await press("Tab");
    await until("the snippet", () => document.getText().includes("when(incremental()"));
  });

  for (const [text, offered, absent] of [
    ['config { type: "table", $0 }\nSELECT 1 AS x', "assertions", "class"],
    ['config { type: "$0" }\nSELECT 1 AS x', "incremental", "SELECT"],
    ['config { type: "view" }\nSELECT * FROM ${re$0}', "ref", "return"],
  ]) {
    it(`offers ${offered}, and not ${absent}`, async () => {
      const { document, selection } = await write(text);
      const { items } = await run("vscode.executeCompletionItemProvider", document.uri, selection.active);
      const labels = items.map(({ label }) => label.label ?? label);
      assert.deepEqual([labels.includes(offered), labels.includes(absent)], [true, false]);
    });
  }

  it("goes on from `ref` to the actions", async () => {
    const { document } = await write('config { type: "view" }\nSELECT * FROM ${r$0}');
    await run("type", { text: "e" });
    await inWindow('.suggest-widget .monaco-list-row.focused:has-text("ref")').waitFor();
    await press("Tab");
    await suggestion("fct_orders").click();
    await until("the ref", () => document.getText().endsWith('${ref("fct_orders")}'));
  });

  it("shows the parameters of a function", async () => {
    await write('config { type: "view" }\nSELECT DATE_TRUNC(ordered_on, $0) FROM ${ref("fct_orders")}');
    await run("editor.action.triggerParameterHints");
    await inWindow('.parameter-hints-widget:has-text("DATE_TRUNC")').waitFor();
  });

  it("expands a star", async () => {
    const { document, selection } = await write('config { type: "view" }\nSELECT $0* FROM ${ref("fct_orders")}');
    const expansion = await until("the action", async () => {
      const actions = await run("vscode.executeCodeActionProvider", document.uri, selection, "refactor", 5);
      return actions.find(({ title }) => /expand/i.test(title));
    });
    await vscode.workspace.applyEdit(expansion.edit);
    assert.match(document.getText(), /order_id,[^*]*revenue\s+FROM/);
  });
});
