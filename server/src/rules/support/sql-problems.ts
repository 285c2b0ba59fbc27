// The resolver's problems as findings.
import type { AnalyzedAction } from "../../analysis/analyzed-action";
import type { SqlProblem } from "../../resolve/resolution";
import { locate, sqlTextAt } from "../../semantics/locate";
import type { Location } from "../../text/span";
import { sentence } from "../../text/wording";
import type { Ask, Finding } from "../rule";
import { callsLeadingTo, placeOfConfigKey, placeOfSql } from "./places";
import { mayBeReshaped } from "./reshaped-tables";

const MAX_QUOTED = 40;

/** Leaves out those that only follow from a fault that is reported elsewhere. */
export function problemsOf({ compiled, resolution, inputs }: AnalyzedAction, kind: SqlProblem["kind"]): SqlProblem[] {
  if (resolution.problems.length === 0 || compiled.failure || inputs.warehouse !== "bigquery") return [];
  return resolution.problems.filter((problem) => problem.kind === kind);
}

/** For problems that rest on how many columns the action's tables have. */
export function readsReshapedTable({ job }: AnalyzedAction, ask: Ask): boolean {
  return job.reads.some((table) => ask(mayBeReshaped, table));
}

/** Without those that rest on the columns of a table that may have others. */
export function sureProblemsOf(action: AnalyzedAction, kind: SqlProblem["kind"], ask: Ask): SqlProblem[] {
  const isInDoubt = (): boolean =>
    readsReshapedTable(action, ask) || action.resolution.writes.some(({ table }) => ask(mayBeReshaped, table));
  return problemsOf(action, kind).filter(({ isAboutWidth }) => !isAboutWidth || !isInDoubt());
}

export function findingOf(action: AnalyzedAction, problem: SqlProblem, ask: Ask, relatedMessage = ""): Finding {
  const { compiled } = action;
  const place =
    compiled.parent === undefined ? placeOfSql(action, problem.at) : placeOfConfigKey(action, "assertions", ask);
  return {
    ...place,
    message: sentence(problem.message) + whereGenerated(action, problem, place),
    related: [
      ...(problem.related ? [{ ...placeOfSql(action, problem.related), message: relatedMessage }] : []),
      ...callsLeadingTo(action, problem.at),
    ],
    // Dataform never sends it to BigQuery.
    atMost: compiled.config.disabled ? "warning" : undefined,
  };
}

/** The place does not show generated text, and one call may define many actions. */
function whereGenerated(action: AnalyzedAction, { kind, at }: SqlProblem, { span }: Location): string {
  const text = sqlTextAt(action, at);
  const { generated, literal } = locate(action, at);
  if (!generated || literal || action.file.text.slice(span.start, span.end) === text) return "";
  // An unclosed string can start in plain SQL and run over a `${...}`.
  if (!locate(action, { ...at, end: at.start + 1 }).generated) return "";
  const owner = action.compiled.definedAt ? ` of ${action.compiled.refTarget.name}` : "";
  const line = action.compiled.sql[at.piece]?.text
    .slice(at.start, at.start + MAX_QUOTED)
    .split("\n", 1)[0]
    ?.trim();
  const quote = kind === "syntax" && line ? `, at: ${line}` : ".";
  return owner || kind === "syntax" ? ` It is in the generated SQL${owner}${quote}` : "";
}
