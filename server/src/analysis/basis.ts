// Nearly every edit is to a SQLX file, and then only the actions that it reaches need a look.
import type { ProjectFiles } from "../project/files";

/**
 * Stands for which files there are, for the text of all but SQLX, for the project's defaults and for its routines.
 * Snapshots share one for as long as it holds.
 */
export type Basis = object;

/** The SQLX files that were edited, in any of the projects, or nothing if more than that has changed. */
export function editedSqlxFiles(before: ProjectFiles, after: ProjectFiles): string[] | undefined {
  // An edit that was undone counts too, since an action is matched to its file by identity.
  const paths = after.replacedSince(before);
  if (before.linked.length !== after.linked.length) return undefined;
  for (const [at, { folder, files }] of after.linked.entries()) {
    const was = before.linked[at];
    if (was?.folder !== folder) return undefined;
    if (was.files === files) continue;
    if (typeof files === "string" || typeof was.files === "string") return undefined;
    paths.push(...files.replacedSince(was.files).map((path) => `${folder}/${path}`));
  }
  return paths.every((path) => path.endsWith(".sqlx") && before.get(path) && after.get(path)) ? paths : undefined;
}
