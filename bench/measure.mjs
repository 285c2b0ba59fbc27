import { execFileSync } from "node:child_process";

export function percentile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];
}

export const median = (values) => percentile(values, 0.5);

export async function milliseconds(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

export async function repeat(times, work) {
  const results = [];
  for (let round = 0; round < times; round++) results.push(await work(round));
  return results;
}

/** The resident memory of a process and of its children, in MB. Needs `ps`. */
export function residentMegabytes(pid) {
  const rows = execFileSync("ps", ["-A", "-o", "pid=,ppid=,rss="], { encoding: "utf8" }).trim().split("\n");
  const memory = { own: 0, children: 0 };
  for (const [id, parent, kilobytes] of rows.map((row) => row.trim().split(/\s+/).map(Number))) {
    if (id === pid) memory.own += kilobytes / 1024;
    if (parent === pid) memory.children += kilobytes / 1024;
  }
  return memory;
}

export function report(label, figure) {
  console.log(`  ${label.padEnd(70)} ${figure}`);
}

export function reportTimes(label, times) {
  const figure = `${median(times).toFixed(1)} ms, ${percentile(times, 0.95).toFixed(1)} ms`;
  report(`${label} (median, 95% of ${times.length})`, figure);
}
