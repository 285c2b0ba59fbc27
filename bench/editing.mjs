// The language server as an editor sees it, over standard input and output.
import { spawn } from "node:child_process";
import { EventEmitter, on, once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from "vscode-languageserver/node";
import { LAYERS, nameOf, pathOf } from "./generate.mjs";
import { median, milliseconds, percentile, repeat, report, residentMegabytes } from "./measure.mjs";

const EDITED = pathOf(LAYERS / 2, 0);
const DOWNSTREAM = pathOf(LAYERS / 2 + 1, 0);
const INCLUDE = "includes/helpers.js";
const REQUESTS = ["hover", "definition", "completion"];

export async function benchEditing(root) {
  const editor = await openEditor(root);
  const original = readFileSync(join(root, EDITED), "utf8");
  await editor.edit(EDITED, original, EDITED);

  // Each edit takes a column away or puts it back, so the readers gain or lose an error.
  const breakOrMend = (round) =>
    editor.edit(EDITED, `${original.replace("AS m1,", round % 2 ? "AS m1," : "AS gone,")}-- ${round}\n`, DOWNSTREAM);
  const times = await repeat(100, (round) => milliseconds(() => breakOrMend(round)));
  report("edit to downstream diagnostics (median, 95% of 100)", summary(times));

  // A new ref changes the graph of tables, so every action is looked at again.
  const reconnect = (round) =>
    editor.edit(EDITED, original.replace(/ref\("\w+"\)/, `ref("${nameOf(LAYERS / 2 - 1, 2 + round)}")`), EDITED);
  report(
    "edit that changes a ref (median, 95% of 15)",
    summary(await repeat(15, (round) => milliseconds(() => reconnect(round)))),
  );

  const before = await editor.memory();
  await repeat(1000, breakOrMend);
  const after = await editor.memory();
  report("server heap before and after 1,000 edits", `${before.heap.toFixed(1)} MB, ${after.heap.toFixed(1)} MB`);
  report("compiler process before and after", `${before.compiler.toFixed(0)} MB, ${after.compiler.toFixed(0)} MB`);

  const line = original.split("\n").findIndex((text) => text.includes("a.m1 + b.m1"));
  const ask = (round) =>
    milliseconds(() => editor.ask(REQUESTS[round % REQUESTS.length], EDITED, { line, character: 5 }));
  report("hover, definition, completion (median, 95% of 300)", summary(await repeat(300, ask)));

  let compiling = true;
  const include = readFileSync(join(root, INCLUDE), "utf8").replace(", 2)", ", 3)");
  const compiled = milliseconds(() => editor.edit(INCLUDE, include, INCLUDE)).finally(() => (compiling = false));
  const during = [];
  for (; compiling; await delay(10)) during.push(await ask(during.length));
  report(`  while an edited include changes every action (${during.length})`, summary(during));
  report("  that compile and analysis", `${((await compiled) / 1000).toFixed(2)} s`);
  await editor.close();
}

function summary(times) {
  return `${median(times).toFixed(1)} ms, ${percentile(times, 0.95).toFixed(1)} ms`;
}

async function openEditor(root) {
  const args = ["--expose-gc", "--require", "./bench/heap-probe.cjs", "dist/cli.js", "lsp", "--stdio"];
  const server = spawn(process.execPath, args, { stdio: ["pipe", "pipe", "inherit", "ipc"] });
  const connection = createMessageConnection(
    new StreamMessageReader(server.stdout),
    new StreamMessageWriter(server.stdin),
  );
  const published = new EventEmitter();
  connection.onNotification("textDocument/publishDiagnostics", ({ uri }) => published.emit("file", uri));
  connection.listen();
  const uriOf = (path) => pathToFileURL(join(root, path)).href;
  await connection.sendRequest("initialize", { processId: process.pid, rootUri: uriOf(""), capabilities: {} });
  await connection.sendNotification("initialized", {});

  const versions = new Map();
  return {
    /** Resolves when the watched file gets new diagnostics. */
    async edit(path, text, watched) {
      const files = on(published, "file");
      const textDocument = { uri: uriOf(path), version: (versions.get(path) ?? 0) + 1 };
      versions.set(path, textDocument.version);
      await (textDocument.version === 1
        ? connection.sendNotification("textDocument/didOpen", {
            textDocument: { ...textDocument, languageId: "", text },
          })
        : connection.sendNotification("textDocument/didChange", { textDocument, contentChanges: [{ text }] }));
      for await (const [uri] of files) if (uri === uriOf(watched)) return;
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
