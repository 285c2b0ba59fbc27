import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { TextDocument } from "vscode-languageserver-textdocument";
import { URI } from "vscode-uri";
import { startServer, until } from "../support/language-server";
import { customers, writeLinked } from "../support/linked-projects";
import { view } from "../support/projects";

const BUILDER = "platform/definitions/customers.sqlx";
const DECLARATION = "marts/definitions/customers.sqlx";
const READER = "marts/definitions/cities.sqlx";
const UNNAMED = { marts: { "sqlx-lineage.yaml": undefined } };

const hasError = (found) => found.some(({ code }) => code === "unknown-column");
const at = (server, path, word) => {
  const text = readFileSync(URI.parse(server.uri(path)).fsPath, "utf8");
  const position = TextDocument.create("", "sqlx", 1, text).positionAt(text.lastIndexOf(word) + 1);
  return { textDocument: { uri: server.uri(path) }, position };
};
const renamed = async (server, place, newName) => {
  const { changes } = await server.request("textDocument/rename", { ...place, newName });
  return Object.fromEntries(
    Object.entries(changes).map(([uri, edits]) => {
      const document = TextDocument.create("", "sqlx", 1, readFileSync(URI.parse(uri).fsPath, "utf8"));
      return [uri.split("/").slice(-3).join("/"), TextDocument.applyEdits(document, edits)];
    }),
  );
};

describe("the projects of one workspace", () => {
  it("show each other's errors from unsaved text", async () => {
    const server = await startServer(writeLinked(UNNAMED).parent);
    await server.type(BUILDER, customers("SELECT 1 AS id, 'a' AS email"));
    const [error] = (await server.diagnostics(READER, hasError)).filter(({ code }) => code === "unknown-column");
    expect(error.message).toContain("platform/customers");
    expect(error.relatedInformation[0].location.uri).toBe(server.uri(BUILDER));
    await server.type(BUILDER, customers());
    await server.diagnostics(READER, (found) => !hasError(found));
    expect(server.messages("window/showMessageRequest")).toEqual([]);
  });

  it("lead hover, definition and references across", async () => {
    const server = await startServer(writeLinked(UNNAMED).parent);
    const ask = (method, path, word) =>
      server.request(`textDocument/${method}`, { ...at(server, path, word), context: { includeDeclaration: false } });
    const uris = (places) => places.map(({ uri }) => uri);
    expect((await ask("hover", READER, "id")).contents.value).toMatch(/INT64.*The customer/s);
    expect((await ask("hover", READER, "customers")).contents.value).toContain("table of the project `platform`");
    expect(uris(await ask("definition", READER, "city"))).toEqual([server.uri(BUILDER)]);
    expect(uris(await ask("definition", READER, "customers"))).toEqual([server.uri(BUILDER)]);
    expect(uris(await ask("references", BUILDER, "city"))).toEqual([server.uri(READER), server.uri(DECLARATION)]);
  });

  it("are all edited by a rename", async () => {
    const server = await startServer(writeLinked(UNNAMED).parent);
    expect(await renamed(server, at(server, BUILDER, "city"), "town")).toEqual({
      [BUILDER]: expect.stringContaining("'b' AS town"),
      [DECLARATION]: expect.stringContaining('town: "Where."'),
      [READER]: view("SELECT id, town FROM {customers}"),
    });
    expect(await renamed(server, at(server, READER, "customers"), "clients")).toEqual({
      [BUILDER]: expect.stringContaining('name: "clients"'),
      [DECLARATION]: expect.stringContaining('name: "clients"'),
      [READER]: view("SELECT id, city FROM {clients}"),
    });
  });
});

describe("a project outside the workspace", () => {
  const open = async (title) => {
    const { parent, platform } = writeLinked({
      platform: { "sqlx-lineage.yaml": "projects: [../marts]" },
      marts: { ...UNNAMED.marts, "bad.sqlx": view("SELECT ctiy FROM {customers}") },
    });
    const server = await startServer(parent, { folders: [platform], answer: () => ({ title }) });
    await until(() => server.messages("window/showMessageRequest").length > 0);
    return { server, parent };
  };

  it("does not run without consent, which is asked for once", async () => {
    const { server } = await open("Not Now");
    await server.type(BUILDER, customers("SELECT 1 AS id, 'a' AS email"));
    await server.diagnostics(BUILDER);
    const [notice] = await server.diagnostics("platform/sqlx-lineage.yaml");
    expect(notice).toMatchObject({ code: "linked-project", message: expect.stringContaining("only if you agree") });
    expect(server.messages("textDocument/publishDiagnostics").filter(({ uri }) => uri.includes("/marts/"))).toEqual([]);
    expect(server.messages("window/showMessageRequest")).toHaveLength(1);
  });

  it("is linked once the user agrees, follows the disk, and is listed but not edited by a rename", async () => {
    const { server, parent } = await open("Link It");
    await server.diagnostics("marts/definitions/bad.sqlx", hasError);
    expect(Object.keys(await renamed(server, at(server, BUILDER, "city"), "town"))).toEqual([BUILDER]);
    expect(server.messages("window/showMessage").at(-1).message).toMatch(
      /marts is not in this workspace.*cities.sqlx:2/,
    );
    writeFileSync(join(parent, READER), view("SELECT nope FROM {customers}"));
    await server.diagnostics(READER, hasError);
  });
});

it("hands descriptions down by a code action, from either end", async () => {
  const { marts } = writeLinked({ marts: { "more.sqlx": view("SELECT id FROM {cities}") } });
  const server = await startServer(marts, { folders: [join(marts, "..")] });
  const edited = async (path, title) => {
    const { textDocument, position } = at(server, path, "type");
    const range = { start: position, end: position };
    const actions = await server.request("textDocument/codeAction", {
      textDocument,
      range,
      context: { diagnostics: [] },
    });
    return Object.values(actions.find((action) => action.title === title).edit.changes).map(([{ newText }]) => newText);
  };
  const both = ', columns: { id: "The customer.", city: "Where." }';
  expect(await edited("cities.sqlx", "Add 2 descriptions from upstream to columns")).toEqual([both]);
  expect(await edited("customers.sqlx", "Hand descriptions down to 1 action")).toEqual([both]);
});
