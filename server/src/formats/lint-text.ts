import { SEVERITIES } from "../rules/diagnostic";
import { groupBy } from "../text/maps";
import { counted } from "../text/plural";
import type { LintReport, Reported, ReportedPlace } from "./lint-report";
import { printable } from "./terminal";

const MAX_OTHER_MESSAGES = 2;

export function lintText(report: LintReport): string {
  return `${[...report.diagnostics.flatMap(findingLines), ...summary(report)].map(printable).join("\n")}\n`;
}

/** `file:line:column`, as terminals and editors link it. */
export function findingLines(finding: Reported): string[] {
  const at = ({ file, line, column }: ReportedPlace): string => `${file}:${line}:${column}`;
  const { severity, message, rule, related = [], otherMessages = [] } = finding;
  return [
    `${at(finding)}: ${severity}: ${message} [${rule}]`,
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
