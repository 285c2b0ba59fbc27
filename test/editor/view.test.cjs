const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const { rmSync } = require("node:fs");
const vscode = require("vscode");
const {
  inWebview,
  inWindow,
  notification,
  open,
  press,
  rangeOf,
  screenshot,
  until,
  uriOf,
} = require("./harness/editor.cjs");

const ORDERS = "definitions/marts/fct_orders.sqlx";
const card = (name) => `.card[data-id$=".${name}"]`;
const run = vscode.commands.executeCommand;

function putCursor(editor, text) {
  const { end } = rangeOf(editor.document, text);
  editor.selection = new vscode.Selection(end, end);
}

async function showOrders(cursorAfter = "config") {
  const editor = await open(ORDERS);
  putCursor(editor, cursorAfter);
  await run("sqlxLineage.showGraph");
  await inWebview(`${card("fct_orders")}.current`).waitFor();
  return editor;
}

const untilActive = (path) =>
  until(
    `${path} to open`,
    () => vscode.window.activeTextEditor?.document.uri.path === uriOf(path).path && vscode.window.activeTextEditor,
  );

describe("the graph", () => {
  it("opens on the current action, and a click on a card opens its file", async () => {
    await showOrders();
    await screenshot("graph");
    await inWebview(`${card("dim_customers")} .header`).click();
    const editor = await untilActive("definitions/marts/dim_customers.sqlx");
    assert.equal(editor.viewColumn, vscode.ViewColumn.One);
    await inWebview(`${card("dim_customers")}.selected`).waitFor();
    assert.equal(await inWebview(`${card("fct_orders")}.current`).count(), 1);
  });

  it("selects the column at the cursor, follows the cursor, and links to the exact line", async () => {
    const editor = await showOrders("AS revenue");
    await inWebview(`${card("fct_orders")} .row.selected[data-column=revenue]`).waitFor();
    await inWebview(`${card("orders")} .row.lit[data-column="lines.quantity"]`).waitFor();
    await screenshot("graph-column");
    putCursor(editor, "WHERE o.status");
    await inWebview(`${card("stg_orders")} .row.selected[data-column=status]`).waitFor();
    await inWebview(".incoming .place").click();
    const { document, selection } = await untilActive("definitions/staging/stg_orders.sqlx");
    assert.match(document.lineAt(selection.active.line).text, /status/);
  });

  it("keeps the keyboard's place while Enter opens the source", async () => {
    await showOrders();
    // How many cards start open depends on the size of the window.
    if ((await inWebview(`${card("dim_customers")} .row`).count()) === 0)
      await inWebview(`${card("dim_customers")} .toggle`).click();
    await inWebview(`${card("dim_customers")} .row[data-column=email]`).press("Enter");
    await untilActive("definitions/marts/dim_customers.sqlx");
    await inWebview(".row.selected[data-column=email]").waitFor();
    await run("workbench.action.focusSecondEditorGroup");
    await inWebview(".row[data-column=email]:focus").waitFor();
    await press("ArrowUp");
    await inWebview(`${card("dim_customers")} .row[data-column=customer_id]:focus`).waitFor();
  });

  it("follows unsaved edits, a new name and the active editor", async () => {
    const editor = await showOrders();
    const insert = (before, text) => editor.edit((edit) => edit.insert(rangeOf(editor.document, before).start, text));
    await insert("goods.items,", "o.currency AS paid_in,\n  ");
    await inWebview(`${card("fct_orders")} .row[data-column=paid_in]`).waitFor();
    await insert("type:", 'name: "sales", ');
    await inWebview(`${card("sales")}.current`).waitFor();
    await open("definitions/staging/stg_customers.sqlx");
    await inWebview(`${card("stg_customers")}.current`).waitFor();
  });

  it("shows what an unsaved edit changes since a commit, and keeps up with the typing", async () => {
    const cwd = uriOf("").fsPath;
    const git = (...args) =>
      execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], { cwd });
    const original = await vscode.workspace.fs.readFile(uriOf(ORDERS));
    git("init", "--quiet", "--initial-branch=main");
    try {
      git("add", ".");
      git("commit", "-m", "Start");
      const editor = await open(ORDERS);
      const remove = (text) => editor.edit((edit) => edit.delete(rangeOf(editor.document, text)));
      await remove("o.ship_to_country,");
      await run("sqlxLineage.showChanges", { base: "HEAD" });
      await inWebview(`${card("fct_orders")} .row.change-removed.breaking[data-column=ship_to_country]`).waitFor();
      await inWebview(`${card("daily_revenue")}.breaking`).waitFor();
      await screenshot("changes");
      await inWebview(".row.change-removed").click();
      await inWebview('.broken .place:has-text("daily_revenue.sqlx")').waitFor();

      await run("sqlxLineage.showChanges", { base: "mian" });
      await notification("no branch, tag or commit");
      await remove("goods.items,");
      await inWebview(`${card("fct_orders")} .row.change-removed[data-column=items]`).waitFor();

      await inWebview(".banner .opener").click();
      await inWebview(".copy").click();
      await inWindow('.statusbar-item:has-text("The command is copied")').waitFor();

      await editor.document.save();
      git("commit", "--all", "-m", "Remove");
      await inWebview('.notice:has-text("Nothing has changed")').waitFor();
    } finally {
      await vscode.workspace.fs.writeFile(uriOf(ORDERS), original);
      const { document } = await open(ORDERS);
      await run("workbench.action.files.revert");
      await until("the file to be as it was", () => document.getText().includes("goods.items,"));
      rmSync(uriOf(".git").fsPath, { recursive: true, force: true });
    }
  });

  it("exports what it shows to a file", async () => {
    await showOrders();
    await inWebview('[data-tool="export"]').click();
    await inWebview('[data-format="mermaid"]').click();

    await inWindow('.quick-input-widget .monaco-button:has-text("OK")').click();
    const read = () => vscode.workspace.fs.readFile(uriOf("lineage-fct_orders.mmd")).then(String, () => "");
    assert.match(await until("the file", read), /^flowchart LR[^]*stg_orders/);
    await vscode.workspace.fs.delete(uriOf("lineage-fct_orders.mmd"));
  });

  it("lists what is upstream and downstream in the side bar", async () => {
    await open(ORDERS);
    await run("sqlxLineage.tree.focus");
    const item = (name) => inWindow(`.customview-tree .monaco-list-row:has(:text-is("${name}"))`);
    await item("refunds").waitFor();
    await screenshot("tree");
    await item("stg_order_lines").click();
    await untilActive("definitions/staging/stg_order_lines.sqlx");
    await item("product_margins").waitFor();
  });
});
