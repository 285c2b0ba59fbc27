// A diff as the graph view draws it.
import type { Affected, Change, ProjectDiff } from "../diff/change";
import type { Node } from "../graph/links";
import { nodeKey } from "../graph/links";
import type { ChangeOverlay, ViewChange } from "../protocol/view";
import { groupBy } from "../text/maps";
import { describeChanges, describeRefresh } from "./diff-review";

export function diffOverlay({ changes, fullRefresh, links }: ProjectDiff, base: string): ChangeOverlay {
  const reached = (places: readonly Affected[], kind: ViewChange["kind"], more?: Partial<ViewChange>): ViewChange[] =>
    places.map(({ action, column }) => ({ node: action, column, kind, ...more }));
  // Where a node or a column gets several marks, it is drawn as the first.
  const marks = [
    ...changes.map(markOf),
    ...changes.flatMap(({ breaks, action, column }) =>
      reached(breaks, "affected", { breaking: true, note: `It still names ${column ?? action}.` }),
    ),
    ...fullRefresh.map((refresh): ViewChange => ({
      node: refresh.action,
      kind: "affected",
      note: `A full refresh is ${describeRefresh(refresh)}`,
    })),
    ...changes.flatMap(({ affects }) => reached(affects, "affected")),
    ...changes.flatMap(({ possiblyAffects }) => reached(possiblyAffects, "possiblyAffected")),
  ];
  const byPlace = groupBy(marks, ({ node, column }) => nodeKey({ table: node, column }));
  const drawnAs = newNames(changes);
  return {
    title: `Changes since ${base}`,
    changes: [...byPlace.values()].flatMap(merged),
    links: links.map(({ from, to }) => ({ from: drawnAs(from), to: drawnAs(to) })),
  };
}

/** What is renamed is followed under its old name, and drawn under its new one. */
function newNames(changes: readonly Change[]): (node: Node) => Node {
  const names = new Map(
    changes.flatMap(({ action, table = action, column, to }) => (to ? [[nodeKey({ table, column }), to]] : [])),
  );
  return ({ table: old, column }) => {
    const table = names.get(nodeKey({ table: old })) ?? old;
    return column === undefined ? { table } : { table, column: names.get(nodeKey({ table, column })) ?? column };
  };
}

function markOf(change: Change): ViewChange {
  const { action, table, column, to, kind, breaking } = change;
  const renamed = column === undefined ? { node: to ?? action } : { node: table ?? action, column: to ?? column };
  const note = kind === "renamed" ? `Renamed from ${column ?? action}.` : describeChanges([change]);
  // A script that starts or stops writing some table is itself only modified.
  const isModified = kind === "unknown" || (table !== undefined && column === undefined && kind !== "rows");
  return { ...renamed, kind: isModified ? "modified" : kind, breaking, note };
}

function merged([first, ...others]: ViewChange[]): ViewChange[] {
  if (!first) return [];
  const all = [first, ...others];
  const note = [...new Set(all.flatMap((mark) => mark.note ?? []))].join(" ") || undefined;
  return [{ ...first, breaking: all.some((mark) => mark.breaking), note }];
}
