import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CancellationTokenSource } from "vscode-languageserver/node";
import { IMPORT_PROGRESS_NOTIFICATION, IMPORT_REQUEST } from "../../server/src/protocol/imports";
import { startApi } from "../support/json-api";
import { startServer, until } from "../support/language-server";
import { declaration, view, writeProject } from "../support/projects";

const PROJECT = { "orders.sqlx": declaration('schema: "raw"'), "v.sqlx": view("SELECT gone FROM {orders}") };

test("a fetched schema takes effect at once", async () => {
  const server = await startServer(writeProject(PROJECT));
  const { url, requests } = await startApi(() => ({ schema: { fields: [{ name: "id" }] } }));
  const secrets = { token: "t" };
  const params = { uri: server.uri("v.sqlx"), source: { kind: "bigquery", url }, secrets, progressId: "p" };
  expect(await server.request(IMPORT_REQUEST, params)).toMatchObject({ skipped: 0 });
  expect(requests).toMatchObject([{ authorization: "Bearer t" }]);
  expect(server.messages(IMPORT_PROGRESS_NOTIFICATION)).toEqual([{ progressId: "p", message: "1 of 1 table" }]);
  await server.diagnostics("v.sqlx", (found) => found.some(({ code }) => code === "unknown-column"));
});

test("a cancelled import writes nothing", async () => {
  const root = writeProject(PROJECT);
  const server = await startServer(root);
  const { url, requests } = await startApi(() => new Promise(() => undefined));
  const cancellation = new CancellationTokenSource();
  const params = { uri: server.uri("v.sqlx"), source: { kind: "cdap", url } };
  const answer = server.connection.sendRequest(IMPORT_REQUEST, params, cancellation.token);
  await until(() => requests.length > 0);
  cancellation.cancel();
  await expect(answer).rejects.toThrow("Cancelled.");
  expect(existsSync(join(root, ".sqlx-lineage"))).toBe(false);
});
