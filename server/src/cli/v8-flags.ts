import { setFlagsFromString } from "node:v8";

const FLAGS = [
  // V8's optimiser competes with our two processes for the cores, so it takes only the hottest code, and inlines little.
  "--interrupt-budget=250000",
  "--max-inlined-bytecode-size=60",
  // After one long query V8 would take all tokens and nodes for long-lived, which halves the parser's speed.
  "--no-allocation-site-pretenuring",
  // The heap would otherwise grow to several times what is live.
  "--heap-growing-percent=40",
];

export function setV8Flags(): void {
  setFlagsFromString(FLAGS.join(" "));
}
