// Many outputs may lie behind one long way, as the tables of a script do behind a chain of temporary ones. So a long
// search leaves shortcuts for the later ones.
import { compareColumnRefs } from "../../graph/column-path";
import { getOrCreate } from "../../text/maps";
import { compareText, sortedDistinct } from "../../text/order";
import type { Budget } from "../limits";
import type { Stored, Value } from "../model/value";
import { SAME_DOCUMENT } from "./json-keys";
import { Search, type Findings, type SearchOptions, type Visit } from "./search";

/** In links. Everyday searches are shorter. */
const LONG_SEARCH = 200;
const LEAST_SAVING = 16;

export class Searcher implements SearchOptions {
  /** As many as the links of the longest walk so far. */
  maxTaken = 0;
  /** By value and `wayOf`. An entry without findings was tried, and saves too little. */
  private shortcuts: Map<Value, Map<string, Findings | undefined>> | undefined;

  constructor(
    readonly budget: Budget,
    readonly wholeTables: boolean,
    readonly followsKeys: boolean,
  ) {}

  from(value: Value): Findings {
    const start: Visit = { value, path: 0, part: this.followsKeys ? SAME_DOCUMENT : "", next: undefined };
    const search = new Search(this).from(start);
    this.maxTaken = Math.max(this.maxTaken, search.work - search.taken);
    if (search.work > LONG_SEARCH) this.addShortcuts([...search.finished, start], search.work);
    return search;
  }

  shortcutAt(visit: Visit): Findings | undefined {
    return this.shortcuts?.get(visit.value)?.get(wayOf(visit));
  }

  /**
   * From the tables upwards, so that each shortcut serves the next. They may cost no more than the search that was
   * made, since no other may come to use them.
   */
  private addShortcuts(visits: readonly Visit[], allowance: number): void {
    this.shortcuts ??= new Map();
    for (const visit of visits) {
      if (allowance <= 0) return;
      const byWay = getOrCreate(this.shortcuts, visit.value, () => new Map<string, Findings | undefined>());
      getOrCreate(byWay, wayOf(visit), () => {
        const search = new Search(this).from(visit);
        allowance -= search.work;
        return shortcutFor(search);
      });
    }
  }
}

function wayOf({ path, part }: Visit): string {
  return `${path} ${part}`;
}

/** Where each step adds a source, shortcuts would be as long as the way, and all of them together its square. */
function shortcutFor({ arrivals, unknown, hasJson, work }: Search): Findings | undefined {
  if (work < LEAST_SAVING) return undefined;
  const distinct = sortedDistinct(arrivals, compareArrivals);
  return work >= 2 * distinct.length + LEAST_SAVING ? { arrivals: distinct, unknown, hasJson } : undefined;
}

function compareArrivals(a: Visit<Stored>, b: Visit<Stored>): number {
  return compareColumnRefs(a.value, b.value) || a.path - b.path || compareText(a.part, b.part);
}
