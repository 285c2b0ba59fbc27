// Nearly every edit leaves the set of actions as it is, and then only those that it reaches need a look.
import { isDeepStrictEqual } from "node:util";
import { definesTable, type CompiledAction } from "../project/action";
import type { ProjectFiles } from "../project/files";
import { differingPositions } from "../text/lists";
import type { JoinedProject } from "./linked-actions";

/**
 * Stands for every file but SQLX, and for which actions and routines there are: their names, files and roles.
 * Snapshots share one for as long as it holds.
 */
export type Roster = object;

/** The positions of the actions that compiled otherwise, or nothing if the compiled projects differ in their roster. */
export function editedPositions(before: JoinedProject, after: JoinedProject): number[] | undefined {
  if (!isDeepStrictEqual(projectRoster(before), projectRoster(after))) return undefined;
  const edited = differingPositions(before.allActions, after.allActions);
  const entryAt = ({ allActions }: JoinedProject, at: number): unknown => rosterEntry(allActions[at] as CompiledAction);
  return edited.every((at) => isDeepStrictEqual(entryAt(before, at), entryAt(after, at))) ? edited : undefined;
}

function projectRoster({
  actions,
  allActions,
  mayLackActions,
  lostNames,
  warehouse,
  defaults,
}: JoinedProject): unknown {
  return [actions.length, allActions.length, mayLackActions, lostNames, warehouse, defaults];
}

function rosterEntry(action: CompiledAction): unknown {
  const { id, file, target, refTarget, nested, linked, type } = action;
  const role = type === "declaration" || type === "test" || type === "operations" ? type : undefined;
  return [id, file, target, refTarget, nested, linked, role, definesTable(action)];
}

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
