// Tables whose real columns may differ from those that their own SQL or schema file gives.
import type { AnalyzedAction } from "../../analysis/analyzed-action";
import type { Snapshot } from "../../analysis/snapshot";
import type { TableWrite } from "../../resolve/resolution";
import { actionsTouching } from "../../semantics/actions";
import { actionsWhere, perSnapshot } from "../../semantics/aspects";

const CHANGES_COLUMNS = /^[^;]*?\b((ADD|RENAME|DROP)\s+COLUMN|SET\s+DATA\s+TYPE)\b/i;
const STAR = /(\bSELECT|\bDISTINCT|\bALL|\bSTRUCT|[,.])\s*\*|\|>|(^|\()\s*FROM\b/i;

const isSuspect = ({ id, compiled, resolution }: AnalyzedAction): boolean =>
  compiled.config.disabled ?? resolution.writes.some(({ table, how }) => table !== id || how === "alter");

const suspects = actionsWhere(isSuspect);

/** Those that are in doubt themselves, and not through a star. */
export const doubtfulTables = perSnapshot((snapshot): ReadonlySet<string> => {
  // An imported schema may be out of date.
  const tables = new Set(snapshot.tablesWithImportedSchema);
  for (const action of suspects(snapshot).flatMap(({ id }) => snapshot.anyAction(id) ?? [])) {
    // Its table is whatever an earlier version, or something else, left there.
    if (action.compiled.config.disabled) tables.add(action.id);
    else for (const write of action.resolution.writes) if (reshapes(action, write)) tables.add(write.table);
  }
  return tables;
});

const reshapedTables = perSnapshot((snapshot) => {
  const tables = new Set(doubtfulTables(snapshot));
  // A star hands the doubt on.
  for (const table of tables) {
    for (const { id, compiled } of actionsTouching(snapshot, table)) {
      if (compiled.sql.some(({ text }) => STAR.test(text))) tables.add(id);
    }
  }
  return tables;
});

export function mayBeReshaped(snapshot: Snapshot, table: string): boolean {
  return reshapedTables(snapshot).has(table);
}

function reshapes({ id, compiled }: AnalyzedAction, { table, how, at }: TableWrite): boolean {
  if (how === "alter") return CHANGES_COLUMNS.test(compiled.sql[at.piece]?.text.slice(at.end) ?? "");
  return table !== id && (how === "create" || how === "load");
}
