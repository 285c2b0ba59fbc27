// What the compiler's process and its parent say to each other.
import type { CompiledAction } from "../../project/action";
import type { CompiledProject, CompileOptions, CompileProblem } from "../../project/compiler";
import type { Json, Links, Started } from "./guest/api";

export interface CompilerLimits {
  /** For the JavaScript of one file to load, or that of one action to run. */
  readonly stepMilliseconds: number;
  readonly totalMilliseconds: number;
  readonly heapMegabytes: number;
}

export const DEFAULT_LIMITS: CompilerLimits = {
  stepMilliseconds: 5000,
  totalMilliseconds: 180_000,
  heapMegabytes: 768,
};

/** How many times `stepMilliseconds` a file gets that keeps defining actions. */
export const SLOW_FILE_FACTOR = 12;

/** Loading one file, or compiling one of its actions. */
export interface Step {
  readonly unit: string;
  readonly part: string;
}

/** A step that passed a limit. It is not tried again until the code behind it may have changed. */
export interface BlockedStep extends Step {
  readonly message: string;
}

export interface Request {
  /** Those that differ from the last request, where undefined deletes. */
  readonly texts: readonly (readonly [string, string | undefined])[];
  readonly unreadable: ReadonlyMap<string, string>;
  readonly options: CompileOptions;
  readonly full: boolean;
  /** Leaves the changes to other files for later. */
  readonly only?: string;
  readonly limits: CompilerLimits;
  readonly blockedSteps: readonly BlockedStep[];
  /** Each step is to be written to standard output before it starts, so that the step which crashes is known. */
  readonly traced: boolean;
}

/** The first message, which is answered with `ready`. */
export const PREPARE = "prepare";

/** Asks for a full compile to be set aside. One that has just ended is answered as usual. */
export const INTERRUPT = "interrupt";

/** Some of what differs from what this process sent before. */
export interface UnitChanges {
  readonly units: readonly Json<UnitResult>[];
  readonly removed: readonly string[];
  readonly started: Started;
}

export type Reply =
  | { readonly kind: "ready" }
  /** This compile may be silent for `SLOW_FILE_FACTOR` times as long. */
  | { readonly kind: "slow" }
  | ({ readonly kind: "units" } & UnitChanges)
  /** In place of `done`, also where the file of `only` cannot be compiled alone. */
  | { readonly kind: "interrupted" }
  | { readonly kind: "done"; readonly summary: Summary }
  | { readonly kind: "failed"; readonly message: string };

export interface Summary extends Pick<CompiledProject, "core" | "warehouse" | "defaults" | "partial"> {
  readonly blockedSteps: readonly BlockedStep[];
}

/** All that comes of one unit: a file that Dataform loads of its own accord. */
export interface UnitResult {
  readonly path: string;
  readonly actions: readonly UnitAction[];
  readonly problems: readonly CompileProblem[];
  readonly mayLackActions: boolean;
  /** The names that the lacking actions can have. Absent where that may be any. */
  readonly lostNames?: readonly string[] | undefined;
}

export interface UnitAction {
  readonly action: CompiledAction;
  readonly links?: Links;
}
