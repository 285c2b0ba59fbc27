// The language server as an editor sees it, over standard input and output.
import { spawn } from "node:child_process";
import { EventEmitter, on, once } from "node:events";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from "vscode-languageserver/node";
import { residentMegabytes } from "./measure.mjs";

export async function openEditor(root) {
  const args = ["--expose-gc", "--require", "./bench/heap-probe.cjs", "dist/cli.js", "lsp", "--stdio"];
  const server = spawn(process.execPath, args, { stdio: ["pipe", "pipe", "inherit", "ipc"] });
  const connection = createMessageConnection(
    new StreamMessageReader(server.stdout),
    new StreamMessageWriter(server.stdin),
  );
  const published = new EventEmitter();
  connection.onNotification("textDocument/publishDiagnostics", ({ uri, diagnostics }) =>
    published.emit("file", uri, diagnostics),
  );
  connection.listen();
  const uriOf = (path) => pathToFileURL(join(root, path)).href;
  await connection.sendRequest("initialize", { processId: process.pid, rootUri: uriOf(""), capabilities: {} });
  await connection.sendNotification("initialized", {});

  const versions = new Map();
  return {
    /** Resolves when the watched file gets new diagnostics that pass the test. */
    async edit(path, text, watched = path, test = () => true) {
      const files = on(published, "file");
      const textDocument = { uri: uriOf(path), version: (versions.get(path) ?? 0) + 1 };
      versions.set(path, textDocument.version);
      await (textDocument.version === 1
        ? connection.sendNotification("textDocument/didOpen", {
            textDocument: { ...textDocument, languageId: "", text },
          })
        : connection.sendNotification("textDocument/didChange", { textDocument, contentChanges: [{ text }] }));
      for await (const [uri, diagnostics] of files) if (uri === uriOf(watched) && test(diagnostics)) return;
    },
    async ask(request, path, position) {
      const answer = await connection.sendRequest(`textDocument/${request}`, {
        textDocument: { uri: uriOf(path) },
        position,
      });
      if (!answer || answer.length === 0) throw new Error(`The ${request} request found nothing.`);
    },
    async memory() {
      server.send("heap");
      const [bytes] = await once(server, "message");
      return { heap: bytes / 2 ** 20, compiler: residentMegabytes(server.pid).children };
    },
    async close() {
      connection.dispose();
      server.stdin.end();
      await once(server, "exit");
    },
  };
}
