// A whole run from nothing, beside Dataform's own CLI.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { tmpdir } from "node:os";
import { resolve } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { median, milliseconds, repeat, report, residentMegabytes } from "./measure.mjs";

const ROUNDS = 5;
const PEER_LIMIT = "10m";
/** In milliseconds. A peer that takes longer runs only once. */
const REPEATED_UP_TO = 60_000;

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

/** In each round the three run in turn, so that a change in the machine's load falls on all of them. */
export async function benchCold(root, { withPeer }) {
  const commands = { "graph --format json": ["graph", root, "--format", "json"], lint: ["lint", root] };
  const ours = Object.values(commands).map((args) => [resolve("dist/cli.js"), ...args]);
  const peer = [resolve("node_modules/@dataform/cli/bundle.js"), "compile", root, "--json", "--timeout", PEER_LIMIT];
  const theirs = [];
  let hasFailed = false;
  const rounds = await repeat(ROUNDS, async () => {
    const times = await repeat(ours.length, (at) => milliseconds(() => run(ours[at])));
    if (withPeer && !hasFailed && (theirs[0] ?? 0) < REPEATED_UP_TO)
      theirs.push(await milliseconds(() => run(peer)).catch(() => void (hasFailed = true)));
    return times;
  });

  const medians = ours.map((_, at) => median(rounds.map((times) => times[at])));
  for (const [at, label] of Object.keys(commands).entries()) {
    const figure = `${seconds(medians[at])}, ${Math.round(await peakMegabytes(ours[at]))} MB`;
    report(`${label}, cold (median of ${ROUNDS}), and its processes' peak memory`, figure);
  }
  if (hasFailed) return report("dataform compile --json", `failed, or did not finish in ${PEER_LIMIT}`);
  if (!withPeer) return;
  const ratios = medians.map((time) => (median(theirs) / time).toFixed(1)).join(" and ");
  report(`dataform compile --json (median of ${theirs.length})`, `${seconds(median(theirs))}, ${ratios} times as long`);
}
