// The bundles in dist/ as scripts. Compiling them takes much of a short run, so the build saves what V8 made of them.
import { existsSync, readFileSync } from "node:fs";
import { Script } from "node:vm";
import { assetPath } from "./assets";

export function bundleText(name: string): string {
  return readFileSync(assetPath(name), "utf8");
}

/** Any other V8 than the one that ran the build has no cache, and compiles the text. */
function codeCachePath(name: string): string {
  return assetPath(`${name}.${process.versions.v8}-${process.arch}.cache`);
}

/** The cache is of `code` as the build saw it, so that must be the same in every run. */
export function bundleScript(name: string, code = bundleText(name)): Script {
  const cache = codeCachePath(name);
  return moduleScript(code, name, existsSync(cache) ? readFileSync(cache) : undefined);
}

/** As `require` would, which takes no cache. */
export function runBundle(name: string): void {
  const run = bundleScript(name).runInThisContext() as (...parameters: unknown[]) => void;
  run({}, require, {}, __dirname);
}

/** Its value is a function of `exports`, `require`, `module` and `__dirname`. */
export function moduleScript(code: string, filename: string, cachedData?: Buffer): Script {
  const wrapped = `(function (exports, require, module, __dirname) {"use strict";${code}\n})`;
  return new Script(wrapped, { filename, cachedData });
}
