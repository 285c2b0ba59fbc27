// Notes the strings that instrumented code makes, and finds from them how some SQL was put together. A string has no
// identity, so it is found by its text and by when it was made. Where that leaves two sites, it has none.
import { lastIndexAtOrBefore } from "../../../text/order";
import { INSERTION, WHOLE_SITE, type StringOrigin } from "./api";

/** A string from `join` has parts but no site. */
const JOINED = -1;
/** Longer strings are indexed by their length, since hashing each step of a growing one would be quadratic. */
const MAX_HASHED_LENGTH = 200;
/** A shorter string may equal another by chance. */
const MIN_TELLING_LENGTH = 24;
const MAX_RECORDS = 500_000;
const INSERTED = new RegExp(`${escaped(INSERTION.opener)}[^]*?${escaped(INSERTION.closer)}(\\+?=?)\\*/`, "g");

/** A stretch of the clock that each record advances. */
interface Period {
  readonly from: number;
  readonly to: number;
}

/** One text of one site. `from` and `to` are of the first time that it was made. */
interface Made extends Period {
  readonly site: number;
  readonly text: string;
  readonly parts: readonly string[];
  /** Whether a part is written at the site, as opposed to being put in. */
  readonly isWritten: (part: number) => boolean;
  readonly times: number[];
  /** The file that was loading. */
  readonly loader: string | undefined;
}

type Index = Map<string | number, Made[]>;

/** A string to account for: where it stands in the SQL, and the stretch of it that is wanted. */
interface Wanted {
  readonly text: string;
  readonly during: Period;
  readonly offset: number;
  readonly start: number;
  readonly end: number;
}

export class StringRecorder {
  now = 0;
  private loader: string | undefined;
  /** Made while files loaded, and made by the action that is being compiled. */
  private readonly loaded: Index = new Map();
  private readonly current: Index = new Map();
  private recent: Made[] = [];

  /** `join` is noted too, and a function's text is as it was written: projects put that in JavaScript UDFs. */
  constructor() {
    // eslint-disable-next-line @typescript-eslint/unbound-method -- Both are called with a `this` below.
    const [{ join }, { toString }] = [Array.prototype, Function.prototype];
    const noteJoin = (items: readonly unknown[], separator: string, text: string): void => {
      if (!Array.isArray(items) || items.length < 2 || !items.every((item) => typeof item === "string")) return;
      const parts = [items[0] as string];
      for (const item of items.slice(1)) parts.push(separator, item);
      this.note(JOINED, text, parts, (part) => part % 2 === 1, 0);
    };
    Array.prototype.join = function (separator = ","): string {
      const text = join.call(this, separator);
      if (typeof separator === "string") noteJoin(this, separator, text);
      return text;
    };
    Function.prototype.toString = function (): string {
      return toString.call(this).replace(INSERTED, "$1");
    };
  }

  literal(site: number, text: string): string {
    return this.note(site, text, [text], always, this.now);
  }

  /** @public Instrumented code calls it. */
  template(site: number, rawTag?: unknown): (strings: TemplateStringsArray, ...values: unknown[]) => string {
    const from = this.now;
    return (strings, ...values) => {
      const written = rawTag ? strings.raw : strings;
      const parts = [written[0] as string];
      values.forEach((value, index) => parts.push(`${value as string}`, written[index + 1] as string));
      const text = parts.reduce((joined, part) => joined + part);
      return this.note(site, text, parts, isEven, from);
    };
  }

  /** @public Instrumented code calls it. */
  sum(site: number, left: string, right: string): unknown {
    const sum: unknown = left + right;
    const isPlain = [left, right].every((operand) => typeof operand !== "object");
    // Each operand was made at most a step before, if it is written here.
    if (typeof sum === "string" && isPlain) this.note(site, sum, [String(left), String(right)], never, this.now - 2);
    return sum;
  }

  /** @public Instrumented code calls it. */
  keys<T>(firstSite: number, names: readonly string[], object: T): T {
    names.forEach((name, index) => this.literal(firstSite + index, name));
    return object;
  }

  whileLoading(path: string, load: () => void): void {
    const outer = this.loader;
    this.loader = path;
    try {
      load();
    } finally {
      this.loader = outer;
    }
  }

  /** Forgets what a file made as it loaded. */
  forget(path: string): void {
    for (const [key, alike] of this.loaded) {
      const others = alike.filter(({ loader }) => loader !== path);
      if (others.length === 0) this.loaded.delete(key);
      else if (others.length < alike.length) this.loaded.set(key, others);
    }
  }

  /** Forgets what the last action made. */
  startAction(): void {
    this.current.clear();
    this.recent = [];
    this.loader = undefined;
  }

