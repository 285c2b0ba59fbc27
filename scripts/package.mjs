import { createVSIX } from "@vscode/vsce";
import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";

/** Packs the last build, and gives the path of the .vsix. */
export async function packageExtension() {
  const packagePath = "out/sqlx-lineage.vsix";
  mkdirSync("out", { recursive: true });
  // The editor's own V8 could not use the code caches, and vsce takes the list of files that npm does.
  const [caches, aside] = ["dist/code-cache", "out/code-cache"];
  rmSync(aside, { recursive: true, force: true });
  if (existsSync(caches)) renameSync(caches, aside);
  try {
    await createVSIX({ packagePath, dependencies: false, allowMissingRepository: true, rewriteRelativeLinks: false });
  } finally {
    if (existsSync(aside)) renameSync(aside, caches);
  }
  return packagePath;
}
