// The bundles in dist/ as scripts. Compiling them takes much of a short run, so the build saves what V8 made of them.
import { readFileSync } from "node:fs";
import { Script } from "node:vm";
import { assetPath } from "./assets";

export function bundleText(name: string): string {
  // Twice as fast as asking for text.
  return readFileSync(assetPath(name)).toString();
}

/** Any other Node than the one that ran the build has none, and compiles the text. */
function codeCacheOf(name: string): Buffer | undefined {
  try {
    return readFileSync(assetPath(`code-cache/${process.versions.v8}-${process.platform}-${process.arch}-${name}.bin`));
  } catch {
    return undefined;
  }
}

/** The cache is of `code` as the build saw it, so that must be the same in every run. */
export function bundleScript(name: string, code = bundleText(name)): Script {
  return moduleScript(code, name, codeCacheOf(name));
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
