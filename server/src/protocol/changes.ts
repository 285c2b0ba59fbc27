// "Show Changes": the graph coloured with what differs from a git ref.
import type { Place, ViewProblem } from "./view";

/** `{uri}` to the names of the repository's branches. */
export const BRANCHES_REQUEST = "sqlxLineage/branches";
/** `ChangesParams` to the id of the commit to compare with, which a commit, a fetch or a rebase can move. */
export const BASE_COMMIT_REQUEST = "sqlxLineage/changes/base";
/** `ChangesParams` to a `ChangeOverlay`. */
export const CHANGES_REQUEST = "sqlxLineage/changes";

export interface ChangesParams {
  /** Of the project, or of any file in it. */
  readonly uri: string;
  /** The comparison is with the commit where the checked-out branch left this ref. */
  readonly base: string;
}

export type ChangeKind = "added" | "removed" | "renamed" | "modified" | "rows" | "affected" | "possiblyAffected";

/** A card, or one of its columns. */
export interface ViewSubject {
  readonly table: string;
  readonly column?: string;
}

export interface ViewEdit {
  /** Its line is one of the base, so it has no place to open. */
  readonly before?: string;
  readonly after?: string;
  readonly place?: Place;
  /** The one run of an incremental table that has the edit. */
  readonly run?: string;
}

/** A job that a change breaks, and where. */
export interface ViewBreak {
  readonly node: string;
  readonly place?: Place;
  readonly message?: string;
}

export interface ViewChange {
  /** The node's id. One that no longer exists is drawn as a ghost, and so is a removed column. */
  readonly node: string;
  /** Absent where the whole node is meant. A rename has the new name here. */
  readonly column?: string;
  readonly kind: ChangeKind;
  readonly breaking?: boolean;
  /** A sentence for the tooltip and the details pane, such as "Renamed from total." */
  readonly note?: string;
  readonly edits?: readonly ViewEdit[];
  readonly breaks?: readonly ViewBreak[];
}

/** The changes that have one cause. */
export interface ViewEntry {
  readonly summary: string;
  readonly loses?: "protection" | "data";
  /** One for each action. */
  readonly subjects: readonly ViewSubject[];
  readonly edits: readonly ViewEdit[];
  readonly breaks: readonly ViewBreak[];
}

/** The list of all changes. */
export interface ViewReview {
  /** Breaking ones first. */
  readonly entries: readonly ViewEntry[];
  readonly findings: readonly ViewProblem[];
  readonly refreshes: readonly { readonly tables: readonly string[]; readonly need: string }[];
  readonly run?: { readonly summary: string; readonly commands: readonly string[] };
}

/** Changes to draw over the graph. */
export interface ChangeOverlay {
  /** Such as "Changes since main". */
  readonly title: string;
  readonly base: string;
  /** What `base` stood for. */
  readonly commit?: string;
  /** Why nothing could be compared. */
  readonly fault?: string;
  readonly changes: readonly ViewChange[];
  /** How a change reaches what it affects, where today's graph may no longer have the link. */
  readonly links?: readonly { readonly from: ViewSubject; readonly to: ViewSubject }[];
  readonly review?: ViewReview;
}

export function changesTitle(base: string): string {
  return `Changes since ${base}`;
}
