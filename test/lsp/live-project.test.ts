import { execFileSync } from "node:child_process";
import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { URI } from "vscode-uri";
import { startServer, until } from "../support/language-server";
import { SETTINGS, temporaryFolder, view, writeProject } from "../support/projects";

const SHOP = { "a.sqlx": view("SELECT 1 AS id, 2 AS total"), "b.sqlx": view("SELECT total FROM {a}") };
const WATCHING = { workspace: { didChangeWatchedFiles: { dynamicRegistration: true }, workspaceFolders: true } };
const [CREATED, CHANGED, DELETED] = [1, 2, 3];

const has = (code) => (diagnostics) => diagnostics.some((diagnostic) => diagnostic.code === code);
const isClean = (diagnostics) => diagnostics.length === 0;
const watch = (server, ...changes) =>
  server.notify("workspace/didChangeWatchedFiles", {
    changes: changes.map(([path, type]) => ({ uri: server.uri(path), type })),
  });

describe("unsaved text", () => {
  test("breaks a file that is not open, and closing without saving mends it", async () => {
    const server = await startServer(writeProject(SHOP));
    await server.type("a.sqlx", view("SELECT 1 AS id"));
    expect(await server.diagnostics("b.sqlx", has("unknown-column"))).toMatchObject([
      { severity: 1, range: { start: { line: 1, character: 7 }, end: { line: 1, character: 12 } } },
    ]);
    await server.notify("textDocument/didClose", { textDocument: { uri: server.uri("a.sqlx") } });
    await server.diagnostics("b.sqlx", isClean);
  });

  test("counts in JavaScript and YAML", async () => {
    const root = writeProject({
      ...SHOP,
      "includes/lib.js": 'exports.c = "id";',
      "c.sqlx": view("SELECT ${lib.c} FROM {a}"),
    });
    const server = await startServer(root);
    await server.type("includes/lib.js", 'exports.c = "nope";');
    await server.type("workflow_settings.yaml", `${SETTINGS}lineage: true\n`);
    expect(await server.diagnostics("includes/lib.js", has("unknown-column"))).toHaveLength(1);
    await server.diagnostics("workflow_settings.yaml", has("lineage-setting-invalid"));
  });

  test("in SQLX is answered while a change to the settings still compiles, but not with a fault that it may mend", async () => {
    const slow = "if (dataform.projectConfig.vars.slow) for (const end = Date.now() + 40; Date.now() < end; );";
    const scripts = Array.from({ length: 80 }, (_, index) => [`definitions/slow${index}.js`, slow]);
    const server = await startServer(writeProject({ ...SHOP, ...Object.fromEntries(scripts) }));
    await server.type("b.sqlx");
    await server.diagnostics("b.sqlx", isClean);
    await server.type("workflow_settings.yaml", `${SETTINGS}vars: { slow: "id" }\nlineage: true\n`);
    await server.type("a.sqlx", view("SELECT 1 AS id"));
    await server.diagnostics("b.sqlx", has("unknown-column"));
    const codes = () =>
      server
        .messages("textDocument/publishDiagnostics")
        .flatMap(({ diagnostics }) => diagnostics.map(({ code }) => code));
    expect(codes()).not.toContain("lineage-setting-invalid");

    await server.type("b.sqlx", view("SELECT ${dataform.projectConfig.vars.slow.trim()} FROM {a}"));
    await server.diagnostics("b.sqlx", isClean);
    await server.diagnostics("workflow_settings.yaml", has("lineage-setting-invalid"));
    expect(codes()).not.toContain("compile-error");
  });

  test("in a burst of edits, the last one decides", async () => {
    const server = await startServer(writeProject(SHOP));
    for (let round = 0; round < 30; round++) void server.type("b.sqlx", view(`SELECT wrong${round} FROM {a}`));
    const [diagnostic] = await server.diagnostics("b.sqlx");
    expect(diagnostic.message).toContain("wrong29");
  });

  test.each([
    ["on disk", (text, root) => writeFileSync(join(root, "definitions/größe.sqlx"), text), 0],
    ["sent by the editor", (text, _, server) => server.type("größe.sqlx", text), 1],
  ])("positions hold with CRLF, non-ASCII text and a byte order mark %s", async (_, put, markWidth) => {
    const root = writeProject(SHOP);
    const server = await startServer(root, { capabilities: WATCHING });
    await put('\uFEFFconfig { type: "view" } SELECT nope1,\r\n"😀é" AS e, nope2 FROM ${ref("a")}', root, server);
    await watch(server, ["größe.sqlx", CREATED]);
    const diagnostics = await server.diagnostics("größe.sqlx", has("unknown-column"));
    expect(diagnostics.map(({ range }) => range.start)).toEqual([
      { line: 0, character: 31 + markWidth },
      { line: 1, character: 12 },
    ]);
  });

  test("a quick fix comes with the diagnostic that it ends", async () => {
    const server = await startServer(writeProject({ ...SHOP, "c.sqlx": view("SELECT id FROM `demo.shop.a`") }));
    const [diagnostic] = await server.diagnostics("c.sqlx", has("hardcoded-table"));
    const textDocument = { uri: server.uri("c.sqlx") };
    const [action] = await server.request("textDocument/codeAction", {
      textDocument,
      range: diagnostic.range,
      context: { diagnostics: [] },
    });
    expect(action).toMatchObject({ kind: "quickfix", diagnostics: [{ code: "hardcoded-table" }] });
    expect(action.edit.changes[textDocument.uri]).toEqual([{ range: diagnostic.range, newText: '${ref("a")}' }]);
  });
});

