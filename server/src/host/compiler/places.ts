// Finds the place in a file that a message of core's is about, for core gives only the file.
import { scanSqlx, type SqlxFile } from "../../sqlx/blocks";
import { START_OF_FILE, type Span } from "../../text/span";
import { refusedKey } from "./guest/api";
import { propertiesIn } from "./javascript";

/** The config keys that core's other messages are about. */
const KEY_OF_MESSAGE: readonly (readonly [RegExp, string])[] = [
  [/^Unrecognized (action|table) type|^Wrong type of table/, "type"],
  [/^Action target names|is also defined/, "name"],
  [/^Action target datasets/, "schema dataset"],
  [/^Action target projects/, "database project"],
  [/'protected: true'/, "protected"],
  [/only describe columns/, "columns"],
  [/'assertions\.uniqueKeys'/, "uniqueKeys"],
  [/^IncrementalStrategy/, "incrementalStrategy"],
  [/^Dataset .* could not be found|^Running tests on incremental/, "dataset"],
];
const BLOCK_OF_MESSAGE = /(?:only include |^')(incremental_where|pre_operations|post_operations|input)\b/;
const UNDECLARED = /^(\S+) is not defined$/;
const WORD = /[\p{ID_Continue}$]+|\S|/uy;

export function wordAt(text: string, offset: number): Span {
  WORD.lastIndex = Math.min(offset, text.length);
  return { start: WORD.lastIndex, end: WORD.test(text) ? WORD.lastIndex : text.length };
}

/** For an undeclared name, the engine gives the `=` of an assignment to it, and some earlier place for a call. */
export function namePlace(file: string, text: string, offset: number, message: string): Span {
  const name = UNDECLARED.exec(message)?.[1];
  if (name === undefined) return wordAt(text, offset);
  if (text[offset] === "=") return wordAt(text, Math.max(0, text.lastIndexOf(name, offset)));
  const code = file.endsWith(".sqlx") ? codeOf(scanSqlx(text)) : [{ start: 0, end: text.length }];
  return mentionsOf(name, text, code).find(({ start }) => start >= offset) ?? wordAt(text, offset);
}

function codeOf({ blocks, placeholders }: SqlxFile): Span[] {
  const scripts = blocks.flatMap(({ kind, body }) => (kind === "js" || kind === "config" ? body : []));
  return [...scripts, ...placeholders].sort((a, b) => a.start - b.start);
}

/** Where the name stands by itself, and not as a property. */
function mentionsOf(name: string, text: string, code: readonly Span[]): Span[] {
  return code.flatMap(({ start, end }) =>
    [...text.slice(start, end).matchAll(/\.?[\p{ID_Continue}$]+/gu)]
      .filter(([word]) => word === name)
      .map(({ index }) => wordAt(text, start + index)),
  );
}

/** The key that a message is about, in a stretch of JavaScript. */
export function keyPlace(text: string, region: Span, message: string): Span | undefined {
  const names = keysOf(message);
  const found = names.length > 0 ? propertiesIn(text, region).filter(({ name }) => names.includes(name)) : [];
  return found.sort((a, b) => a.depth - b.depth)[0]?.key;
}

export function yamlKeyPlace(text: string, region: Span, message: string): Span | undefined {
  for (const { 1: name = "", index } of text.slice(region.start, region.end).matchAll(/([\w-]+)["']?\s*:/g)) {
    if (keysOf(message).includes(name)) return { start: region.start + index, end: region.start + index + name.length };
  }
  return undefined;
}

export function sqlxPlace(text: string, message: string): Span {
  const sqlx = scanSqlx(text);
  const kind = BLOCK_OF_MESSAGE.exec(message)?.[1] ?? (message.startsWith("JavaScript ") ? "js" : "config");
  const block = sqlx.blocks.findLast((candidate) => candidate.kind === kind);
  const key = block?.kind === "config" ? keyPlace(text, block.body, message) : undefined;
  // For a call in the first placeholder, the engine gives a place in the code that Dataform wrote round it.
  const [undeclared] = mentionsOf(UNDECLARED.exec(message)?.[1] ?? "", text, sqlx.placeholders);
  const inSql = undeclared ?? bodyPlace(text, sqlx, message);
  return key ?? inSql ?? (block ? wordAt(text, block.span.start) : START_OF_FILE);
}

/** A value that is no error has no stack, but a file with one `throw` leaves no doubt. */
export function throwPlace(text: string, message: string): Span | undefined {
  const [only, other] = message.startsWith("JavaScript threw") ? text.matchAll(/\bthrow\b/g) : [];
  return only && !other ? wordAt(text, only.index) : undefined;
}

function bodyPlace(text: string, { statements }: SqlxFile, message: string): Span | undefined {
  const [first] = statements;
  if (message.includes("more than one SQL statement")) {
    const start = text.indexOf("---", first?.parts.at(-1)?.end);
    return start < 0 ? undefined : { start, end: start + 3 };
  }
  if (!message.startsWith("Semi-colons")) return undefined;
  const last = first?.parts.findLast(({ start, end }) => /\S/.test(text.slice(start, end)));
  return last && wordAt(text, last.start + text.slice(last.start, last.end).trimEnd().length - 1);
}

function keysOf(message: string): string[] {
  const refused = refusedKey(message);
  return refused === undefined
    ? (KEY_OF_MESSAGE.find(([pattern]) => pattern.test(message))?.[1].split(" ") ?? [])
    : [refused];
}
