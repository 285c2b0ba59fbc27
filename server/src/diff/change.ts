import type { Link } from "../graph/links";

export type ChangeKind = "added" | "removed" | "renamed" | "modified" | "rows" | "unknown";

/** A difference between two versions of an action. */
export interface Difference {
  readonly action: string;
  /** The table that it is in, where that is not the action's own. */
  readonly table?: string;
  readonly column?: string;
  /** For a rename, the new name. */
  readonly to?: string;
  readonly kind: ChangeKind;
  readonly note?: string;
  /** Whether it reaches what is downstream, where that does not follow from its kind. */
  readonly reach?: "sure" | "possible" | "none";
}

/** A difference, where it is clear which action is meant. */
export type LocalDifference = Omit<Difference, "action">;

export interface Affected {
  readonly action: string;
  readonly column?: string;
  readonly file: string;
}

export interface Change extends Omit<Difference, "reach"> {
  readonly file: string;
  readonly breaking: boolean;
  /** What still names what is gone. */
  readonly breaks: readonly Affected[];
  readonly affects: readonly Affected[];
  readonly possiblyAffects: readonly Affected[];
}

export interface FullRefresh {
  readonly action: string;
  /** `required`: without one, runs fail or the table does not get the change. `advised`: old rows stay as they were. */
  readonly need: "required" | "advised";
  readonly reason: string;
  /** Dataform will not refresh it until `protected` is lifted. */
  readonly protected: boolean;
}

export interface ProjectDiff {
  readonly changes: readonly Change[];
  readonly fullRefresh: readonly FullRefresh[];
  /** How the changes travel, for drawing. */
  readonly links: readonly Pick<Link, "from" | "to" | "job">[];
}

export function isGone({ kind }: Difference): boolean {
  return kind === "removed" || kind === "renamed";
}
