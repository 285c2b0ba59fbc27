// V8 makes `{ ...a, b }` from a clone of `a`, and where `b` is a new key, each result gets a hidden class of its own.
// That takes ten times as long, and slows whatever reads the object. A spread that does not come first has no such cost.
import { parse } from "acorn";
import { simple } from "acorn-walk";
import { readFile, writeFile } from "node:fs/promises";

/** Rewrites each such literal of a bundle as `{ ...null, ...a, b }`, which has the same value. */
export async function avoidClonedSpreads(path) {
  const code = await readFile(path, "utf8");
  const offsets = [];
  simple(parse(code, { ecmaVersion: "latest" }), {
    ObjectExpression({ properties: [first, second] }) {
      if (second && first.type === "SpreadElement") offsets.push(first.start);
    },
  });
  const cuts = [0, ...offsets.sort((a, b) => a - b)];
  await writeFile(path, cuts.map((start, at) => code.slice(start, cuts[at + 1])).join("...null,"));
}
