// The calls and literal values in a file's JavaScript. It goes by tokens and brackets, so half-typed text still reads.
import { memoize } from "../../text/memoize";
import type { Span } from "../../text/span";
import { sqlxOf } from "../blocks";
import { spanOf, type Entry, type ObjectValue, type StringValue, type Value } from "../values";
import type { TextFile } from "./code";
import { codeOf } from "./code";
import { scriptTokens, type ScriptToken } from "./tokens";

/** From the name, or from `ctx` in `ctx.ref(...)`, to the closing bracket. */
export interface Call extends Span {
  readonly name: StringValue;
  readonly args: readonly Value[];
  /** The call on its result, as in `publish("a").query(...)`. */
  next?: Call;
}

export interface Script {
  /** In the order of the text. */
  readonly calls: readonly Call[];
  /** Every string that is a value. */
  readonly strings: readonly StringValue[];
}

export const scriptOf = memoize((file: TextFile): Script => {
  const reader = new Reader();
  for (const region of codeOf(file)) if (region.kind !== "config") reader.read(file.text, region);
  return { calls: reader.calls.sort((a, b) => a.start - b.start), strings: reader.strings };
});

/** The config block of a SQLX file, from brace to brace. */
export const configBlockOf = memoize((file: TextFile): ObjectValue | undefined => {
  const block = sqlxOf(file).blocks.findLast(({ kind }) => kind === "config");
  return block && objectsIn(file.text, { start: block.body.start - 1, end: block.span.end })[0];
});

/** The object literals in a stretch of JavaScript, the outermost first. */
export function objectsIn(text: string, region: Span): ObjectValue[] {
  const reader = new Reader();
  reader.read(text, region);
  return reader.objects.sort((a, b) => a.depth - b.depth).map(({ object }) => object);
}

/** A token, or a pair of brackets with all that is between them. */
interface Item extends ScriptToken {
  readonly literal?: Value;
  readonly call?: Call;
}

interface Group {
  readonly opener: Span & { readonly kind: string };
  /** Divided at commas. */
  readonly parts: Item[][];
}

const CLOSERS: Readonly<Record<string, string>> = { "(": ")", "[": "]", "{": "}", "${": "}", "`": "`" };

class Reader {
  readonly calls: Call[] = [];
  readonly strings: StringValue[] = [];
  readonly objects: { object: ObjectValue; depth: number }[] = [];
  private groups: Group[] = [];

  read(text: string, region: Span): void {
    this.groups = [{ opener: { start: region.start, end: region.end, kind: "" }, parts: [[]] }];
    for (const token of scriptTokens(text, region)) this.take(token);
    while (this.groups.length > 1) this.close(region.end);
  }

  private take(token: ScriptToken): void {
    const closes = (depth: number): boolean => CLOSERS[this.groups.at(-depth)?.opener.kind ?? ""] === token.kind;
    // One bracket that was left open should not swallow the rest.
    if (token.kind !== "`" && !closes(1) && closes(2)) this.close(token.start);
    if (closes(1)) this.close(token.end);
    else if (token.kind in CLOSERS) this.groups.push({ opener: token, parts: [[]] });
    else if (token.kind === ",") this.groups.at(-1)?.parts.push([]);
    else {
      if (token.kind === ":" && this.lacksComma()) this.groups.at(-1)?.parts.push(this.part.splice(-1));
      this.add({ ...token, literal: literalOf(token) });
    }
  }

  /** Whether a key stands right after the value of the one before, as `name` does in `{ type: "view" name:`. */
  private lacksComma(): boolean {
    const { part } = this;
    const isEntry = this.groups.at(-1)?.opener.kind === "{" && part[1]?.kind === ":";
    return isEntry && part.length > 2 && !part.some(({ kind }) => kind === "?");
  }

  private get part(): Item[] {
    return this.groups.at(-1)?.parts.at(-1) ?? [];
  }

  private add(item: Item): void {
    if (item.literal?.kind === "string") this.strings.push(item.literal);
    if (item.literal?.kind === "object") this.objects.push({ object: item.literal, depth: this.groups.length });
    this.part.push(item);
  }

  private close(end: number): void {
    const { opener, parts } = this.groups.pop() as Group;
    const span = { start: opener.start, end };
    const filled = parts.filter((part) => part.length > 0);
    const call = opener.kind === "(" ? this.call(filled, end) : undefined;
    this.add({ kind: "group", value: "", ...span, call, literal: groupValue(opener.kind, span, filled) });
  }

  private call(args: Item[][], end: number): Call | undefined {
    const [name, dot, receiver] = this.part.slice(-3).reverse();
    if (name?.kind !== "name") return undefined;
    const owner = dot?.kind === "." ? receiver : undefined;
    const start = owner?.kind === "name" ? owner.start : name.start;
    const call: Call = { start, end, name: nameOf(name), args: args.map(valueOf) };
    if (owner?.call) owner.call.next = call;
    this.calls.push(call);
    return call;
  }
}

function literalOf({ kind, value, start, end, unclosed }: ScriptToken): Value | undefined {
  if (kind === "string")
    return { kind, value, start, end, content: { start: start + 1, end: unclosed ? end : end - 1 } };
  const isBoolean = kind === "name" && (value === "true" || value === "false");
  return isBoolean ? { kind: "boolean", value: value === "true", start, end } : undefined;
}

function groupValue(opener: string, span: Span, parts: Item[][]): Value | undefined {
  if (opener === "[") return { kind: "array", ...span, items: parts.map(valueOf) };
  if (opener === "{") {
    const entries = parts.flatMap((part) => entryOf(part) ?? []);
    return { kind: "object", ...span, entries, open: entries.length < parts.length };
  }
  const [text, more] = parts[0] ?? [];
  return opener === "`" && text && !more
    ? { kind: "string", ...span, value: text.value, content: spanOf(text) }
    : undefined;
}

function entryOf([first, colon, ...rest]: Item[]): Entry | undefined {
  const key = first?.kind === "name" ? nameOf(first) : first?.literal;
  if (key?.kind !== "string" || (colon && colon.kind !== ":")) return undefined;
  // The value of a shorthand is its key.
  const absent = colon ? { start: colon.end, end: colon.end } : spanOf(key);
  const value: Value = rest.length > 0 ? valueOf(rest) : { kind: "computed", ...absent };
  return { start: key.start, end: value.end, key, value };
}

function valueOf(items: Item[]): Value {
  const literal = items.length === 1 ? items[0]?.literal : undefined;
  return literal ?? { kind: "computed", start: items[0]?.start ?? 0, end: items.at(-1)?.end ?? 0 };
}

function nameOf({ value, start, end }: ScriptToken): StringValue {
  return { kind: "string", value, start, end, content: { start, end } };
}
