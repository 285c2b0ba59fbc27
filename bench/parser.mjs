// Our parser beside node-sql-parser, on the compiled queries that both accept.
import { buildSync } from "esbuild";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { median, milliseconds, report } from "./measure.mjs";

const require = createRequire(import.meta.url);

/** The product's bundle exports nothing, so the parts that are measured get one of their own. */
function loadParts() {
  const contents = `
    export { parseScript } from "./server/src/sql/parse";
    export { openProject } from "./server/src/cli/open-project";
    export { setV8Flags } from "./server/src/cli/v8-flags";`;
  const outfile = resolve("out/bench-parts.cjs");
  buildSync({ stdin: { contents, resolveDir: "." }, outfile, bundle: true, platform: "node", packages: "external" });
  return require(outfile);
}

export async function benchParser(projects) {
  const { parseScript, openProject, setV8Flags } = loadParts();
  setV8Flags();
  const peer = new (require("node-sql-parser/build/bigquery").Parser)();
  const peerParse = (text) => peer.astify(text, { database: "bigquery" });
  const bothAccept = (text) => {
    try {
      return parseScript(text).errors.length === 0 && Boolean(peerParse(text));
    } catch {
      return false;
    }
  };

  const texts = new Set();
  for (const project of projects) {
    const { snapshot } = await openProject(project, {});
    for (const { compiled } of snapshot.actions) for (const { text } of compiled.sql) texts.add(text);
  }
  const queries = [...texts].filter(bothAccept);
  const megabytes = queries.reduce((sum, text) => sum + text.length, 0) / 1e6;
  const speedOf = async (parse) => {
    const times = [];
    // Small inputs get more rounds, so that both parsers are warm.
    for (const end = performance.now() + 3000; times.length < 3 || performance.now() < end;) {
      times.push(await milliseconds(() => queries.forEach((text) => parse(text))));
    }
    return (megabytes * 1000) / median(times);
  };
  const [ours, theirs] = [await speedOf(parseScript), await speedOf(peerParse)];
  report("queries that both accept", `${queries.length} of ${texts.size}, ${Math.round(megabytes * 1000)} kB`);
  report("ours", `${ours.toFixed(1)} MB/s`);
  report("node-sql-parser", `${theirs.toFixed(2)} MB/s, ${(ours / theirs).toFixed(0)} times as long`);
}
