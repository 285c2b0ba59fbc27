// A type may rest on a schema that is out of date. It is then shown, and no error may rest on it.
import type { AnalyzedAction } from "../../analysis/analyzed-action";
import type { Snapshot } from "../../analysis/snapshot";
import type { TableSchema } from "../../resolve/catalog";
import type { Resolution, SqlSpan } from "../../resolve/resolution";
import { perSnapshot } from "../../semantics/aspects";
import { breadthFirstIds } from "../../text/breadth-first";
import { getOrCreate } from "../../text/maps";
import { withoutTypes } from "../../types/type";
import { doubtfulTables } from "./reshaped-tables";

const resolutions = perSnapshot(() => new Map<string, Resolution | undefined>());

/** The action as it resolves when the doubtful tables have no types. Nothing if none of them is upstream of it. */
function cautiousResolution(snapshot: Snapshot, id: string): Resolution | undefined {
  const doubtful = doubtfulTables(snapshot);
  if (doubtful.size === 0) return undefined;
  const known = resolutions(snapshot);
  const tablesOf = (action: AnalyzedAction | undefined): string[] =>
    action?.inputs.tables.map(({ answer }) => answer.id) ?? [];
  const resolve = (action: AnalyzedAction): Resolution | undefined => {
    if (![action.id, ...tablesOf(action)].some((table) => doubtful.has(table) || known.get(table))) return undefined;
    return snapshot.resolveWith(action, (table, schema) =>
      doubtful.has(table) ? withoutTypes(schema) : (known.get(table)?.schema ?? schema),
    );
  };
  if (!known.has(id)) {
    const unseen = (table: string): string[] => (known.has(table) ? [] : tablesOf(snapshot.anyAction(table)));
    const upstream = new Set([...breadthFirstIds([id], unseen)].map(({ node }) => node));
    for (const action of snapshot.allActionsInOrder) {
      const hasSql = action.compiled.type !== "declaration";
      if (hasSql && upstream.has(action.id)) getOrCreate(known, action.id, () => resolve(action));
    }
  }
  return known.get(id);
}

/** Where the action has a type mismatch whatever the doubtful tables hold. Nothing if it reads none. */
export function sureMismatches(snapshot: Snapshot, id: string): SqlSpan[] | undefined {
  return cautiousResolution(snapshot, id)?.problems.flatMap(({ kind, at }) => (kind === "type-mismatch" ? at : []));
}

/** The action's table with only the types that are sure. Nothing if all are. */
export function sureSchema(snapshot: Snapshot, id: string): TableSchema | undefined {
  return cautiousResolution(snapshot, id)?.schema;
}
