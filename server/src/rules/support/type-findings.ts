// Adds to a problem of types what was found, where each type came from, and the fix that the resolver proposes.
import type { AnalyzedAction } from "../../analysis/analyzed-action";
import type { Snapshot } from "../../analysis/snapshot";
import { replace } from "../../project/object-edits";
import type { FoundType, SqlProblem } from "../../resolve/resolution";
import { columnName } from "../../semantics/display-names";
import { locate, sqlTextAt } from "../../semantics/locate";
import { typeOriginOf } from "../../semantics/type-origins";
import { SCHEMAS_FOLDER } from "../../sources/schema-file";
import type { Location } from "../../text/span";
import type { Fix, Related } from "../diagnostic";
import type { Ask, Finding } from "../rule";
import { callsLeadingTo, placeOfSql } from "./places";
import { findingOf } from "./sql-problems";

/** Past this many mismatches in one action, following each upstream would be slow. */
const MOST_TRACED = 20;
const TABLE_NAME = /^\$\{\s*(ref|self)\([^()]*\)\s*\}$/;
const CAST = /^\(*(SAFE_)?CAST\b/i;

interface Origin {
  readonly words: string;
  readonly place?: Location | undefined;
}

export function typeFindings(action: AnalyzedAction, problems: readonly SqlProblem[], ask: Ask): Finding<Fix>[] {
  return problems.map((problem, index) => {
    const related: Related[] = [];
    const facts = (problem.found ?? []).map((found) => {
      const fact = `${found.subject} is ${found.type}`;
      const origin = index < MOST_TRACED ? originOf(action, found, ask) : undefined;
      if (origin?.place)
        related.push({ ...origin.place, message: `${found.subject} gets the type ${found.type} here.` });
      return origin ? `${fact} (${origin.words})` : fact;
    });
    const message = facts.length > 0 ? `${problem.message}, but ${facts.join(", and ")}` : problem.message;
    const finding = findingOf(action, { ...problem, message }, ask);
    // A run may give a variable another value than the project's default.
    const mayVary = problem.isAboutValue === true && hasGeneratedText(action, problem);
    return {
      ...finding,
      related: [...related, ...callsLeadingTo(action, problem.at)],
      subject: fixOf(action, problem),
      atMost: mayVary || problem.failsAtRunTime ? "warning" : finding.atMost,
    };
  });
}

function hasGeneratedText(action: AnalyzedAction, { at }: SqlProblem): boolean {
  const { span } = locate(action, at);
  return action.file.text.slice(span.start, span.end) !== sqlTextAt(action, at);
}

function originOf(action: AnalyzedAction, { origin }: FoundType, ask: Ask): Origin | undefined {
  if (!origin) return undefined;
  if ("table" in origin) return ask(originOfColumn, origin.table, origin.column);
  const place = placeOfSql(action, origin);
  const line = place.file === action.file.path ? action.file.lines.positionAt(place.span.start).line : undefined;
  return { place, words: wordsFor(sqlTextAt(action, origin), place, line) };
}

export function originOfColumn(snapshot: Snapshot, table: string, column: string): Origin {
  const { place, sql, column: first } = typeOriginOf(snapshot, { table, column });
  if (place?.file.startsWith(SCHEMAS_FOLDER)) return { place, words: `in the saved schema of ${first.table}` };
  if (!place || sql === undefined) return { place, words: `from ${columnName(snapshot, first)}` };
  const line = snapshot.files.get(place.file)?.lines.positionAt(place.span.start).line;
  return { place, words: wordsFor(sql, place, line) };
}

function wordsFor(sql: string, { file }: Location, line: number | undefined): string {
  const name = file.slice(file.lastIndexOf("/") + 1);
  return `${CAST.test(sql) ? "cast" : "set"} in ${name}${line === undefined ? "" : `:${line + 1}`}`;
}

export function fixOf(action: AnalyzedAction, { rewrite }: Pick<SqlProblem, "rewrite">): Fix | undefined {
  if (!rewrite || action.compiled.parent !== undefined) return undefined;
  const { at, title, safe, before, after = "", replaces } = rewrite;
  const { file, span, generated } = locate(action, at);
  if (file !== action.file.path) return undefined;
  const { text } = action.file;
  const old = text.slice(span.start, span.end);
  // What a `${...}` after it adds, in this run or the other, would come to stand behind the new text.
  const isAppended = before === "" && !/^\s*\$\{/.test(text.slice(span.end));
  if (before === "" ? !isAppended || (generated && !TABLE_NAME.test(old)) : generated) return undefined;
  return { title, safe, edits: [replace(action.file, span, before + (replaces ? "" : old) + after)] };
}
