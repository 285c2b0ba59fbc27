// Strings that gave no use of the name in this compile and may in another, as under variables that are set otherwise.
import { posix } from "node:path";
import type { AnalyzedAction } from "../../analysis/analyzed-action";
import type { Snapshot } from "../../analysis/snapshot";
import type { SourceFile } from "../../project/files";
import { refCallsIn } from "../../project/ref-sites";
import { configOf } from "../../semantics/action-sites";
import { actionsUsingLiteral } from "../../semantics/locate";
import { tokensOf } from "../../sqlx/javascript/code";
import type { ScriptToken } from "../../sqlx/javascript/tokens";
import type { Value } from "../../sqlx/values";
import { uniqueBy } from "../../text/maps";
import { encloses, type Location, type Span } from "../../text/span";
import type { Renaming } from "./plan";
import { wordsIn } from "./sql-text";

/** The strings that are an action's name, apart from those whose purpose is plain. */
export function unrunActionNames({ snapshot, oldName }: Renaming): Location[] {
  return snapshot.files.all().flatMap((file) => {
    if (!file.text.includes(oldName)) return [];
    const inRefs = refCallsIn(file).flatMap(({ name, schema, database }) =>
      [name, schema, database].flatMap(stringsOf),
    );
    const plain = [...inRefs, ...writtenConfigOf(snapshot, file)];
    return tokensOf(file)
      .filter(isString)
      .filter(({ value }) => value === oldName || value.endsWith(`.${oldName}`))
      .filter((string) => !plain.some((span) => encloses(span, string)))
      .map(({ kind, end }) => (kind === "string" ? end - 1 : end))
      .map((end) => ({ file: file.path, span: { start: end - oldName.length, end } }))
      .filter((name) => !isInSql(snapshot, name));
  });
}

/** A column's name in the strings of actions that can see the column, and of the includes that they use. */
export function unrunColumnNames({ snapshot, oldName }: Renaming, actions: Iterable<AnalyzedAction>): Location[] {
  const files = new Set([...actions].flatMap((action) => scriptsOf(snapshot, action)));
  return [...files].flatMap((file) => {
    const words = wordsIn(file, oldName);
    if (words.length === 0) return [];
    const tokens = tokensOf(file);
    const plain = [...refCallsIn(file).map(({ span }) => span), ...writtenConfigOf(snapshot, file)];
    const strings = tokens.filter((token, index) => isString(token) && tokens[index - 2]?.value !== "description");
    return words.filter(
      (word) =>
        strings.some((string) => encloses(string, word.span)) &&
        !plain.some((span) => encloses(span, word.span)) &&
        !isInSql(snapshot, word),
    );
  });
}

function scriptsOf({ files }: Snapshot, { file, compiled }: AnalyzedAction): SourceFile[] {
  if (compiled.parent !== undefined) return [];
  const names = new Set(tokensOf(file).map(({ value }) => value));
  const named = files.under("includes/").filter(({ path }) => names.has(posix.parse(path).name));
  const used = compiled.sql.flatMap(({ scriptMap }) => scriptMap?.files ?? []).flatMap((path) => files.get(path) ?? []);
  return [file, ...named, ...used];
}

function isString({ kind }: ScriptToken): boolean {
  return kind === "string" || kind === "template";
}

function isInSql(snapshot: Snapshot, { file, span }: Location): boolean {
  return !actionsUsingLiteral(snapshot, file, span.start).next().done;
}

/** The names and the config that the file's actions have whatever the variables are. */
function writtenConfigOf(snapshot: Snapshot, file: SourceFile): Span[] {
  const configs = snapshot.actionsIn(file.path).map((action) => configOf(snapshot, action));
  return uniqueBy(configs, ({ extent }) => extent.start).flatMap(({ entries, call }) => [
    ...stringsOf(call?.args[0]),
    ...entries.flatMap(({ key, value }) => [key, ...(key.value === "query" ? [] : stringsOf(value))]),
  ]);
}

function stringsOf(value: Value | undefined): Span[] {
  if (value?.kind === "array") return value.items.flatMap(stringsOf);
  if (value?.kind === "object") return value.entries.flatMap((entry) => [entry.key, ...stringsOf(entry.value)]);
  return value?.kind === "string" ? [value] : [];
}
