// One walk from a value back to the table columns behind it.
import { getOrCreate } from "../../text/maps";
import type { Budget } from "../limits";
import { inputsOf, projectField, UNKNOWN_FIELDS } from "../model/fields";
import type { Entry } from "../model/row";
import type { Stored, Value } from "../model/value";
import { within } from "./json-keys";
import { CANDIDATE, extend, INDIRECT } from "./path-kinds";

/** A value, as one path reaches it. */
export interface Visit<Reached extends Value = Value> {
  readonly value: Reached;
  readonly path: number;
  /** The part of the value that is wanted, as a dotted JSON path. Empty is all of it. */
  readonly part: string;
  /** The visit below it on the stack. */
  readonly next: Visit | undefined;
}

export interface Findings {
  /** At table columns. */
  readonly arrivals: Visit<Stored>[];
  readonly unknown: string | undefined;
  readonly hasJson: boolean;
}

export interface SearchOptions {
  readonly budget: Budget;
  /** The star of a table is an arrival with an empty column. Otherwise it makes the value unknown. */
  readonly wholeTables: boolean;
  /** Otherwise JSON paths are passed over. */
  readonly followsKeys: boolean;
  /** All that lies behind a visit, if that is known already. */
  readonly shortcutAt: (visit: Visit) => Findings | undefined;
  /** Shortcuts repeat what lies behind several of them, where a walk passes it once. Past this many arrivals it walks. */
  readonly maxTaken: number;
}

/** For each value, the set of the paths that have reached it, as bits. */
type PathsByValue = Map<Value, number>;

export class Search implements Findings {
  readonly arrivals: Visit<Stored>[] = [];
  unknown: string | undefined;
  hasJson = false;
  /** The visits between the start and the table columns, each after those that it leads to. */
  readonly finished: Visit[] = [];
  /** The links followed, and the arrivals taken from shortcuts. */
  work = 0;
  /** Those arrivals alone. */
  taken = 0;
  private paid = 0;
  private pending: Visit | undefined;
  private pathsByPart: Map<string, PathsByValue> | undefined;

  constructor(private readonly options: SearchOptions) {}

  /** Most starts read only columns, and then nothing needs to be remembered. A cycle meets its start at most twice. */
  from(start: Visit): this {
    const unfinished: Visit[] = [];
    this.enter(start);
    for (let visit = this.pending; visit; visit = this.pending) {
      this.pending = visit.next;
      if (visit.value.kind === "stored") this.enter(visit);
      else if (this.isFirst(visit)) {
        unfinished.push(visit);
        this.enter(visit);
      }
      while (unfinished.length > 0 && unfinished.at(-1)?.next === this.pending)
        this.finished.push(unfinished.pop() as Visit);
      if (this.work - this.paid > 1000) this.pay();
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
    const shortcut = this.options.shortcutAt(visit);
    if (shortcut && this.taken < this.options.maxTaken) return this.take(shortcut);
    const { value, path, part } = visit;
    switch (value.kind) {
      case "stored":
        if (value.column !== "" || this.options.wholeTables) this.arrivals.push(visit as Visit<Stored>);
        else this.unknown ??= `It takes every column of ${value.table}, whose schema is not known.`;
        break;
      case "computed": {
        const { inputs, via, masks, json } = value;
        this.hasJson ||= json !== undefined;
        this.follow(inputs, extend(path, via, masks), json && this.options.followsKeys ? within(json, part) : "");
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

  private take({ arrivals, unknown, hasJson }: Findings): void {
    this.work += arrivals.length;
    this.taken += arrivals.length;
    for (const arrival of arrivals) this.arrivals.push(arrival);
    this.unknown ??= unknown;
    this.hasJson ||= hasJson;
  }

  private pay(): void {
    this.options.budget.spend(this.work - this.paid);
    this.paid = this.work;
  }
}

function fieldValue(entry: Entry): Value {
  return entry.kind === "column" ? entry.value : projectField(entry.of, UNKNOWN_FIELDS);
}
