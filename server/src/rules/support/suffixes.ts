// What a development run touches. A suffix or a prefix moves the tables that `ref()` and `self()` name, other than
// declarations, and leaves a written-out name where it is: in production.
import type { AnalyzedAction } from "../../analysis/analyzed-action";
import { isUnresolved } from "../../analysis/job";
import { locate } from "../../semantics/locate";
import type { Snapshot } from "../../analysis/snapshot";
import { targetId } from "../../project/action";
import type { TableRead, TableWrite } from "../../resolve/resolution";
import type { Ask } from "../rule";
import { askOf } from "./places";
import { typeOfAction } from "../../semantics/actions";

const EXPORTS = /\bEXPORT\s+(DATA|MODEL)\b/i;

export function followsSuffix(action: AnalyzedAction, { table, at }: TableRead | TableWrite, ask: Ask): boolean {
  const isTheQuery = table === action.id && action.compiled.sql[at.piece]?.role === "query" && at.start === at.end;
  if (isTheQuery || isUnresolved(table)) return true;
  const hasRef = action.compiled.refs.some(({ via, matches }) => via !== "dependency" && matches.includes(table));
  return hasRef && locate(action, at).generated && ask(typeOfAction, table) !== "declaration";
}

/** Something other than `except` that the action changes in production, even in a development run. */
export function productionWriteOf(action: AnalyzedAction, ask: Ask, except?: string): string | undefined {
  const { resolution, compiled } = action;
  const write = resolution.writes.find((each) => each.table !== except && !followsSuffix(action, each, ask));
  if (write) return write.table;
  if (compiled.sql.some(({ role, text }) => role === "script" && EXPORTS.test(text)))
    return "the files that it exports";
  const isOpaque = resolution.gaps.some(({ at }) => compiled.sql[at.piece]?.role === "script");
  return isOpaque ? "tables that cannot be seen here" : undefined;
}

/** Whether a development run leaves the action's own table unmade, as it writes that by its production name. */
export function writesSelfByName(snapshot: Snapshot, id: string): boolean {
  const action = snapshot.action(id);
  if (action?.compiled.type !== "operations") return false;
  const ask = askOf(snapshot);
  const writes = action.resolution.writes.filter(({ table }) => table === targetId(action.compiled.refTarget));
  return writes.some((write) => !followsSuffix(action, write, ask));
}
