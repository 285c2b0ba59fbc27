// `node bench/view.mjs [SIZE...]`: the graph page in Chromium, answered by the language server as in the editor.
import { spawn } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from "vscode-languageserver/node";
import { launchChromium } from "../test/support/chromium.mjs";
import { loadPanel } from "../test/browser/panel.mjs";
import { generateProject, LAYERS, nameOf } from "./generate.mjs";
import { median, percentile, repeat, report } from "./measure.mjs";

const EXTREMES = `
publish("wide").query("SELECT " + Array.from({ length: 1000 }, (_, i) => i + " AS c" + i).join(", "));
publish("copy").query((ctx) => "SELECT * FROM " + ctx.ref("wide"));
publish("hub").query("SELECT 1 AS id");
for (let i = 0; i < 500; i++) publish("reader" + i).query((ctx) => "SELECT id FROM " + ctx.ref("hub"));`;

const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [200, 2000, 10_000];
const browser = await launchChromium();
for (const size of sizes) {
  console.log(`\n${size.toLocaleString("en-US")} actions, and 503 for the extremes`);
  const root = mkdtempSync(join(tmpdir(), "sqlx-lineage-bench-"));
  const server = spawn(process.execPath, ["dist/cli.js", "lsp", "--stdio"], { stdio: ["pipe", "pipe", "inherit"] });
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 }, reducedMotion: "reduce" });
  try {
    generateProject(root, size);
    writeFileSync(join(root, "definitions/extremes.js"), EXTREMES);
    await bench(page, await connect(server, pathToFileURL(root).href));
  } finally {
    await page.close();
    server.stdin.end();
    rmSync(root, { recursive: true });
  }
}
await browser.close();

/** Resolves once the project is compiled, which is not the view's time. */
async function connect({ stdin, stdout }, uri) {
  const connection = createMessageConnection(new StreamMessageReader(stdout), new StreamMessageWriter(stdin));
  connection.listen();
  await connection.sendRequest("initialize", { processId: process.pid, rootUri: uri, capabilities: {} });
  await connection.sendNotification("initialized", {});
  const ask = (query) => connection.sendRequest("sqlxLineage/view/query", { uri, query });
  await ask({ kind: "search", text: "" });
  return ask;
}

async function bench(page, ask) {
  await loadPanel(page, ({ query }) => ask(query));
  const time = (step) => page.evaluate(timeUntilPainted, step);
  const show = (name, column) => {
    const action = name && `bench.data.${name}`;
    const target = { project: "bench", action, column: column && { table: action, column } };
    return time({ message: { type: "show", asked: true, target } });
  };
  const middle = (index) => nameOf(LAYERS / 2, index);
  const ms = (value) => `${value.toFixed(0)} ms`;
  const spread = (times) => `${ms(median(times))}, ${ms(percentile(times, 0.95))}`;

  report("first focused view", ms(await show(middle(0))));
  report("focused view (median, 95% of 15)", spread(await repeat(15, (round) => show(middle(round + 1)))));
  report(
    "  redrawn after an edit",
    spread(await repeat(15, () => time({ message: { type: "changed", project: "bench" } }))),
  );
  report("  with a column's path lit", spread(await repeat(15, (round) => show(middle(round), "m1"))));
  report("500 readers; with a column lit", `${ms(await show("hub"))}; ${ms(await show("hub", "id"))}`);
  report("1,000 columns; with a column lit", `${ms(await show("wide"))}; ${ms(await show("wide", "c900"))}`);
  await page.keyboard.press("Escape");
  report("overview", ms(await show()));
  report("  with every group open", ms(await time({ click: ".filters .link" })));
  report("  a frame while panning it whole (median, 95% of 90)", spread(await page.evaluate(framesOfPanning)));
  for (let step = 0; step < 9; step++) await time({ click: '[data-tool="plus"]' });
  report("  a frame while panning it close up", spread(await page.evaluate(framesOfPanning)));
}

/* global document, window, requestAnimationFrame, WheelEvent */
async function timeUntilPainted({ message, click }) {
  const started = performance.now();
  if (message) window.deliver(message);
  else document.querySelector(click).click();
  do await new Promise((resolve) => requestAnimationFrame(resolve));
  while (document.body.ariaBusy === "true");
  await new Promise((resolve) => setTimeout(resolve));
  if (!document.querySelector(".notice").hidden) throw new Error(document.querySelector(".notice").textContent);
  return performance.now() - started;
}

async function framesOfPanning() {
  const frames = [];
  for (let last = performance.now(); frames.length < 90;) {
    const deltaX = frames.length < 45 ? 15 : -15;
    document.querySelector(".scene").dispatchEvent(new WheelEvent("wheel", { deltaX, deltaY: 3, cancelable: true }));
    await new Promise((resolve) => requestAnimationFrame(resolve));
    frames.push(performance.now() - last);
    last = performance.now();
  }
  return frames;
}
