// Diagnostics with lines and columns, which count from 1, in the order that every lint format prints them.
import type { Snapshot } from "../analysis/snapshot";
import { byCause } from "../rules/causes";
import type { DiagnosticsByFile, Severity } from "../rules/diagnostic";
import { compareText } from "../text/order";
import type { Location } from "../text/span";

export interface ReportedPlace {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
  readonly message: string;
}

export interface Reported extends ReportedPlace {
  readonly rule: string;
  readonly severity: Severity;
  readonly related?: readonly ReportedPlace[];
  /** Where several actions have the fault: how many, their ids, and any other messages that they got. */
  readonly count?: number;
  readonly actions?: readonly string[];
  readonly otherMessages?: readonly string[];
}

export interface LintReport {
  readonly diagnostics: readonly Reported[];
  /** The way from the root of the repository to the project: empty, or ending in a slash. */
  readonly pathPrefix: string;
  /** How many of the diagnostics have a fix that `--fix` would apply. */
  readonly countFixable: () => number;
}

export function reportedDiagnostics({ files }: Snapshot, byFile: DiagnosticsByFile): Reported[] {
  const place = ({ file, span, message }: Location & { message: string }): ReportedPlace => {
    const { start, end } = files.rangeOf({ file, span });
    return {
      file,
      line: start.line + 1,
      column: start.character + 1,
      endLine: end.line + 1,
      endColumn: end.character + 1,
      message,
    };
  };
  return [...byFile]
    .sort(([a], [b]) => compareText(a, b))
    .flatMap(([, diagnostics]) => byCause(diagnostics))
    .map((diagnostic) => ({
      rule: diagnostic.rule,
      severity: diagnostic.severity,
      ...place(diagnostic),
      related: diagnostic.related?.map(place),
      count: diagnostic.actions?.length,
      actions: diagnostic.actions,
      otherMessages: diagnostic.otherMessages,
    }));
}
