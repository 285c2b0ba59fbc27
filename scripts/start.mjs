// `npm start`: the whole product on the example project, with its results in out/.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";

/** Standard error shows only if the step fails. */
function node(...args) {
  try {
    return execFileSync(process.execPath, args, { stdio: "pipe", encoding: "utf8" });
  } catch ({ stdout, stderr, status }) {
    console.error(stdout, stderr);
    process.exit(status ?? 1);
  }
}

/** Keeps a command's output, and gives it. */
function save(file, command, ...flags) {
  const output = node("dist/cli.js", command, "examples", ...flags);
  writeFileSync(`out/${file}`, output);
  return output.trimEnd().split("\n");
}

mkdirSync("out", { recursive: true });
const coverage = save("lineage.txt", "graph").findLast((line) => line.includes("Column coverage"));
const findings = save("findings.txt", "lint").at(-1);
const events = save("events.jsonl", "emit", "--transport", "console").length;
save("lineage.html", "graph", "--format", "html");
// In a process of its own, since the packer lists every file.
const pack = 'import { packageExtension } from "./scripts/package.mjs"; await packageExtension();';
node("--input-type=module", "--eval", pack);

console.log(`
The example project, in examples/
  Lineage    ${coverage}
  Findings   ${findings} It has them on purpose.
  Events     ${events} OpenLineage events. None was sent.

Open next
  The graph, in a browser   out/lineage.html
  The same as text          out/lineage.txt, out/findings.txt, out/events.jsonl
  The extension             code --install-extension out/sqlx-lineage.vsix
                            code examples
  Your own project          node dist/cli.js graph PATH`);
