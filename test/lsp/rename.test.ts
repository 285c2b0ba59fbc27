import { expect, it } from "vitest";
import { TextDocument } from "vscode-languageserver-textdocument";
import { startServer } from "../support/language-server";
import { view, writeProject } from "../support/projects";

const FILES = {
  "a.sqlx": view("SELECT 1 AS id, 2 AS amount"),
  "b.sqlx": view('SELECT amount, ${"AMOUNT".toLowerCase()} AS again FROM {a}'),
};
const FULL_CLIENT = {
  textDocument: { rename: { prepareSupport: true } },
  workspace: { workspaceEdit: { documentChanges: true, resourceOperations: ["rename"], changeAnnotationSupport: {} } },
};

const at = (server, line, character) => ({
  textDocument: { uri: server.uri("a.sqlx") },
  position: { line, character },
});
const applied = (text, edits) => TextDocument.applyEdits(TextDocument.create("", "sqlx", 1, text), edits);

it("gives a plain client changes to the unsaved text, and a message of what is left", async () => {
  const server = await startServer(writeProject(FILES));
  const unsaved = `${FILES["b.sqlx"]} WHERE amount > 0`;
  await server.type("b.sqlx", unsaved);
  const rename = (newName) => server.request("textDocument/rename", { ...at(server, 1, 22), newName });
  const { changes } = await rename("total");

  expect(server.capabilities.renameProvider).toBe(true);
  expect(applied(FILES["a.sqlx"], changes[server.uri("a.sqlx")])).toBe(view("SELECT 1 AS id, 2 AS total"));
  expect(applied(unsaved, changes[server.uri("b.sqlx")])).toBe(
    view('SELECT total, ${"AMOUNT".toLowerCase()} AS again FROM {a} WHERE total > 0'),
  );
  expect(server.messages("window/showMessage")).toEqual([
    { type: 2, message: "Change by hand: JavaScript writes amount here. (definitions/b.sqlx:2)" },
  ]);
  await expect(rename("id")).rejects.toThrow(/^demo.shop.a already has a column named id.$/);

  const action = await server.request("textDocument/rename", { ...at(server, 0, 1), newName: "sales" });
  expect(applied(FILES["a.sqlx"], action.changes[server.uri("a.sqlx")])).toContain('name: "sales"');
});

it("has a client with annotations confirm what is left, and move an action's file", async () => {
  const server = await startServer(writeProject(FILES), { capabilities: FULL_CLIENT });
  expect(await server.request("textDocument/prepareRename", at(server, 1, 22))).toEqual({
    range: { start: { line: 1, character: 21 }, end: { line: 1, character: 27 } },
    placeholder: "amount",
  });
  expect(await server.request("textDocument/prepareRename", at(server, 1, 2))).toBeNull();

  const { documentChanges, changeAnnotations } = await server.request("textDocument/rename", {
    ...at(server, 1, 22),
    newName: "total",
  });
  const { edits } = documentChanges.find(({ textDocument }) => textDocument.uri === server.uri("b.sqlx"));
  expect(
    edits.map(({ range, newText, annotationId }) => [range.start.character, newText, changeAnnotations[annotationId]]),
  ).toEqual([
    [15, "", { label: "Change by hand: JavaScript writes amount here.", needsConfirmation: true }],
    [7, "total", { label: "Rename to total" }],
  ]);
  expect(server.messages("window/showMessage")).toHaveLength(1);

  const action = await server.request("textDocument/rename", { ...at(server, 0, 1), newName: "sales" });
  expect(action.documentChanges.at(-1)).toEqual({
    kind: "rename",
    oldUri: server.uri("a.sqlx"),
    newUri: server.uri("sales.sqlx"),
  });
});

it("says why it cannot rename in an untrusted workspace", async () => {
  const server = await startServer(writeProject(FILES), { initializationOptions: { trusted: false } });
  await expect(server.request("textDocument/rename", { ...at(server, 1, 22), newName: "total" })).rejects.toThrow(
    /trust/,
  );
});
