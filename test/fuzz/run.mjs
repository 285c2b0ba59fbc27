// `npm run fuzz -- [--count 1000000] [--seed 1] [--from 0]`. The seed and an input's number decide its text.
// The inputs run in a worker, so that one which hangs or fills the heap is reported, and the rest still run.
import { mkdirSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { Worker } from "node:worker_threads";
import { build } from "esbuild";

const LIMITS = { seconds: 5, heapMegabytes: 512 };
const FOLDER = "out/fuzz";
const BUNDLE = `./${FOLDER}/worker.cjs`;

const { values } = parseArgs({
  options: {
    count: { type: "string", default: "1000000" },
    seed: { type: "string", default: "1" },
    from: { type: "string", default: "0" },
  },
});
const [seed, from] = [Number(values.seed), Number(values.from)];
const end = from + Number(values.count);
/** The number of the input that the worker is on. */
const current = new Int32Array(new SharedArrayBuffer(4));
const faults = new Map();

const startWorker = (task) =>
  new Worker(BUNDLE, {
    workerData: { seed, current, ...task },
    // The stack is that of a main thread, on which the product runs.
    resourceLimits: { maxOldGenerationSizeMb: LIMITS.heapMegabytes, stackSizeMb: 1 },
  });

/** Shows only the first input with each fault. */
function report({ number, target, text, fault }) {
  const key = fault.split("\n").slice(0, 2).join().replace(/\d+/g, "");
  faults.set(key, (faults.get(key) ?? 0) + 1);
  if (faults.get(key) > 1) return;
  const file = `${FOLDER}/${seed}-${number}.txt`;
  writeFileSync(file, text);
  console.log(`Input ${number} (${target}, in ${file}): ${fault}\n`);
}

/** Gives the fault that stopped the worker, if it did not reach the end. */
function runFrom(start) {
  current[0] = -1;
  const worker = startWorker({ start, end }).on("message", report);
  return new Promise((resolve, reject) => {
    let [seen, fault] = [-1, undefined];
    const watch = setInterval(() => {
      if (seen >= 0 && seen === current[0]) {
        fault = `It ran for more than ${LIMITS.seconds} s.`;
        void worker.terminate();
      }
      seen = current[0];
    }, LIMITS.seconds * 1000);
    worker.on("error", (error) => (current[0] < 0 ? reject(error) : (fault = error.message)));
    worker.on("exit", () => {
      clearInterval(watch);
      resolve(fault);
    });
  });
}

const inputNumbered = (number) =>
  new Promise((resolve, reject) => startWorker({ shown: number }).on("message", resolve).on("error", reject));

mkdirSync(FOLDER, { recursive: true });
await build({
  entryPoints: ["test/fuzz/worker.ts"],
  outfile: BUNDLE,
  bundle: true,
  platform: "node",
  packages: "external",
});
for (let start = from; start < end; start = current[0] + 1) {
  const fault = await runFrom(start);
  if (fault) report({ ...(await inputNumbered(current[0])), fault });
}
const failed = [...faults.values()].reduce((sum, count) => sum + count, 0);
console.log(`${end - from} inputs, ${failed} with a fault, of ${faults.size} kinds.`);
process.exitCode = failed > 0 ? 1 : 0;
