// How the marks of an overlay add up to one for a card, in the page and in its exports.
import type { ChangeKind, ViewChange } from "../changes";

/** From the gravest to the mildest. */
export const GRAVITY: readonly ChangeKind[] = [
  "removed",
  "renamed",
  "added",
  "modified",
  "rows",
  "affected",
  "possiblyAffected",
];

export const CHANGE_NAMES: Record<ChangeKind, string> = {
  added: "added",
  removed: "removed",
  renamed: "renamed",
  modified: "modified",
  rows: "rows changed",
  affected: "affected",
  possiblyAffected: "possibly affected",
};

/** Whether it only follows from some other change. */
export function isEffect({ kind }: Pick<ViewChange, "kind">): boolean {
  return kind === "affected" || kind === "possiblyAffected";
}

/** For all the marks of one card. A card whose column was added or removed is itself only modified. */
export function cardMarkOf(changes: readonly ViewChange[]): ViewChange | undefined {
  const [gravest] = changes
    .map(({ node, column, kind, note }): ViewChange => {
      if (column === undefined) return { node, kind, note };
      return { node, kind: GRAVITY.indexOf(kind) < GRAVITY.indexOf("modified") ? "modified" : kind };
    })
    .sort((a, b) => GRAVITY.indexOf(a.kind) - GRAVITY.indexOf(b.kind));
  return gravest && { ...gravest, breaking: changes.some(({ breaking }) => breaking) };
}

export function markText({ kind, breaking }: ViewChange): string {
  return CHANGE_NAMES[kind] + (breaking ? " · breaking" : "");
}
