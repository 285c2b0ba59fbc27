import { expect, test } from "vitest";
import { startServer, until } from "../support/language-server";
import { sqlx, view, writeProject } from "../support/projects";

const FILES = { "a.sqlx": view("SELECT 1 AS id"), "b.sqlx": view("SELECT idd FROM {a}") };

test("a file that the client pulls is no longer pushed, and the client is told to pull again", async () => {
  const capabilities = { textDocument: { diagnostic: {} }, workspace: { diagnostics: { refreshSupport: true } } };
  const server = await startServer(writeProject(FILES), { capabilities });
  const pull = () => server.request("textDocument/diagnostic", { textDocument: { uri: server.uri("b.sqlx") } });
  expect(server.capabilities.diagnosticProvider).toMatchObject({ interFileDependencies: true });
  await server.type("b.sqlx");
  expect(await pull()).toMatchObject({ kind: "full", items: [{ code: "unknown-column" }] });
  await server.diagnostics("b.sqlx", ({ length }) => length === 0);

  await server.type("a.sqlx", view("SELECT 1 AS idd"));
  await until(() => server.messages("workspace/diagnostic/refresh").length > 0);
  expect((await pull()).items).toEqual([]);
});

test("the compiled SQL follows unsaved text, with the errors of its own run", async () => {
  const server = await startServer(writeProject(FILES));
  await server.type("b.sqlx", sqlx("incremental", 'SELECT id FROM {a}\n${when(incremental(), "WHERE nope > 0")}'));
  const uri = server.uri("b.sqlx");
  const [action] = await server.request("sqlxLineage/compiledSql/actions", {
    uri,
    position: { line: 0, character: 0 },
  });
  const compiled = (run) => server.request("sqlxLineage/compiledSql", { uri, action, run });
  expect(await compiled("full")).toEqual({
    text: "SELECT id FROM `demo.shop.a`\n",
    hasIncrementalRun: true,
    diagnostics: [],
  });
  expect((await compiled("incremental")).diagnostics).toMatchObject([
    { code: "unknown-column", range: { start: { line: 1, character: 6 }, end: { line: 1, character: 10 } } },
  ]);
  await server.type("b.sqlx", view("SELECT ${nope}"));
  expect((await compiled("full")).text).toMatch(/^-- b does not compile: .*nope/);
});
