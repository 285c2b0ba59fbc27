// Bundles the product into dist/.
import { build } from "esbuild";
import { spawnSync } from "node:child_process";
import { copyFile, mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { thirdPartyLicences } from "./licences.mjs";
import { avoidClonedSpreads } from "./spreads.mjs";

const root = fileURLToPath(new URL("..", import.meta.url));
const dist = join(root, "dist");
const common = { absWorkingDir: root, outdir: dist, bundle: true, metafile: true, logLevel: "warning" };
// Names stay, so that a stack trace in a bug report can be read.
const node = {
  ...common,
  platform: "node",
  target: "node20",
  mainFields: ["module", "main"],
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 400,
};

// Most runs never load these, and Node would spend time on their text at every start.
const SELDOM_USED = /^(undici|google-auth-library|node-sql-parser\/build\/.*|@modelcontextprotocol\/.*)$/;
const separateBundles = {};
const separateSeldomUsed = {
  name: "separate-seldom-used",
  setup({ onResolve }) {
    onResolve({ filter: SELDOM_USED }, ({ path }) => {
      const name = path.replace(/\/(.*\/)?/, "-").replace(/^@|\.js$/g, "");
      separateBundles[name] = path;
      return { path: `./${name}.js`, external: true };
    });
  },
};

const CORES = { 3: "node_modules/@dataform/core/bundle.js", 2: "node_modules/dataform-core-2/bundle.js" };

await rm(dist, { recursive: true, force: true });
await mkdir(dist);
const results = await Promise.all([
  build({
    ...node,
    entryPoints: { cli: "server/src/cli/launcher.ts", compiler: "server/src/host/compiler/launcher.ts" },
    banner: { js: "#!/usr/bin/env node" },
  }),
  build({
    ...node,
    entryPoints: { "cli-bundle": "server/src/cli/main.ts", "cli-quick-bundle": "server/src/cli/quick-main.ts" },
    plugins: [separateSeldomUsed],
    supported: { "dynamic-import": false },
  }),
  build({
    ...node,
    entryPoints: {
      "compiler-bundle": "server/src/host/compiler/child.ts",
      "compiler-guest": "server/src/host/compiler/guest/main.ts",
    },
  }),
  build({ ...node, entryPoints: { extension: "client/src/extension.ts" }, external: ["vscode"] }),
  build({ ...common, entryPoints: { webview: "webview/src/main.ts" }, target: "es2022", minify: true }),
]);
// undici would warn every user of a proxy that its EnvHttpProxyAgent is experimental.
results.push(await build({ ...node, entryPoints: separateBundles, pure: ["process.emitWarning"] }));
for (const name of ["cli-bundle", "cli-quick-bundle", "compiler-bundle", "compiler-guest"])
  await avoidClonedSpreads(join(dist, `${name}.js`));
for (const [major, path] of Object.entries(CORES)) {
  await copyFile(join(root, path), join(dist, `dataform-core-${major}.js`));
}

const bundled = [...results.flatMap(({ metafile }) => Object.keys(metafile.inputs)), ...Object.values(CORES)];
await writeFile(join(dist, "THIRD-PARTY-LICENSES.txt"), thirdPartyLicences(root, bundled));

// One command of each bundle. The example has findings, so the exit code says nothing.
// Without the caches the command only starts later.
const saveCaches = join(root, "scripts/save-code-caches.cjs");
for (const command of ["document", "lint"])
  spawnSync(process.execPath, ["--require", saveCaches, join(dist, "cli.js"), command, join(root, "examples")]);
