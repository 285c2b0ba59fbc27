// A catalog on loopback for each test of a suite, and the settings that lead to it.
const { once } = require("node:events");
const { createServer } = require("node:http");
const { json } = require("node:stream/consumers");
const vscode = require("vscode");

const KEYS = ["url", "transport", "catalog", "namespace", "schemas", "headers"];

const set = (key, value, target = vscode.ConfigurationTarget.Global) =>
  vscode.workspace.getConfiguration("sqlxLineage.emit").update(key, value, target);

/** Call inside `describe`. A test may replace `statusOf`. */
function useCatalog() {
  const catalog = {};
  let server;
  beforeEach(async () => {
    Object.assign(catalog, { received: [], statusOf: () => 201 });
    server = createServer(async (request, response) => {
      const event = { ...(await json(request)), path: request.url, authorization: request.headers.authorization };
      catalog.received.push(event);
      response.writeHead(await catalog.statusOf(event)).end();
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    catalog.url = `http://127.0.0.1:${server.address().port}`;
  });
  afterEach(async () => {
    server.closeAllConnections();
    server.close();
    for (const key of KEYS) await set(key, undefined);
  });
  return catalog;
}

module.exports = { set, useCatalog };
