// Runs a stretch of the inputs for run.mjs, or only shows one.
import { createHash } from "node:crypto";
import { parentPort, workerData } from "node:worker_threads";
import { Random } from "../support/random";
import { mutatorOf } from "./mutate";
import { TARGETS } from "./targets";

const { seed, current, start, end, shown } = workerData;
const LOTS = TARGETS.flatMap((target) =>
  Array(target.percent).fill({ ...target, mutate: mutatorOf(target.seeds.map(({ text }) => text)) }),
);

function inputNumbered(number) {
  const random = new Random(createHash("sha1").update(`${seed} ${number}`).digest().readUInt32BE());
  const { name, seeds, mutate, check } = random.pick(LOTS);
  const original = random.pick(seeds);
  const text = mutate(original.text, random);
  return { input: { number, target: name, text }, check: () => check({ ...original, text }, random) };
}

if (shown !== undefined) parentPort.postMessage(inputNumbered(shown).input);
for (let number = start; number < end; number++) {
  Atomics.store(current, 0, number);
  const { input, check } = inputNumbered(number);
  try {
    check();
  } catch (error) {
    parentPort.postMessage({ ...input, fault: error.stack });
  }
}
