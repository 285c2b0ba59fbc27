import { SEVERITIES } from "../rules/diagnostic";
import { groupBy } from "../text/maps";
import { counted } from "../text/plural";
import type { LintReport, Reported, ReportedPlace } from "./lint-report";
import { terminalText } from "./terminal";

const MAX_OTHER_MESSAGES = 2;

export function lintText(report: LintReport): string {
  return terminalText([...report.diagnostics.flatMap(findingLines), ...summary(report)]);
}

/** `file:line:column`, as terminals and editors link it. */
function at({ file, line, column }: ReportedPlace): string {
  return `${file}:${line}:${column}`;
}

export function findingLine(finding: Reported): string {
  return `${at(finding)}: ${finding.severity}: ${finding.message} [${finding.rule}]`;
}

export function findingLines(finding: Reported): string[] {
  const { related = [], otherMessages = [] } = finding;
  return [
    findingLine(finding),
    ...related.map((place) => `    ${at(place)}: ${place.message}`),
    ...otherMessages.slice(0, MAX_OTHER_MESSAGES).map((other) => `    Also: ${other}`),
  ];
}

function summary({ diagnostics, countFixable }: LintReport): string[] {
  if (diagnostics.length === 0) return ["No findings."];
  const groups = groupBy(diagnostics, ({ severity }) => severity);
  const counts = SEVERITIES.flatMap((severity) => {
    const group = groups.get(severity);
    return group ? counted(group.length, severity, severity === "info" ? severity : undefined) : [];
  });
  const fixable = countFixable();
  return ["", `${counts.join(", ")}.${fixable > 0 ? ` --fix can mend ${counted(fixable, "finding")}.` : ""}`];
}