describe("changes on disk", () => {
  test("files that are deleted, created and changed are picked up", async () => {
    const root = writeProject(SHOP);
    const server = await startServer(root, { capabilities: WATCHING });
    await until(() => server.messages("client/registerCapability").length > 0);
    rmSync(join(root, "definitions/a.sqlx"));
    await watch(server, ["a.sqlx", DELETED]);
    await server.diagnostics("b.sqlx", has("unknown-ref"));

    writeProject({ "a.sqlx": view("SELECT 1 AS id") }, root);
    await watch(server, ["a.sqlx", CREATED]);
    await server.diagnostics("b.sqlx", has("unknown-column"));

    writeProject(SHOP, root);
    await watch(server, ["a.sqlx", CHANGED]);
    expect(await server.diagnostics("b.sqlx", isClean)).toEqual([]);
  });

  test("a renamed folder takes its diagnostics along", async () => {
    const root = writeProject({ ...SHOP, "definitions/old/c.sqlx": view("SELECT nope FROM {a}") });
    const server = await startServer(root, { capabilities: WATCHING });
    await server.diagnostics("definitions/old/c.sqlx", has("unknown-column"));
    renameSync(join(root, "definitions/old"), join(root, "definitions/new"));
    await watch(server, ["definitions/old", DELETED], ["definitions/new", CREATED]);
    await server.diagnostics("definitions/new/c.sqlx", has("unknown-column"));
    expect(await server.diagnostics("definitions/old/c.sqlx", isClean)).toEqual([]);
  });

  test("a package that gets installed ends its error", async () => {
    const root = writeProject({ "definitions/p.js": 'require("helper");' });
    const server = await startServer(root, { capabilities: WATCHING });
    await server.diagnostics("definitions/p.js", has("compile-error"));
    mkdirSync(join(root, "node_modules/helper"), { recursive: true });
    writeFileSync(join(root, "node_modules/helper/index.js"), "");
    await watch(server, ["node_modules", CREATED]);
    expect(await server.diagnostics("definitions/p.js", isClean)).toEqual([]);
  });

  test.runIf(process.platform === "linux")(
    "folders that came together are watched, though the client misses them",
    async () => {
      const root = writeProject(SHOP);
      const server = await startServer(root, { capabilities: WATCHING });
      mkdirSync(join(root, "definitions/new/deep"), { recursive: true });
      writeFileSync(join(root, "definitions/new/deep/c.sqlx"), view("SELECT nope FROM {a}"));
      await watch(server, ["definitions/new", CREATED]);
      await server.diagnostics("definitions/new/deep/c.sqlx", has("unknown-column"));
      writeFileSync(join(root, "definitions/new/deep/c.sqlx"), view("SELECT id FROM {a}"));
      expect(await server.diagnostics("definitions/new/deep/c.sqlx", isClean)).toEqual([]);
    },
  );

  test("for a client that watches nothing, the server does, in new folders too", async () => {
    const root = writeProject(SHOP);
    const server = await startServer(root);
    await server.type("b.sqlx");
    await server.diagnostics("b.sqlx", isClean);
    rmSync(join(root, "definitions/a.sqlx"));
    mkdirSync(join(root, "definitions/moved"));
    await server.diagnostics("b.sqlx", has("unknown-ref"));
    writeFileSync(join(root, "definitions/moved/a.sqlx"), SHOP["a.sqlx"]);
    expect(await server.diagnostics("b.sqlx", isClean)).toEqual([]);
  });
});

