// Most edits change only what a query selects. This is the part of a project that such an edit leaves as it was.
import { isDeepStrictEqual } from "node:util";
import type { CompiledAction } from "../project/action";
import type { ProjectFiles } from "../project/files";
import { addTo } from "../text/maps";
import type { AnalyzedAction } from "./analyzed-action";
import type { JoinedProject } from "./linked-actions";

/**
 * Every file but SQLX; which actions there are, with their configs, refs and routines; the tables that each reads and
 * writes; and so the order in which they are resolved. Snapshots share one for as long as it holds. An action is named
 * by its position in the sorted list, and its turn is its place in the order.
 */
export class Outline {
  readonly order: number[] = [];
  private readonly turns = new Map<number, number>();
  private readonly turnsByFile = new Map<string, number[]>();
  private readonly turnsByTable = new Map<string, number[]>();

  add(position: number, { compiled, inputs }: AnalyzedAction): void {
    const turn = this.order.push(position) - 1;
    this.turns.set(position, turn);
    addTo(this.turnsByFile, compiled.file, turn);
    for (const { answer } of inputs.tables) addTo(this.turnsByTable, answer.id, turn);
  }

  turnOf(position: number): number {
    return this.turns.get(position) ?? Infinity;
  }

  turnsDefinedIn(file: string): readonly number[] {
    return this.turnsByFile.get(file) ?? [];
  }

  turnsLookingUp(table: string): readonly number[] {
    return this.turnsByTable.get(table) ?? [];
  }
}

/** The positions of the actions whose SQL changed, or nothing if the compiled projects differ in more than that. */
export function editedPositions(before: JoinedProject, after: JoinedProject): number[] | undefined {
  if (!isDeepStrictEqual(projectOutline(before), projectOutline(after))) return undefined;
  const edited: number[] = [];
  for (let position = 0; position < after.allActions.length; position++) {
    const [was, is] = [before.allActions[position], after.allActions[position]];
    if (was === is) continue;
    if (!was || !is || !isDeepStrictEqual(compiledOutline(was), compiledOutline(is))) return undefined;
    edited.push(position);
  }
  return edited;
}

/** For two analyses of an action that differ at most in their SQL and in the schemas that they were given. */
export function keepsOutline(before: AnalyzedAction, after: AnalyzedAction): boolean {
  // Which table a unit test checks is known only from its file's text.
  return after.compiled.type !== "test" && isDeepStrictEqual(resolvedOutline(before), resolvedOutline(after));
}

function projectOutline({
  actions,
  allActions,
  mayLackActions,
  lostNames,
  warehouse,
  defaults,
}: JoinedProject): unknown {
  return [actions.length, allActions.length, mayLackActions, lostNames, warehouse, defaults];
}

function compiledOutline(action: CompiledAction): unknown {
  return { ...action, sql: undefined };
}

function resolvedOutline({ job, resolution, inputs }: AnalyzedAction): unknown {
  return [
    inputs.tables.map(({ answer }) => answer.id),
    [job.dependencies, job.reads, job.writes],
    resolution.writes.map(({ table, how, object }) => [table, how, object]),
    resolution.columnChanges,
  ];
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
