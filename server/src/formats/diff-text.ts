import type { Affected, Change, FullRefresh, ProjectDiff } from "../diff/change";
import { joinPath } from "../graph/column-path";
import { groupBy } from "../text/maps";
import { counted } from "../text/plural";
import { printable, type Namer } from "./terminal";

const MAX_NAMED = 12;

export function diffText(diff: ProjectDiff, base: string, nameOf: Namer): string {
  const blocks = [...groupBy(diff.changes, ({ action }) => action)].map(([action, changes]) => [
    `${action} (${changes[0]?.file})`,
    ...changes.flatMap((change) => changeLines(change, nameOf)),
  ]);
  const refreshes = diff.fullRefresh.map((refresh) => `  ${nameOf(refresh.action)}: ${refreshText(refresh)}`);
  const all = [...blocks, ...(refreshes.length > 0 ? [["Full refresh", ...refreshes]] : []), [diffSummary(diff, base)]];
  return `${all.map((lines) => lines.map(printable).join("\n")).join("\n\n")}\n`;
}

/** Long lists are cut, and a table's assertions repeat its changes, so they would crowd the tables out. */
export function assertionsLast(diff: ProjectDiff, isAssertion: (id: string) => boolean): ProjectDiff {
  const ordered = <Item extends { readonly action: string }>(items: readonly Item[]): Item[] =>
    [...items].sort((a, b) => Number(isAssertion(a.action)) - Number(isAssertion(b.action)));
  const changes = ordered(diff.changes).map((change) => ({
    ...change,
    breaks: ordered(change.breaks),
    affects: ordered(change.affects),
    possiblyAffects: ordered(change.possiblyAffects),
  }));
  return { ...diff, changes };
}

export function diffSummary({ changes }: ProjectDiff, base: string): string {
  if (changes.length === 0) return `Nothing that the project computes has changed since ${base}.`;
  const actions = counted(new Set(changes.map(({ action }) => action)).size, "action");
  const breaking = changes.filter((change) => change.breaking).length;
  return `${counted(changes.length, "change")} in ${actions} since ${base}; ${breaking || "none"} breaking.`;
}

/** With `name` to mark up the names in it. */
export function describeChange({ kind, table, column, to, note }: Change, name = (text: string) => text): string {
  const subject = column ? `Column ${name(column)}` : table && kind !== "rows" ? `Table ${name(table)}` : "The action";
  const within = table && (column || kind === "rows") ? ` in ${name(table)}` : "";
  const verbs = {
    added: "is new",
    removed: "is removed",
    renamed: `is renamed to ${name(to ?? "")}`,
    modified: "is modified",
    unknown: "may have changed",
  };
  const sentence = kind === "rows" ? `Which rows appear${within} has changed.` : `${subject}${within} ${verbs[kind]}.`;
  return note && column === undefined && table === undefined ? note : sentence;
}

export function refreshText(refresh: FullRefresh): string {
  return `${refresh.need}. ${refresh.reason}${refresh.protected ? " It is protected, so Dataform will not refresh it until that is lifted." : ""}`;
}

export function affectedNames(places: readonly Affected[], nameOf: Namer, name = (text: string) => text): string {
  const names = places.slice(0, MAX_NAMED).map(({ action, column = "" }) => name(joinPath(nameOf(action), column)));
  return names.join(", ") + (places.length > MAX_NAMED ? ` and ${places.length - MAX_NAMED} more` : "");
}

function changeLines(change: Change, nameOf: Namer): string[] {
  const lists = { breaks: change.breaks, affects: change.affects, "may affect": change.possiblyAffects };
  return [
    `  ${change.breaking ? "BREAKING: " : ""}${describeChange(change)}`,
    ...Object.entries(lists).flatMap(([label, places]) =>
      places.length > 0 ? `    ${label} ${affectedNames(places, nameOf)}` : [],
    ),
  ];
}
