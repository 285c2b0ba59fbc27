import { existsSync } from "node:fs";
import { join } from "node:path";
import { readProjectFile, writeProjectFiles } from "../host/disk";
import type { ProjectFiles } from "../project/files";
import { UserError } from "../text/errors";

/** Writes the files that differ, all or none, unless one changed on disk meanwhile. Gives their paths. */
export function saveChanges(root: string, before: ProjectFiles, after: ProjectFiles): string[] {
  const paths = after.changedSince(before);
  for (const path of paths) {
    const original = before.get(path)?.text;
    const isAsRead = original === undefined ? !existsSync(join(root, path)) : readProjectFile(root, path) === original;
    if (!isAsRead) throw new UserError(`${path} changed while the edits were worked out, so nothing was written.`);
  }
  writeProjectFiles(
    root,
    paths.map((path) => [path, after.get(path)?.text ?? ""]),
  );
  return paths;
}
