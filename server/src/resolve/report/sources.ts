// The table columns behind a value, and how each gets there.
import { compareColumnRefs } from "../../graph/column-path";
import type { Source } from "../../graph/model";
import { sortList } from "../../text/order";
import type { Budget } from "../limits";
import type { Stored, Value } from "../model/value";
import { withKeys } from "./json-keys";
import { CANDIDATE, INDIRECT, MASKED, PATH_KINDS } from "./path-kinds";
import type { Findings, Visit } from "./search";
import { Searcher } from "./searcher";

export interface Sources {
  readonly sources: Source[];
  readonly candidates: Source[];
  readonly unknown: string | undefined;
}

export class SourceFinder {
  private readonly plain: Searcher;
  private readonly keyed: Searcher;

  /** With `wholeTables`, the star of a table is a source with an empty column. Otherwise it makes the value unknown. */
  constructor(budget: Budget, wholeTables: boolean) {
    this.plain = new Searcher(budget, wholeTables, false);
    this.keyed = new Searcher(budget, wholeTables, true);
  }

  sourcesOf(root: Value): Sources {
    if (root.kind === "stored" && root.column !== "") return unchanged(root);
    const found = this.plain.from(root);
    // Keys multiply the states of the search, so they are followed only where there are some.
    const { arrivals } = found.hasJson ? this.keyed.from(root) : found;
    return listed(sortList(arrivals, byColumn), found);
  }
}

/** The commonest case needs no search. */
function unchanged({ table, column }: Stored): Sources {
  return { sources: [{ table, column, type: "DIRECT", subtype: "IDENTITY" }], candidates: [], unknown: undefined };
}

function byColumn(a: Visit<Stored>, b: Visit<Stored>): number {
  return compareColumnRefs(a.value, b.value);
}

/** The arrivals are sorted. */
function listed(arrivals: readonly Visit<Stored>[], { unknown, hasJson }: Findings): Sources {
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
