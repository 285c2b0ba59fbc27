import type { AnalyzedAction } from "../analysis/analyzed-action";
import { isUnresolved } from "../analysis/job";
import { lastPart } from "../graph/column-path";
import { isSameSql } from "./canonical-form";
import { recasedNames } from "./letter-case";
import type { Renames } from "./renames";

/** Apart from formatting, and from the new names of renamed actions, this one's among them. */
export function hasSameSql(old: AnalyzedAction, now: AnalyzedAction, renames: Renames): boolean {
  // A ref that has stopped resolving is a consequence of some other change, not an edit.
  const failedRefs = new Map(
    now.resolution.reads.filter(({ table }) => isUnresolved(table)).map(({ table }) => [lastPart(table), table]),
  );
  const newName = (_: string, id: string): string =>
    `\`${id === old.id ? now.id : (failedRefs.get(lastPart(id)) ?? renames.newIdOf(id))}\``;
  const isSameText = old.compiled.sql.every(({ text }, piece) => text === now.compiled.sql[piece]?.text);
  return (
    !hasRecasedTable(old, now, renames) &&
    old.compiled.sql.length === now.compiled.sql.length &&
    old.compiled.sql.every(({ text }, piece) => {
      const newText = now.compiled.sql[piece]?.text ?? "";
      return text === newText || isSameSql(text.replace(/`([^`\n]+)`/g, newName), newText);
    }) &&
    (isSameText || recasedNames(old, now).size === 0)
  );
}

/** The names of tables, unlike the other words of SQL, differ by letter case. */
function hasRecasedTable(old: AnalyzedAction, now: AnalyzedAction, renames: Renames): boolean {
  const tables = new Set([...now.job.reads, ...now.job.writes]);
  const inLowerCase = new Set([...tables].map((table) => table.toLowerCase()));
  return [...old.job.reads, ...old.job.writes]
    .map((table) => renames.newIdOf(table))
    .some((table) => !tables.has(table) && inLowerCase.has(table.toLowerCase()));
}
