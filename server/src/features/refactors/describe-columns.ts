// Gives each column that `columns` lacks an entry there, with a description to fill in.
import { definesTable } from "../../project/action";
import { indented, keyText, replace, setEntries } from "../../project/object-edits";
import type { Cursor } from "../../semantics/cursor";
import { locateAction } from "../../semantics/locate";
import { configBlockOf } from "../../sqlx/javascript/script";
import { entryOf, type ObjectValue } from "../../sqlx/values";
import type { TextEdit } from "../../text/edit";
import { counted } from "../../text/plural";
import { touches } from "../../text/span";
import type { Refactor } from "./refactors";

/** On the word `config`, or anywhere in its `columns`. */
export function describeColumns(cursor: Cursor): Refactor[] {
  const { snapshot, file, offset } = cursor;
  const config = file.path.endsWith(".sqlx") ? configBlockOf(file) : undefined;
  const action = snapshot.actionsIn(file.path).find(({ compiled }) => !compiled.parent && !compiled.definedAt);
  if (!config || config.open || !action || action.compiled.failure) return [];
  if (!definesTable(action.compiled) || action.compiled.type === "assertion") return [];
  if (![locateAction(action).span, entryOf(config, "columns")].some((span) => span && touches(span, offset))) return [];

  const written = entryOf(config, "columns")?.value;
  const described = new Set(
    [
      ...action.compiled.config.columns.map(({ path }) => path[0] ?? ""),
      ...(written?.kind === "object" ? written.entries.map(({ key }) => key.value) : []),
    ].map((name) => name.toLowerCase()),
  );
  const missing = action.schema.columns
    .map(({ name }) => name)
    .filter((name) => name && !described.has(name.toLowerCase()));
  const edits = missing.length > 0 ? editsFor(cursor, config, missing) : [];
  return edits.length > 0 ? [{ title: `Add ${counted(missing.length, "missing column")} to "columns"`, edits }] : [];
}

function editsFor({ file }: Cursor, config: ObjectValue, names: readonly string[]): TextEdit[] {
  const entry = entryOf(config, "columns");
  const entries = names.map((name) => `${keyText(name)}: ""`);
  const [last] = config.entries.slice(-1);
  const hasLines = last && /[\r\n][ \t]*$/.test(file.text.slice(config.start, last.start));
  const object = hasLines ? `{\n  ${entries.join(",\n  ")}\n}` : `{ ${entries.join(", ")} }`;
  if (!entry) return setEntries(file, config, { columns: object });
  const { value } = entry;
  // An entry after a spread would replace what the spread says of that column under other variables.
  if (value.kind !== "object" || value.open) return [];
  if (/^\{\s*\}$/.test(file.text.slice(value.start, value.end)))
    return [replace(file, value, indented(file, entry.start, object))];
  return setEntries(file, value, Object.fromEntries(names.map((name) => [name, '""'])));
}