  /** For a string that was made since `from`, or earlier, and stands at `offset` in the SQL. In preorder. */
  originsOf(text: string, from: number, offset: number): StringOrigin[] {
    const origins: StringOrigin[] = [];
    // A stack of our own, since `+=` in a loop nests thousands deep.
    const pending: (Wanted | StringOrigin)[] = [
      { text, during: { from, to: this.now + 1 }, offset, start: offset, end: offset + text.length },
    ];
    for (let next = pending.pop(); next; next = pending.pop()) {
      if (!("text" in next)) origins.push(next);
      else for (const step of this.stepsFor(next).reverse()) pending.push(step);
    }
    return origins;
  }

  private stepsFor(wanted: Wanted): (Wanted | StringOrigin)[] {
    const { text, during, offset, start, end } = wanted;
    const made = this.find(text, during);
    if (made) return partsOf(made, wanted);
    // What is left of the last string after `trim`, `slice` or `replace`.
    const last = this.recent[lastIndexAtOrBefore(this.recent, during.to - 1, ({ to }) => to)];
    if (!last || last.to <= during.from) return [];
    return sharedStretches(last.text, text).flatMap((shared) =>
      partsOf(last, {
        ...wanted,
        offset: offset + shared.shift,
        start: Math.max(start, offset + shared.start),
        end: Math.min(end, offset + shared.end),
      }),
    );
  }

  private find(text: string, { from, to }: Period): Made | undefined {
    const key = keyOf(text);
    if (!this.current.has(key) && !this.loaded.has(key)) return undefined;
    const timeOf = ({ times }: Made): number => times[lastIndexAtOrBefore(times, to - 1, Number)] ?? -1;
    const earlier = (index: Index): Made[] =>
      (index.get(key) ?? []).filter((made) => made.text === text && timeOf(made) >= 0);
    const [current, loaded] = [earlier(this.current), earlier(this.loaded)];
    const all = [...current, ...loaded];
    const scopes = [
      all.filter((made) => timeOf(made) > from),
      text.length < MIN_TELLING_LENGTH ? all : current,
      loaded,
    ];
    const [latest, ...others] = scopes.find(({ length }) => length > 0)?.sort((a, b) => timeOf(b) - timeOf(a)) ?? [];
    const handsOn = latest?.parts.some((part, index) => part === text && !latest.isWritten(index));
    return handsOn || others.every(({ site }) => site === latest?.site) ? latest : undefined;
  }

  private note(
    site: number,
    text: string,
    parts: readonly string[],
    isWritten: Made["isWritten"],
    from: number,
  ): string {
    const { loader } = this;
    const index = loader === undefined ? this.current : this.loaded;
    if (text === "" || index.size > MAX_RECORDS) return text;
    const to = ++this.now;
    const alike = index.get(keyOf(text)) ?? [];
    let made = alike.find((each) => each.site === site && each.loader === loader && each.text === text);
    if (!made)
      index.set(keyOf(text), [...alike, (made = { site, text, parts, isWritten, from, to, times: [], loader })]);
    if (made.times.length < MAX_RECORDS) made.times.push(to);
    if (index === this.current && text.length >= MIN_TELLING_LENGTH) this.recent.push({ ...made, to });
    return text;
  }
}

const always = (): boolean => true;
const never = (): boolean => false;
const isEven = (part: number): boolean => part % 2 === 0;

function keyOf(text: string): string | number {
  return text.length > MAX_HASHED_LENGTH ? text.length : text;
}

function partsOf(made: Made, { during, offset, start, end }: Wanted): (Wanted | StringOrigin)[] {
  const { site, parts } = made;
  if (start >= end) return [];
  const steps: (Wanted | StringOrigin)[] = site === JOINED ? [] : [[site, WHOLE_SITE, offset, start, end]];
  // The items of a list were made at any time since the code round it began.
  const period = { from: site === JOINED ? during.from : made.from, to: made.to };
  let at = offset;
  parts.forEach((text, part) => {
    const [from, to] = [Math.max(at, start), Math.min(at + text.length, end)];
    if (from < to && site !== JOINED) steps.push([site, part, at, from, to]);
    if (from < to && !made.isWritten(part)) steps.push({ text, during: period, offset: at, start: from, end: to });
    at += text.length;
  });
  return steps;
}

/** The stretches of `result` that `original` has too, each with where `original` would then begin. */
function sharedStretches(original: string, result: string): { start: number; end: number; shift: number }[] {
  const [inOriginal, inResult] = [original.indexOf(result), result.indexOf(original)];
  if (inOriginal >= 0 && result.length >= MIN_TELLING_LENGTH)
    return [{ start: 0, end: result.length, shift: -inOriginal }];
  if (inResult >= 0) return [{ start: inResult, end: inResult + original.length, shift: inResult }];
  const most = Math.min(original.length, result.length);
  let [head, tail] = [0, 0];
  while (head < most && original[head] === result[head]) head++;
  while (head + tail < most && original.at(-1 - tail) === result.at(-1 - tail)) tail++;
  return [
    { start: 0, end: head, shift: 0 },
    { start: result.length - tail, end: result.length, shift: result.length - original.length },
  ].filter(({ start, end }) => end - start >= MIN_TELLING_LENGTH);
}

function escaped(comment: string): string {
  return comment.replaceAll("*", "\\*");
}
