const assert = require("node:assert/strict");
const { once } = require("node:events");
const { createServer } = require("node:http");
const { join } = require("node:path");
const vscode = require("vscode");
const {
  answer,
  choose,
  chooseFolder,
  clickButton,
  inWebview,
  notification,
  screenshot,
  uriOf,
} = require("./harness/editor.cjs");

const textOf = async (path) => Buffer.from(await vscode.workspace.fs.readFile(uriOf(path))).toString();

describe("imports", () => {
  after(() => vscode.workspace.fs.delete(uriOf(".sqlx-lineage/imports"), { recursive: true }));

  it("imports an Airflow task log", async () => {
    const log = vscode.Uri.file(join(__dirname, "../sources/fixtures/airflow-3.log"));
    await vscode.commands.executeCommand("sqlxLineage.importOpenLineage", log);
    await notification("Imported 1 job");
    assert.match(await textOf(".sqlx-lineage/imports/openlineage.json"), /shop_load\.load_refunds/);
    await screenshot("import-openlineage");
  });

  it("imports a folder of attempts, and shows the job in the graph", async () => {
    const log = vscode.Uri.file(join(__dirname, "../sources/fixtures/airflow-3.log"));
    const attempts = "logs/dag_id=shop_load/run_id=manual/task_id=load_refunds";
    await vscode.workspace.fs.writeFile(uriOf(`${attempts}/attempt=1.log`), Buffer.from("The worker was lost.\n"));
    await vscode.workspace.fs.copy(log, uriOf(`${attempts}/attempt=2.log`));
    try {
      const imported = vscode.commands.executeCommand("sqlxLineage.importOpenLineage");
      await choose("A folder");
      await chooseFolder("OpenLineage events", uriOf("logs"));
      assert.equal((await imported).jobs.length, 1);
      await clickButton("Imported 1 job", "Show in Graph");
      await inWebview('.card.current[data-id*="load_refunds"]').waitFor();
      await screenshot("import-graph");
    } finally {
      await vscode.workspace.fs.delete(uriOf("logs"), { recursive: true });
    }
  });

  it("asks for CDAP's address and token, and remembers both", async () => {
    const tokens = [];
    const server = createServer((request, response) => {
      tokens.push(request.headers.authorization);
      response.end("[]");
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    try {
      const first = vscode.commands.executeCommand("sqlxLineage.importCdap");
      await answer("The address of the API", `http://127.0.0.1:${server.address().port}`);
      await answer("A bearer token", "kept-secret");
      assert.match((await first).summary, /No pipeline ran/);

      const second = vscode.commands.executeCommand("sqlxLineage.importCdap");
      for (const prompt of ["The address of the API", "A bearer token"]) await answer(prompt);
      await second;
      assert.deepEqual(tokens, ["Bearer kept-secret", "Bearer kept-secret"]);
    } finally {
      server.close();
    }
  });
});
