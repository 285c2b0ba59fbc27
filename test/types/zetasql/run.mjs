// Bundles compare.ts, which imports the server's source, and runs it.
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";

const outfile = resolve("out/zetasql.mjs");
await build({
  entryPoints: ["test/types/zetasql/compare.ts"],
  outfile,
  bundle: true,
  platform: "node",
  format: "esm",
  packages: "external",
});
await import(pathToFileURL(outfile).href);
