// Follows a value back to the table columns behind it, and works out how each gets there.
import { compareColumnRefs } from "../../graph/column-path";
import type { Source } from "../../graph/model";
import { getOrCreate } from "../../text/maps";
import { sortList } from "../../text/order";
import type { Budget } from "../limits";
import { inputsOf, projectField, UNKNOWN_FIELDS } from "../model/fields";
import type { Entry } from "../model/row";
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
  const found = new Search(budget, wholeTables, undefined).from(root);
  // Keys multiply the states of the search, so they are followed only where there are some.
  const { arrivals } = found.hasJson ? new Search(budget, wholeTables, SAME_DOCUMENT).from(root) : found;
  return listed(sortList(arrivals, compareArrivals), found);
}

/** A value, as one path reaches it. */
interface Visit<Reached extends Value = Value> {
  readonly value: Reached;
  readonly path: number;
  /** The part of the value that is wanted, as a dotted JSON path. Empty is all of it. */
  readonly part: string;
  /** The visit below it on the stack. */
  readonly next: Visit | undefined;
}

/** For each value, the set of the paths that have reached it, as bits. */
type PathsByValue = Map<Value, number>;

class Search {
  /** At table columns. */
  readonly arrivals: Visit<Stored>[] = [];
  unknown: string | undefined;
  hasJson = false;
  private pending: Visit | undefined;
  private pathsByPart: Map<string, PathsByValue> | undefined;
  private work = 0;

  /** Without `rootPart`, JSON paths are passed over. */
  constructor(
    private readonly budget: Budget,
    private readonly wholeTables: boolean,
    private readonly rootPart: string | undefined,
  ) {}

  /** Most roots read only columns, and then nothing needs to be remembered. A cycle meets its root at most twice. */
  from(root: Value): this {
    this.enter({ value: root, path: 0, part: this.rootPart ?? "", next: undefined });
    for (let visit = this.pending; visit; visit = this.pending) {
      this.pending = visit.next;
      if (visit.value.kind === "stored" || this.isFirst(visit)) this.enter(visit);
      if (this.work > 1000) this.pay();
    }
    this.pay();
    return this;
  }

  private isFirst({ value, path, part }: Visit): boolean {
    this.pathsByPart ??= new Map();
    const reached = getOrCreate(this.pathsByPart, part, (): PathsByValue => new Map());
    const earlier = reached.get(value) ?? 0;
    reached.set(value, earlier | (1 << path));
    return (earlier & (1 << path)) === 0;
  }

  private enter(visit: Visit): void {
    const { value, path, part } = visit;
    switch (value.kind) {
      case "stored":
        if (value.column !== "" || this.wholeTables) this.arrivals.push(visit as Visit<Stored>);
        else this.unknown ??= `It takes every column of ${value.table}, whose schema is not known.`;
        break;
      case "computed": {
        const { inputs, via, masks, json } = value;
        this.hasJson ||= json !== undefined;
        this.follow(inputs, extend(path, via, masks), this.rootPart && json && within(json, part));
        break;
      }
      case "passed": {
        const onward = extend(path, value.via, false);
        const inputs = inputsOf(value);
        const isDirect = path % CANDIDATE < INDIRECT;
        this.follow(value.split ? inputs.slice(...(isDirect ? [0, 1] : [1])) : inputs, onward, part);
        if (value.chooser) this.follow([value.chooser], onward);
        break;
      }
      case "struct":
        this.follow(value.row.entries.map(fieldValue), path);
        break;
      case "unknown":
        if (path < CANDIDATE) this.unknown ??= value.reason;
        this.follow(value.candidates, (path % CANDIDATE) + CANDIDATE, part);
        break;
      case "empty":
        break;
    }
  }

  private follow(inputs: readonly Value[], path: number, part = ""): void {
    this.work += inputs.length;
    for (const value of inputs) this.pending = { value, path, part, next: this.pending };
  }

  private pay(): void {
    this.budget.spend(this.work);
    this.work = 0;
  }
}

function fieldValue(entry: Entry): Value {
  return entry.kind === "column" ? entry.value : projectField(entry.of, UNKNOWN_FIELDS);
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

function compareArrivals(a: Visit<Stored>, b: Visit<Stored>): number {
  return compareColumnRefs(a.value, b.value);
}

/** The arrivals are sorted. */
function listed(arrivals: readonly Visit<Stored>[], { unknown, hasJson }: Search): Sources {
  const sources: Source[] = [];
  const candidates: Source[] = [];
  let paths = 0;
  let first = 0;
  for (let at = 0; at < arrivals.length; at++) {
    const { value, path } = arrivals[at] as Visit<Stored>;
    paths |= 1 << path;
    const next = arrivals[at + 1]?.value;
    if (next?.table === value.table && next.column === value.column) continue;
    addSources(sources, value, paths, hasJson ? arrivals.slice(first, at + 1) : undefined);
    if (paths >> CANDIDATE) addSources(candidates, value, paths >> CANDIDATE);
    paths = 0;
    first = at + 1;
  }
  // A list that has grown keeps room for 16 more, and a project holds one for each column.
  return { sources: sources.slice(), candidates, unknown };
}

/** One direct source, by the strongest path, and an indirect one for each subtype. With `read`, they get keys. */
function addSources(list: Source[], { table, column }: Stored, paths: number, read?: readonly Visit[]): void {
  const clear = paths & 0b111;
  const direct = clear | ((paths >> MASKED) & 0b111);
  const subtype = direct > 0 && PATH_KINDS[31 - Math.clz32(direct)];
  if (subtype) {
    const source: Source = { table, column, type: "DIRECT", subtype };
    list.push(keyed(clear ? source : { ...source, masking: true }, (1 << INDIRECT) - 1, read));
  }
  for (let manner = INDIRECT; manner < CANDIDATE; manner++) {
    const subtype = PATH_KINDS[manner];
    if (subtype && paths & (1 << manner))
      list.push(keyed({ table, column, type: "INDIRECT", subtype }, 1 << manner, read));
  }
}

function keyed(source: Source, paths: number, read: readonly Visit[] | undefined): Source {
  if (!read) return source;
  const parts: string[] = [];
  for (const { path, part } of read) if (paths & (1 << path)) parts.push(part);
  return withKeys(source, parts);
}
