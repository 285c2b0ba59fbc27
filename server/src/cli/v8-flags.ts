import { setFlagsFromString } from "node:v8";
import { limitHeapGrowth } from "../host/heap-growth";

const FLAGS = [
  // Most of a run is over before V8 has optimised it. With less inlining that happens sooner, and the code is as fast.
  "--max-inlined-bytecode-size=60",
  "--no-turbo-inline-array-builtins",
  "--no-turbo-loop-peeling",
  // After one long query V8 would take all tokens and nodes for long-lived, which halves the parser's speed.
  "--no-allocation-site-pretenuring",
];

export function setV8Flags(): void {
  setFlagsFromString(FLAGS.join(" "));
  limitHeapGrowth(40);
}