describe("a file that goes while the editor holds it", () => {
  const switchBranch = async (server, root) => {
    renameSync(join(root, "definitions/a.sqlx"), join(root, "a.old"));
    writeProject({ "definitions/new/a.sqlx": view("SELECT 1 AS id") }, root);
    await watch(server, ["a.sqlx", DELETED], ["definitions/new", CREATED]);
  };

  test.each([
    ["never edited", () => undefined],
    ["edited and undone", (server) => (server.type("a.sqlx", "x"), server.type("a.sqlx", SHOP["a.sqlx"]))],
    [
      "edited and saved",
      (server) => (
        server.type("a.sqlx", view("SELECT 3 AS total")),
        server.notify("textDocument/didSave", { textDocument: { uri: server.uri("a.sqlx") } })
      ),
    ],
  ])("is gone if it was %s", async (_, handle) => {
    const root = writeProject(SHOP);
    const server = await startServer(root, { capabilities: WATCHING });
    await server.type("a.sqlx");
    await handle(server);
    await server.diagnostics("a.sqlx", isClean);
    await switchBranch(server, root);
    expect(await server.diagnostics("b.sqlx", has("unknown-column"))).toHaveLength(1);
    const rename = await server.request("textDocument/rename", {
      textDocument: { uri: server.uri("definitions/new/a.sqlx") },
      position: { line: 1, character: 13 },
      newName: "code",
    });
    expect(Object.keys(rename.changes)).toEqual([server.uri("definitions/new/a.sqlx")]);
  });

  test("stays if it has unsaved text, and comes back when typed in", async () => {
    const root = writeProject(SHOP);
    const server = await startServer(root, { capabilities: WATCHING });
    await server.type("a.sqlx");
    await server.type("b.sqlx", view("SELECT id FROM {a}"));
    await server.diagnostics("b.sqlx", isClean);
    rmSync(join(root, "definitions"), { recursive: true });
    await watch(server, ["definitions", DELETED]);
    await server.diagnostics("b.sqlx", has("unknown-ref"));
    await server.type("a.sqlx", view("SELECT 2 AS id"));
    expect(await server.diagnostics("b.sqlx", isClean)).toEqual([]);
  });

  test("is gone when VS Code restarts the server with its tab still open", async () => {
    const server = await startServer(writeProject({ "b.sqlx": SHOP["b.sqlx"] }), {
      initializationOptions: { extended: true },
    });
    await server.type("a.sqlx", SHOP["a.sqlx"]);
    await server.type("b.sqlx", view("SELECT id FROM {a}"));
    expect(await server.diagnostics("b.sqlx")).toMatchObject([{ code: "unknown-ref" }]);
  });
});

test.each(["workflow_settings.yaml", ""])(
  "with the server's own watcher, a project returns with its %j",
  async (path) => {
    const folder = temporaryFolder();
    const root = writeProject({ ...SHOP, "b.sqlx": view("SELECT nope FROM {a}") }, join(folder, "shop"));
    const away = join(temporaryFolder(), "away");
    const server = await startServer(root, { folders: [folder] });
    await server.diagnostics("b.sqlx", has("unknown-column"));
    renameSync(join(root, path), away);
    await server.diagnostics("b.sqlx", isClean);
    renameSync(away, join(root, path));
    expect(await server.diagnostics("b.sqlx", has("unknown-column"))).toHaveLength(1);
  },
);

