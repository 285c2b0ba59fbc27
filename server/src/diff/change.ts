import type { Link } from "../graph/links";
import type { Diagnostic } from "../rules/diagnostic";

export type ChangeKind = "added" | "removed" | "renamed" | "modified" | "rows" | "unknown";

/** An expression, a clause or a value, on one line. Of a long one, only the parts that differ. */
export interface Excerpt {
  readonly text: string;
  readonly file: string;
  /** Counts from 1. */
  readonly line: number;
}

export interface Edit {
  readonly before?: Excerpt;
  readonly after?: Excerpt;
  /** Set where only one of an incremental table's two runs has the edit. */
  readonly run?: "full" | "incremental";
}

/** A difference between two versions of an action. */
export interface Difference {
  readonly action: string;
  /** The table that it is in, where that is not the action's own. */
  readonly table?: string;
  readonly column?: string;
  /** The key of the config that differs, dotted where it is nested. */
  readonly setting?: string;
  /** For a rename, the new name. */
  readonly to?: string;
  readonly kind: ChangeKind;
  readonly note?: string;
  /** For a column whose type surely differs. */
  readonly type?: { readonly before: string; readonly after: string };
  readonly loses?: "protection" | "data";
  readonly edits?: readonly Edit[];
  /** Differences that share any of these keys have one cause. */
  readonly causeKeys?: readonly string[];
  /** Whether it reaches what is downstream, where that does not follow from its kind. */
  readonly reach?: "sure" | "possible" | "none";
}

/** A difference, where it is clear which action is meant. */
export type LocalDifference = Omit<Difference, "action">;

/** What was written differently. */
export type Evidence = Required<Pick<Difference, "edits" | "causeKeys">>;

export interface Affected {
  readonly action: string;
  readonly column?: string;
  readonly file: string;
}

export interface Change extends Omit<Difference, "reach" | "causeKeys"> {
  readonly file: string;
  /** Changes that come of one edit, such as one to an include, have the same number. */
  readonly cause: number;
  readonly breaking: boolean;
  /** What still names what is gone, or no longer fits a type. */
  readonly breaks: readonly Affected[];
  readonly affects: readonly Affected[];
  readonly possiblyAffects: readonly Affected[];
}

/** A key of the project's own settings that differs. */
export interface SettingChange extends Edit {
  readonly setting: string;
}

export interface FullRefresh {
  readonly action: string;
  /** `required`: without one, runs fail or the table does not get the change. `advised`: old rows stay as they were. */
  readonly need: "required" | "advised";
  readonly reason: string;
  /** Dataform will not refresh it until `protected` is lifted. */
  readonly protected: boolean;
}

export interface RunPlan {
  /** Sorted ids of all that is to be run again. */
  readonly actions: readonly string[];
  /** The same actions in the order of running. There are several steps only round a required full refresh. */
  readonly steps: readonly { readonly actions: readonly string[]; readonly fullRefresh: boolean }[];
  /** Other steps for the same actions, with the advised full refreshes too. Empty where there are none. */
  readonly advisedSteps: RunPlan["steps"];
  /** How many more would run with all the dependents of the changed actions. */
  readonly spared: number;
}

export interface ProjectDiff {
  /** Why nothing could be compared. */
  readonly fault?: { readonly version: "before" | "after"; readonly message: string };
  readonly changes: readonly Change[];
  readonly settings: readonly SettingChange[];
  /** Those that the newer version adds, as the project's own rules rate them. */
  readonly findings: readonly Diagnostic[];
  readonly fullRefresh: readonly FullRefresh[];
  readonly plan: RunPlan;
  /** How the changes travel, for drawing. */
  readonly links: readonly Pick<Link, "from" | "to" | "job">[];
}

export function isGone({ kind }: Pick<Difference, "kind">): boolean {
  return kind === "removed" || kind === "renamed";
}
