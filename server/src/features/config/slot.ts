// Where a cursor stands in a config, and the keys that fit there. It goes by tokens, as a half-typed key is no entry.
import { isCoreOlderThan } from "../../semantics/core-version";
import type { Cursor } from "../../semantics/cursor";
import { isInComment } from "../../sqlx/javascript/code";
import { configBlockOf, scriptOf } from "../../sqlx/javascript/script";
import { scriptTokens, type ScriptToken } from "../../sqlx/javascript/tokens";
import { touches, type Span } from "../../text/span";
import { COLUMN_KEYS, CONFIG_KEYS, CONFIG_TYPES, type ConfigKey, type ConfigKeys, type ConfigType } from "./keys";

export interface ConfigSlot {
  /** The keys that lead to the innermost object. */
  readonly path: readonly string[];
  /** Those that this object can have, for the action's type and the project's core. */
  readonly keys: ConfigKeys;
  /** Those that it has elsewhere. */
  readonly taken: readonly string[];
  /** The key whose value, or an item of whose list, the cursor is in. Absent where a key is to be written. */
  readonly valueOf?: string | undefined;
  readonly isInList: boolean;
  /** The name or string at the cursor. */
  readonly token: ScriptToken | undefined;
  readonly hasColon: boolean;
}

/** An open bracket. */
interface Frame {
  readonly opener: string;
  readonly parent?: Frame | undefined;
  readonly path: readonly string[];
  readonly written: string[];
  key?: string | undefined;
}

export function configSlotAt(cursor: Cursor): ConfigSlot | undefined {
  const { file, offset } = cursor;
  const config = configAt(cursor);
  if (!config || isInComment(file, offset)) return undefined;
  const tokens = [...scriptTokens(file.text, config.span)];
  const token = tokens.find((each) => (each.kind === "name" ? touches(each, offset) : isInString(each, offset)));
  const last = tokens.findLastIndex(({ end }) => end <= (token?.start ?? offset));
  const { frame, key } = frameAfter(tokens, last, token);
  const previous = tokens[last]?.kind ?? "";
  const isInList = frame?.opener === "[";
  const object = isInList ? frame.parent : frame;
  if (object?.opener !== "{" || !(isInList ? ["[", ","] : ["{", ",", ":"]).includes(previous)) return undefined;
  return {
    path: object.path,
    keys: fitting(cursor, keysAt(object.path), writtenTypeIn(tokens) ?? config.defaultType),
    taken: [...object.written, ...(object.parent ? [] : config.implied)],
    valueOf: isInList ? frame.path.at(-1) : previous === ":" ? key : undefined,
    isInList,
    token,
    hasColon: token !== undefined && tokens[last + 2]?.kind === ":",
  };
}

/** Between its quotes, or at the end of one that lacks the second. */
export function isInString({ kind, start, end, unclosed }: ScriptToken, offset: number): boolean {
  return kind === "string" && start < offset && (offset < end || (offset === end && unclosed === true));
}

/** The type that the file's config block states. */
export function writtenTypeOf({ file }: Pick<Cursor, "file">): ConfigType | undefined {
  const block = configBlockOf(file);
  return block && writtenTypeIn([...scriptTokens(file.text, block)]);
}

/** The config block, or the object that is given to `publish` or `declare`. */
function configAt({ file, offset }: Cursor): { span: Span; defaultType?: ConfigType; implied: string[] } | undefined {
  if (file.path.endsWith(".sqlx")) {
    const span = configBlockOf(file);
    return span && touches(span, offset) ? { span, implied: [] } : undefined;
  }
  for (const { name, args, start } of scriptOf(file).calls) {
    const span = start === name.start ? args[name.value === "publish" ? 1 : 0] : undefined;
    if (span?.kind !== "object" || !touches(span, offset)) continue;
    if (name.value === "publish") return { span, defaultType: "table", implied: ["name"] };
    if (name.value === "declare") return { span, defaultType: "declaration", implied: ["type"] };
  }
  return undefined;
}

/** It reads on to the end, so that a frame also has the keys that follow the cursor. */
function frameAfter(
  tokens: readonly ScriptToken[],
  last: number,
  own: ScriptToken | undefined,
): { frame?: Frame | undefined; key?: string | undefined } {
  let frame: Frame | undefined;
  let found = {};
  for (const [at, { kind }] of tokens.entries()) {
    const before = tokens[at - 1];
    if (["{", "[", "(", "${"].includes(kind)) {
      const path = [...(frame?.path ?? []), ...(frame ? [frame.key ?? ""] : [])];
      frame = { opener: kind, parent: frame, path, written: [] };
    } else if (["}", "]", ")"].includes(kind)) frame = frame?.parent;
    else if (frame && kind === ",") frame.key = undefined;
    else if (frame && kind === ":" && before) {
      frame.key = before.value;
      if (before !== own) frame.written.push(before.value);
    }
    if (at === last) found = { frame, key: frame?.key };
  }
  return found;
}

function writtenTypeIn(tokens: readonly ScriptToken[]): ConfigType | undefined {
  let depth = 0;
  for (const [at, { kind, value }] of tokens.entries()) {
    depth += Number(kind === "{" || kind === "${") - Number(kind === "}");
    const isType = depth === 1 && tokens[at - 1]?.kind === ":" && tokens[at - 2]?.value === "type";
    if (isType && kind === "string" && Object.hasOwn(CONFIG_TYPES, value)) return value as ConfigType;
  }
  return undefined;
}

function keysAt(path: readonly string[]): ConfigKeys {
  let value: ConfigKey["value"] | undefined = CONFIG_KEYS;
  for (const step of path) {
    value = value === "columns" ? COLUMN_KEYS : typeof value === "object" ? value[step]?.value : undefined;
  }
  return typeof value === "object" ? value : {};
}

/** Until the type is written, the keys of every type fit. */
function fitting({ snapshot }: Cursor, keys: ConfigKeys, type: ConfigType | undefined): ConfigKeys {
  const isBigQuery = snapshot.compiled.warehouse === "bigquery";
  return Object.fromEntries(
    Object.entries(keys).filter(([name, { on, since, later }]) => {
      const needed = (type && later?.[type]) ?? since;
      if (needed && isCoreOlderThan(snapshot, needed)) return false;
      return (isBigQuery || !name.startsWith("bigquery")) && (!type || !on || on.includes(type));
    }),
  );
}

/** The key of that name, where it fits. */
export function keyIn({ keys }: ConfigSlot, name: string | undefined): ConfigKey | undefined {
  return name !== undefined && Object.hasOwn(keys, name) ? keys[name] : undefined;
}
