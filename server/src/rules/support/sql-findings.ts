// What the rules about likely mistakes in SQL share.
import type { AnalyzedAction } from "../../analysis/analyzed-action";
import type { SqlSpan, SqlWarning } from "../../resolve/resolution";
import type { Fix, Severity } from "../diagnostic";
import type { Finding, Rule, RuleDocs } from "../rule";
import { callsLeadingTo, placeOfSql } from "./places";
import { fixOf } from "./type-findings";

/** Whether the action has SQL of the user's own that BigQuery will run. */
export function runsOwnSql({ compiled, inputs }: AnalyzedAction): boolean {
  const { parent, failure, config } = compiled;
  return parent === undefined && !failure && !config.disabled && inputs.warehouse === "bigquery";
}

export function findingAt<Subject>(
  action: AnalyzedAction,
  at: SqlSpan,
  message: string,
  subject?: Subject,
): Finding<Subject> {
  return { ...placeOfSql(action, at), message, related: callsLeadingTo(action, at), subject };
}

/** A rule whose findings are made in resolve/query/likely-mistakes.ts. */
export function resolverWarningRule(code: SqlWarning["kind"], severity: Severity, docs: RuleDocs): Rule<Fix> {
  return {
    code,
    severity,
    docs,
    hasNoSafeFix: true,
    checkAction: (action) =>
      action.resolution.warnings
        .filter(({ kind }) => kind === code && runsOwnSql(action))
        .map((warning) => findingAt(action, warning.at, warning.message, fixOf(action, warning))),
    fixes: (fix) => [fix],
  };
}
