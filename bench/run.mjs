// `npm run bench -- [--sizes 200,2000] [--no-peer] [--real PROJECT] [PROJECT...]`. A real project is run cold, and
// needs its packages installed for the peer. The other projects lend their SQL to the parser's part.
import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { benchAgent } from "./agent.mjs";
import { benchCold } from "./cold.mjs";
import { benchEditing } from "./editing.mjs";
import { generateProject } from "./generate.mjs";
import { benchParser } from "./parser.mjs";

const { values, positionals } = parseArgs({
  options: {
    sizes: { type: "string", default: "200,2000,10000" },
    "no-peer": { type: "boolean" },
    real: { type: "string" },
  },
  allowPositionals: true,
});

console.log(`${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}\n\nThe parser`);
await benchParser(positionals.length > 0 ? positionals : ["examples"]);

if (values.real) {
  console.log(`\n${basename(resolve(values.real))}`);
  await benchCold(resolve(values.real), { withPeer: !values["no-peer"] });
}

for (const size of values.sizes.split(",").filter(Boolean).map(Number)) {
  console.log(`\n${size.toLocaleString("en-US")} actions`);
  const root = mkdtempSync(join(tmpdir(), "sqlx-lineage-bench-"));
  try {
    generateProject(root, size);
    await benchCold(root, { withPeer: !values["no-peer"] });
    await benchEditing(root);
    await benchAgent(root);
  } finally {
    rmSync(root, { recursive: true });
  }
}
