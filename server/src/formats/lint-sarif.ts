// SARIF 2.1.0, as code scanning services read it.
import { version } from "../../../package.json";
import { RULES } from "../rules/registry";
import type { Rule } from "../rules/rule";
import type { LintReport, ReportedPlace } from "./lint-report";

const LEVELS = { error: "error", warning: "warning", info: "note", hint: "note", off: "none" };

export function lintSarif({ diagnostics, pathPrefix }: LintReport): string {
  const results = diagnostics.map((diagnostic) => ({
    ruleId: diagnostic.rule,
    ruleIndex: RULES.findIndex(({ code }) => code === diagnostic.rule),
    level: LEVELS[diagnostic.severity],
    message: messageOf(diagnostic),
    locations: [locationOf(diagnostic, pathPrefix)],
    occurrenceCount: diagnostic.count,
    properties: diagnostic.actions && { actions: diagnostic.actions },
    relatedLocations: diagnostic.related?.map((related, id) => ({
      id,
      ...locationOf(related, pathPrefix),
      message: messageOf(related),
    })),
  }));
  const driver = { name: "sqlx-lineage", version, rules: RULES.map(describeRule) };
  const log = {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [{ tool: { driver }, columnKind: "utf16CodeUnits", results }],
  };
  return `${JSON.stringify(log, undefined, 2)}\n`;
}

function describeRule({ code, severity, docs }: Rule<unknown>): object {
  return {
    id: code,
    shortDescription: { text: docs.what },
    fullDescription: { text: `${docs.what} ${docs.why}` },
    help: { text: docs.fix, markdown: docs.fix },
    defaultConfiguration: { enabled: severity !== "off", level: LEVELS[severity] },
  };
}

/** In SARIF, `[text](target)` is a link and `{0}` a placeholder. */
function messageOf({ message }: ReportedPlace): { text: string } {
  return { text: message.replace(/\[([^[\]]*)\](?=\()/g, "\\[$1\\]").replace(/\{\d+\}/g, "{$&}") };
}

function locationOf({ file, line, column, endLine, endColumn }: ReportedPlace, pathPrefix: string): object {
  const uri = (pathPrefix + file).split("/").map(encodeURIComponent).join("/");
  return {
    physicalLocation: {
      artifactLocation: { uri },
      region: { startLine: line, startColumn: column, endLine, endColumn },
    },
  };
}
