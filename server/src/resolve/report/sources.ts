// Follows a value back to the table columns behind it, and works out how each gets there.
import { columnKey } from "../../graph/column-path";
import type { Source } from "../../graph/model";
import { addTo, getOrCreate } from "../../text/maps";
import { compareText } from "../../text/order";
import type { Budget } from "../limits";
import { inputsOf, projectField, UNKNOWN_FIELDS } from "../model/fields";
import type { Computed, Stored, Value } from "../model/value";
import { SAME_DOCUMENT, within, withKeys } from "./json-keys";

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
  const whole = search(root, budget, wholeTables, undefined);
  // Keys multiply the states of the search, so they are followed only where there are some.
  return listed(whole, whole.hasJson ? search(root, budget, wholeTables, SAME_DOCUMENT) : undefined);
}

/** For each value, the set of the paths that have reached it, as bits. */
type Reached = Map<Value, number>;

interface Search {
  /** By the part of the value that is wanted, as a dotted JSON path. Empty is all of it. */
  readonly reached: ReadonlyMap<string, Reached>;
  readonly leaves: Stored[];
  readonly unknown: string | undefined;
  readonly hasJson: boolean;
}

/** Without `rootPart`, JSON paths are passed over. */
function search(root: Value, budget: Budget, wholeTables: boolean, rootPart: string | undefined): Search {
  const whole: Reached = new Map();
  const byPart = new Map([["", whole]]);
  const leaves: Stored[] = [];
  const values = [root];
  const paths = [0];
  const parts = [rootPart ?? ""];
  let unknown: string | undefined;
  let hasJson = false;
  let work = 0;
  const follow = (inputs: readonly Value[], path: number, part = ""): void => {
    work += inputs.length;
    for (const input of inputs) {
      values.push(input);
      paths.push(path);
      parts.push(part);
    }
  };
  for (let value = values.pop(); value; value = values.pop()) {
    const path = paths.pop() ?? 0;
    const part = parts.pop() ?? "";
    const reached = part === "" ? whole : getOrCreate(byPart, part, (): Reached => new Map());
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
        hasJson ||= value.json !== undefined;
        follow(value.inputs, extend(path, value.via, value.masks), rootPart && value.json && within(value.json, part));
        break;
      case "passed": {
        const onward = extend(path, value.via, false);
        const inputs = inputsOf(value);
        follow(value.split ? inputs.slice(...(path % CANDIDATE < INDIRECT ? [0, 1] : [1])) : inputs, onward, part);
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
        follow(value.candidates, (path % CANDIDATE) + CANDIDATE, part);
        break;
      case "empty":
        break;
    }
  }
  budget.spend(work);
  return { reached: byPart, leaves, unknown, hasJson };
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

function listed({ leaves, reached, unknown }: Search, withKeys: Search | undefined): Sources {
  const found: Sources = { sources: [], candidates: [], unknown };
  const whole = reached.get("");
  const parts = withKeys && partsByColumn(withKeys);
  leaves.sort((a, b) => compareText(a.table, b.table) || compareText(a.column, b.column));
  let paths = 0;
  leaves.forEach((leaf, at) => {
    paths |= whole?.get(leaf) ?? 0;
    const next = leaves[at + 1];
    if (next?.table === leaf.table && next.column === leaf.column) return;
    const read = parts?.get(columnKey(leaf));
    addSources(found.sources, leaf, paths, read);
    if (paths >> CANDIDATE) addSources(found.candidates, leaf, paths >> CANDIDATE);
    paths = 0;
  });
  return found;
}

type ReadPart = readonly [part: string, paths: number];

function partsByColumn({ reached }: Search): Map<string, ReadPart[]> {
  const byColumn = new Map<string, ReadPart[]>();
  for (const [part, values] of reached)
    for (const [value, paths] of values) if (value.kind === "stored") addTo(byColumn, columnKey(value), [part, paths]);
  return byColumn;
}

/** One direct source, by the strongest path, and an indirect one for each subtype. */
function addSources(list: Source[], { table, column }: Stored, paths: number, read?: readonly ReadPart[]): void {
  const add = (source: Source, bits: number): void =>
    void list.push(
      read
        ? withKeys(
            source,
            read.flatMap(([part, its]) => (its & bits ? part : [])),
          )
        : source,
    );
  const clear = paths & 0b111;
  const direct = clear | ((paths >> MASKED) & 0b111);
  const subtype = PATH_KINDS[31 - Math.clz32(direct)];
  if (subtype)
    add(
      clear ? { table, column, type: "DIRECT", subtype } : { table, column, type: "DIRECT", subtype, masking: true },
      (1 << INDIRECT) - 1,
    );
  for (let manner = INDIRECT; manner < CANDIDATE; manner++) {
    const subtype = PATH_KINDS[manner];
    if (subtype && paths & (1 << manner)) add({ table, column, type: "INDIRECT", subtype }, 1 << manner);
  }
}
