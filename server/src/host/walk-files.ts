import { readdirSync, realpathSync, statSync, type Dirent } from "node:fs";
import { join, sep } from "node:path";
import { compareText } from "../text/order";

/** Paths are relative to the root, with forward slashes. */
export interface Walker {
  enters(path: string, name: string): boolean;
  /** Called for everything but folders, broken links included. */
  visit(path: string, name: string): void;
  /** A folder that links lead to is visited once in each realm. */
  realmOf?(path: string): string;
  cannotList?(path: string, error: unknown): void;
}

/**
 * Visits the files below a root, in the same order on every system. Links to folders are followed last, and
 * only to folders not yet seen, so a file is found once, and under its real path if it has one below the root.
 */
export function walkFiles(root: string, walker: Walker): void {
  const folders = [""];
  const links: string[] = [];
  const seen = new Set<string>();
  let realRoot: string | undefined;
  for (let folder = folders.pop(); folder !== undefined; folder = folders.pop() ?? links.shift()) {
    let entries: Dirent[];
    try {
      const real = realpathSync(join(root, folder));
      const holdsRoot = realRoot?.startsWith(join(real, sep));
      const key = `${walker.realmOf?.(folder)} ${real}`;
      realRoot ??= join(real, sep);
      if (holdsRoot || seen.has(key)) continue;
      seen.add(key);
      entries = readdirSync(real, { withFileTypes: true });
    } catch (error) {
      walker.cannotList?.(folder, error);
      continue;
    }
    for (const entry of entries.sort((a, b) => compareText(a.name, b.name))) {
      const path = folder ? `${folder}/${entry.name}` : entry.name;
      const linked = entry.isSymbolicLink() && isFolder(join(root, path));
      if (!linked && !entry.isDirectory()) walker.visit(path, entry.name);
      else if (walker.enters(path, entry.name)) (linked ? links : folders).push(path);
    }
  }
}

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
