// Finds the place in a file that a message of core's is about, for core gives only the file.
import { scanSqlx, type SqlxFile } from "../../sqlx/blocks";
import type { TextFile } from "../../sqlx/javascript/code";
import { parseScript, tokensOf } from "../../sqlx/javascript/code";
import { objectsIn } from "../../sqlx/javascript/script";
import { spanOf } from "../../sqlx/values";
import { encloses, START_OF_FILE, type Span } from "../../text/span";
import { refusedKey, undeclaredName } from "./guest/api";

/** The config keys that core's other messages are about. */
const KEY_OF_MESSAGE: readonly (readonly [RegExp, string])[] = [
  [/^Unrecognized (action|table) type|^Wrong type of table/, "type"],
  [/^Action target names|is also defined/, "name"],
  [/^Action target datasets/, "schema dataset"],
  [/^Action target projects/, "database project"],
  [/'protected: true'/, "protected"],
  [/only describe columns|undefined \(reading 'columns'\)/, "columns"],
  [/'assertions\.uniqueKeys'/, "uniqueKeys"],
  [/^IncrementalStrategy/, "incrementalStrategy"],
  [/^Dataset .* could not be found|^Running tests on incremental/, "dataset"],
];
const BLOCK_OF_MESSAGE = /(?:only include |^')(incremental_where|pre_operations|post_operations|input)\b/;
const WORD = /[\p{ID_Continue}$]+|\S|/uy;

export function wordAt(text: string, offset: number): Span {
  WORD.lastIndex = Math.min(offset, text.length);
  return { start: WORD.lastIndex, end: WORD.test(text) ? WORD.lastIndex : text.length };
}

/** For an undeclared name, the engine gives the `=` of an assignment to it, and some earlier place for a call. */
export function namePlace(file: string, text: string, offset: number, message: string): Span {
  const name = undeclaredName(message);
  if (name === undefined) return wordAt(text, offset);
  if (text[offset] === "=") return wordAt(text, Math.max(0, text.lastIndexOf(name, offset)));
  return mentionsOf(name, { path: file, text }).find(({ start }) => start >= offset) ?? wordAt(text, offset);
}

/** Where the name stands by itself, and not as a property. */
function mentionsOf(name: string, file: TextFile): Span[] {
  const tokens = tokensOf(file);
  return tokens
    .filter(({ kind, value }, at) => kind === "name" && value === name && tokens[at - 1]?.kind !== ".")
    .map(spanOf);
}

/** The end of the line before a syntax error, if a comma there mends the line. `fault` is `offset` in the `code` that runs. */
export function lackingComma(file: TextFile, offset: number, code: string, fault: number): Span | undefined {
  const tokens = tokensOf(file);
  const at = tokens.findLastIndex(({ end }) => end <= offset);
  const last = tokens[at];
  // The parser lets `key = value` pass in an object until it knows that this is no pattern.
  if (!last || tokens[at + 2]?.kind === "=" || !file.text.slice(last.end, offset).includes("\n")) return undefined;
  const retried = parseScript(`${code.slice(0, fault)},${code.slice(fault)}`);
  const isMended = typeof retried !== "number" || code.slice(fault, retried - 1).includes("\n");
  return isMended ? { start: last.end, end: last.end } : undefined;
}

/** The key that a message is about, in a stretch of JavaScript. */
export function keyPlace(text: string, region: Span, message: string): Span | undefined {
  const names = keysOf(message);
  const entries = names.length > 0 ? objectsIn(text, region).flatMap((object) => object.entries) : [];
  const found = entries.find(({ key }) => names.includes(key.value));
  return found && spanOf(found.key);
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
  const key = block?.kind === "config" ? keyPlace(text, block.span, message) : undefined;
  // For a call in the first placeholder, the engine gives a place in the code that Dataform wrote round it.
  const undeclared = mentionsOf(undeclaredName(message) ?? "", { path: ".sqlx", text }).find((name) =>
    sqlx.placeholders.some((placeholder) => encloses(placeholder, name)),
  );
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
