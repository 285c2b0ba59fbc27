// Most edits change only what a query selects. This is the part of a project that such an edit leaves as it was.
import { isDeepStrictEqual } from "node:util";
import type { CompiledAction } from "../project/action";
import type { CompiledProject } from "../project/compiler";
import { addTo } from "../text/maps";
import type { AnalyzedAction } from "./analyzed-action";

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
export function editedPositions(before: CompiledProject, after: CompiledProject): number[] | undefined {
  if (!isDeepStrictEqual(projectOutline(before), projectOutline(after))) return undefined;
  const edited: number[] = [];
  for (let position = 0; position < after.actions.length; position++) {
    const [was, is] = [before.actions[position], after.actions[position]];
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

function projectOutline({ actions, mayLackActions, lostNames, warehouse, defaults }: CompiledProject): unknown {
  return [actions.length, mayLackActions, lostNames, warehouse, defaults];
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
