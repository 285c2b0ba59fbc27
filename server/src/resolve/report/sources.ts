// Follows a value back to the table columns behind it, and works out how each gets there.
import type { Source } from "../../graph/model";
import { compareText } from "../../text/order";
import type { Budget } from "../limits";
import { inputsOf, projectField, UNKNOWN_FIELDS } from "../model/fields";
import type { Computed, Stored, Value } from "../model/value";

export interface Sources {
  readonly sources: Source[];
  readonly candidates: Source[];
  readonly unknown: string | undefined;
}

/**
 * A path from the output to a value is encoded as an index into this list, plus `CANDIDATE` if it crosses an unknown.
 * The first three are direct, the next three the same but masked, and the rest indirect.
 */
const PATH_KINDS = [
  ...(["IDENTITY", "TRANSFORMATION", "AGGREGATION"] as const),
  ...(["IDENTITY", "TRANSFORMATION", "AGGREGATION"] as const),
  ...(["CONDITIONAL", "FILTER", "GROUP_BY", "JOIN", "SORT", "WINDOW"] as const),
];
const MASKED = 3;
const INDIRECT = 6;
const CANDIDATE = PATH_KINDS.length;

/** With `wholeTables`, the star of a table is a source with an empty column. Otherwise it makes the value unknown. */
export function sourcesOf(root: Value, budget: Budget, wholeTables = false): Sources {
  if (root.kind === "stored" && root.column !== "") return unchanged(root);
  // For each value, the set of the paths that have reached it, as bits.
  const reached = new Map<Value, number>();
  const leaves: Stored[] = [];
  const values = [root];
  const paths = [0];
  let unknown: string | undefined;
  let work = 0;
  const follow = (inputs: readonly Value[], path: number): void => {
    work += inputs.length;
    for (const input of inputs) {
      values.push(input);
      paths.push(path);
    }
  };
  for (let value = values.pop(); value; value = values.pop()) {
    const path = paths.pop() ?? 0;
    const earlier = reached.get(value) ?? 0;
    if (earlier & (1 << path)) continue;
    reached.set(value, earlier | (1 << path));
    if (work > 1000) {
      budget.spend(work);
      work = 0;
    }
    switch (value.kind) {
      case "stored":
        if (value.column === "" && !wholeTables)
          unknown ??= `It takes every column of ${value.table}, whose schema is not known.`;
        else if (earlier === 0) leaves.push(value);
        break;
      case "computed":
        follow(value.inputs, extend(path, value.via, value.masks));
        break;
      case "passed": {
        const onward = extend(path, value.via, false);
        const inputs = inputsOf(value);
        follow(value.split ? inputs.slice(...(path % CANDIDATE < INDIRECT ? [0, 1] : [1])) : inputs, onward);
        if (value.chooser) follow([value.chooser], onward);
        break;
      }
      case "struct":
        follow(
          value.row.entries.map((entry) =>
            entry.kind === "column" ? entry.value : projectField(entry.of, UNKNOWN_FIELDS),
          ),
          path,
        );
        break;
      case "unknown":
        if (path < CANDIDATE) unknown ??= value.reason;
        follow(value.candidates, (path % CANDIDATE) + CANDIDATE);
        break;
      case "empty":
        break;
    }
  }
  budget.spend(work);
  return listed(leaves, reached, unknown);
}

/** The commonest case needs no search. */
function unchanged({ table, column }: Stored): Sources {
  return { sources: [{ table, column, type: "DIRECT", subtype: "IDENTITY" }], candidates: [], unknown: undefined };
}

function extend(path: number, via: Computed["via"], masks: boolean): number {
  const manner = path % CANDIDATE;
  if (manner >= INDIRECT || (via === "IDENTITY" && !masks)) return path;
  const step = PATH_KINDS.indexOf(via);
  if (step >= INDIRECT) return path - manner + step;
  return path - manner + Math.max(manner % MASKED, step) + (masks || manner >= MASKED ? MASKED : 0);
}

function listed(leaves: Stored[], reached: ReadonlyMap<Value, number>, unknown: string | undefined): Sources {
  const found: Sources = { sources: [], candidates: [], unknown };
  leaves.sort((a, b) => compareText(a.table, b.table) || compareText(a.column, b.column));
  let paths = 0;
  leaves.forEach((leaf, at) => {
    paths |= reached.get(leaf) ?? 0;
    const next = leaves[at + 1];
    if (next?.table === leaf.table && next.column === leaf.column) return;
    addSources(found.sources, leaf, paths);
    if (paths >> CANDIDATE) addSources(found.candidates, leaf, paths >> CANDIDATE);
    paths = 0;
  });
  return found;
}

/** One direct source, by the strongest path, and an indirect one for each subtype. */
function addSources(list: Source[], { table, column }: Stored, paths: number): void {
  const clear = paths & 0b111;
  const direct = clear | ((paths >> MASKED) & 0b111);
  const subtype = PATH_KINDS[31 - Math.clz32(direct)];
  if (subtype)
    list.push(
      clear ? { table, column, type: "DIRECT", subtype } : { table, column, type: "DIRECT", subtype, masking: true },
    );
  for (let manner = INDIRECT; manner < CANDIDATE; manner++) {
    const subtype = PATH_KINDS[manner];
    if (subtype && paths & (1 << manner)) list.push({ table, column, type: "INDIRECT", subtype });
  }
}
