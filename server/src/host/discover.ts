// Finds Dataform projects on disk.
import { realpathSync, statSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { UserError } from "../text/errors";
import { walkFiles } from "./walk-files";

const SETTINGS_FILES = ["workflow_settings.yaml", "dataform.json"];

/** The roots of all projects at or below a folder, sorted. Hidden folders and node_modules are not searched. */
export function findProjects(folder: string): string[] {
  const roots = new Set<string>();
  walkFiles(folder, {
    enters: (_path, name) => name !== "node_modules" && !name.startsWith("."),
    visit(path, name) {
      if (SETTINGS_FILES.includes(name)) roots.add(dirname(resolve(folder, path)));
    },
  });
  return [...roots].sort();
}

/** The root of the project that holds this path, or else of the only project below it. */
export function findProject(path: string): string {
  const start = resolve(path);
  if (!kindOf(start)) throw new UserError(`${start} does not exist.`);
  const above = projectAtOrAbove(start);
  if (above !== undefined) return above;
  const [only, ...others] = findProjects(start);
  if (only === undefined) {
    throw new UserError(
      `No Dataform project at ${start}: looked for ${SETTINGS_FILES.join(" or ")} there, above it and below it.`,
    );
  }
  if (others.length === 0) return only;
  const list = [only, ...others].map((root) => `\n  ${join(path, relative(start, root))}`).join("");
  throw new UserError(`${start} holds several Dataform projects. Name one of them:${list}`);
}

export function projectAtOrAbove(start: string): string | undefined {
  for (let folder = start; ; folder = dirname(folder)) {
    if (isProjectRoot(folder)) return folder;
    if (dirname(folder) === folder) return undefined;
  }
}

export function isProjectRoot(folder: string): boolean {
  return SETTINGS_FILES.some((name) => kindOf(join(folder, name)) === "file");
}

/** Past any symbolic links and in the disk's own letter case, so that a project has one root however it is reached. */
export function realPathOf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    // Some of Windows' virtual drives refuse the system's own call.
    return kindOf(path) ? realpathSync(path) : path;
  }
}

function kindOf(path: string): "file" | "folder" | undefined {
  try {
    return statSync(path).isDirectory() ? "folder" : "file";
  } catch {
    return undefined;
  }
}
