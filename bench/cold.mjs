// A whole run from nothing, beside Dataform's own CLI.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { tmpdir } from "node:os";
import { resolve } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { median, milliseconds, repeat, report, residentMegabytes } from "./measure.mjs";

const PEER_LIMIT = "10m";

const seconds = (time) => `${(time / 1000).toFixed(2)} s`;

// Dataform's CLI leaves a log in its working folder.
const start = (args) => spawn(process.execPath, args, { cwd: tmpdir(), stdio: ["ignore", "pipe", "ignore"] });

async function run(args) {
  const child = start(args);
  child.stdout.resume();
  const [code] = await once(child, "close");
  if (code !== 0) throw new Error(`${args.join(" ")} exited with ${code}.`);
}

/** A run of its own, since the polling takes time from the work. */
async function peakMegabytes(args) {
  const child = start(args);
  child.stdout.resume();
  let peak = 0;
  for (; child.exitCode === null; await delay(25)) {
    const { own, children } = residentMegabytes(child.pid);
    peak = Math.max(peak, own + children);
  }
  return peak;
}

export async function benchCold(root, { withPeer }) {
  const commands = { "graph --format json": ["graph", root, "--format", "json"], lint: ["lint", root] };
  const times = [];
  for (const [label, args] of Object.entries(commands)) {
    const command = [resolve("dist/cli.js"), ...args];
    times.push(median(await repeat(5, () => milliseconds(() => run(command)))));
    const peak = Math.round(await peakMegabytes(command));
    report(`${label}, cold (median of 5), and its processes' peak memory`, `${seconds(times.at(-1))}, ${peak} MB`);
  }
  if (!withPeer) return;

  const compile = [resolve("node_modules/@dataform/cli/bundle.js"), "compile", root, "--json", "--timeout", PEER_LIMIT];
  const figure = await milliseconds(() => run(compile)).then(
    (theirs) => `${seconds(theirs)}, ${times.map((ours) => (theirs / ours).toFixed(1)).join(" and ")} times as long`,
    () => `failed, or did not finish in ${PEER_LIMIT}`,
  );
  report("dataform compile --json", figure);
}
