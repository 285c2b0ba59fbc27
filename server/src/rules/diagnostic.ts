import type { FileChanges } from "../project/files";
import type { Location } from "../text/span";

/** The gravest first. */
export const SEVERITIES = ["error", "warning", "info", "hint"] as const;

export type Severity = (typeof SEVERITIES)[number];

export function isAtLeast(severity: Severity, threshold: Severity): boolean {
  return SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(threshold);
}

export interface Diagnostic extends Location {
  readonly rule: string;
  readonly severity: Severity;
  readonly message: string;
  readonly related?: readonly Related[];
  /** The id of the action at fault: the first, if several share the place and the message. */
  readonly action?: string;
  /** The rest of those. */
  readonly otherActions?: readonly string[];
  /** The columns, fields or actions that are named here and do not exist. */
  readonly missingNames?: readonly string[];
  /** Plain data from which its rule can work out fixes. */
  readonly subject?: unknown;
}

export interface Related extends Location {
  readonly message: string;
}

export interface Fix extends FileChanges {
  readonly title: string;
  /** It is surely what the user meant, so `lint --fix` may apply it unseen. */
  readonly safe: boolean;
}

/** Only files that have diagnostics, each with its own in the order of the text. */
export type DiagnosticsByFile = ReadonlyMap<string, readonly Diagnostic[]>;
