// The built language server, driven over standard input and output as any editor would.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from "vscode-languageserver/node";
import { URI } from "vscode-uri";
import { cleanEnvironment, CLI } from "./cli";
import { pathInProject } from "./projects";

/** Call inside a test: the server ends with it. */
export async function startServer(
  root,
  { capabilities = {}, initializationOptions, env, folders = [root], answer = () => null } = {},
) {
  const child = spawn(process.execPath, [CLI, "lsp", "--stdio"], {
    env: cleanEnvironment(env),
    stdio: ["pipe", "pipe", "inherit"],
  });
  const connection = createMessageConnection(
    new StreamMessageReader(child.stdout),
    new StreamMessageWriter(child.stdin),
  );
  const exited = once(child, "exit");
  onTestFinished(async () => {
    connection.dispose();
    child.stdin.end();
    await exited;
  });

  const received = [];
  connection.onNotification((method, params) => void received.push({ method, params }));
  connection.onRequest((method, params) => (received.push({ method, params }), answer(method, params)));
  connection.listen();
  const initialized = await connection.sendRequest("initialize", {
    processId: process.pid,
    workspaceFolders: folders.map((folder) => ({ uri: URI.file(folder).toString(), name: "test" })),
    capabilities,
    initializationOptions,
  });
  await connection.sendNotification("initialized", {});

  const uri = (path) => URI.file(join(root, pathInProject(path))).toString();
  const messages = (method) => received.filter((message) => message.method === method).map(({ params }) => params);
  const versions = new Map();
  return {
    child,
    connection,
    capabilities: initialized.capabilities,
    uri,
    messages,
    request: (method, params) => connection.sendRequest(method, params),
    notify: (method, params) => connection.sendNotification(method, params),

    /** Opens the file, or changes it without saving. */
    type(path, text = readFileSync(join(root, pathInProject(path)), "utf8")) {
      const version = (versions.get(path) ?? 0) + 1;
      versions.set(path, version);
      const textDocument = { uri: uri(path), version };
      return version === 1
        ? connection.sendNotification("textDocument/didOpen", {
            textDocument: { ...textDocument, languageId: "sqlx", text },
          })
        : connection.sendNotification("textDocument/didChange", { textDocument, contentChanges: [{ text }] });
    },

    /** Waits until the newest diagnostics of the file, for its present text, pass the test. */
    diagnostics: (path, test = () => true) =>
      until(() => {
        const newest = messages("textDocument/publishDiagnostics").findLast((params) => params.uri === uri(path));
        const isCurrent = newest && (newest.version === undefined || newest.version === versions.get(path));
        return isCurrent && test(newest.diagnostics) && newest.diagnostics;
      }),
  };
}

export function until(check) {
  return vi.waitUntil(check, { timeout: 60_000, interval: 10 });
}