test("a file that is not UTF-8 gets no quick fix, and stops a rename that would edit it", async () => {
  const latin = Buffer.from(view("SELECT total FROM shop.a -- café"), "latin1");
  const server = await startServer(writeProject({ ...SHOP, "c.sqlx": latin }));
  const [{ range }] = await server.diagnostics("c.sqlx", has("hardcoded-table"));
  const actions = { textDocument: { uri: server.uri("c.sqlx") }, range, context: { diagnostics: [] } };
  expect(await server.request("textDocument/codeAction", actions)).toEqual([]);
  const rename = { textDocument: { uri: server.uri("a.sqlx") }, position: { line: 1, character: 22 }, newName: "sum" };
  await expect(server.request("textDocument/rename", rename)).rejects.toThrow("c.sqlx has bytes that are not UTF-8");
});

describe("workspaces", () => {
  const BROKEN = { ...SHOP, "b.sqlx": view("SELECT nope FROM {a}") };

  test("several projects in subfolders and folders stand apart, and leave with their folder", async () => {
    const root = temporaryFolder();
    for (const project of ["one/x", "one/y", "two"])
      writeProject(project === "one/y" ? SHOP : BROKEN, join(root, project));
    const options = { capabilities: WATCHING, initializationOptions: { extended: true } };
    const server = await startServer(root, { ...options, folders: [join(root, "one"), join(root, "two")] });
    const statuses = () => server.messages("sqlxLineage/status").at(-1)?.projects ?? [];
    await until(() => statuses().filter(({ state }) => state === "ready").length === 3);
    expect(statuses().map(({ name, errors }) => `${name} ${errors}`)).toEqual(["x 1", "y 0", "two 1"]);

    const removed = [{ uri: URI.file(join(root, "two")).toString(), name: "two" }];
    await server.notify("workspace/didChangeWorkspaceFolders", { event: { added: [], removed } });
    await server.diagnostics("two/definitions/b.sqlx", isClean);
  });

  test("a file opened without a folder brings its project", async () => {
    const server = await startServer(writeProject(BROKEN), { folders: [] });
    await server.type("b.sqlx");
    expect(await server.diagnostics("b.sqlx", has("unknown-column"))).toHaveLength(1);
  });

  test("an untrusted workspace runs no project code, and still checks the settings", async () => {
    const root = writeProject({
      "workflow_settings.yaml": `${SETTINGS}lineage: true\n`,
      "definitions/x.js": "throw 1;",
    });
    const server = await startServer(root, { initializationOptions: { trusted: false, extended: true } });
    await server.diagnostics("workflow_settings.yaml", has("lineage-setting-invalid"));
    expect(server.messages("textDocument/publishDiagnostics")).toHaveLength(1);
    expect(server.messages("sqlxLineage/status").at(-1).projects).toMatchObject([{ state: "untrusted" }]);
  });

  test("a long first compile shows progress", async () => {
    const slow = "for (const end = Date.now() + 800; Date.now() < end; );";
    const server = await startServer(writeProject({ "definitions/slow.js": slow }), {
      capabilities: { window: { workDoneProgress: true } },
    });
    await until(() => server.messages("window/workDoneProgress/create").length > 0);
    const kinds = [];
    server.connection.onUnhandledProgress(({ value }) => kinds.push(value.kind));
    await until(() => kinds.includes("end"));
    expect(server.messages("window/workDoneProgress/create")).toHaveLength(1);
  });
});

describe.skipIf(process.platform === "win32")("processes", () => {
  const processes = () =>
    execFileSync("ps", ["-A", "-o", "pid=,ppid=,stat="], { encoding: "utf8" })
      .split("\n")
      .map((row) => row.trim().split(/\s+/))
      .filter(([, , state]) => state && !state.startsWith("Z"))
      .map(([pid, parent]) => ({ pid: Number(pid), parent: Number(parent) }));
  const compilerOf = (server) => processes().find(({ parent }) => parent === server.child.pid)?.pid;

  test("the server recovers from a killed compiler, and leaves no process behind", async () => {
    const server = await startServer(writeProject(SHOP));
    await server.type("b.sqlx");
    await server.diagnostics("b.sqlx", isClean);
    process.kill(compilerOf(server), "SIGKILL");
    await server.type("b.sqlx", view("SELECT nope FROM {a}"));
    expect(await server.diagnostics("b.sqlx")).toMatchObject([{ code: "unknown-column" }]);

    const compiler = compilerOf(server);
    server.child.kill("SIGKILL");
    await until(() => !processes().some(({ pid }) => pid === compiler));
  });
});
