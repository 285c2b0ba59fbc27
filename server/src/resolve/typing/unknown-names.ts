// A function or a type that BigQuery does not have, with the name that was probably meant.
import type * as Tree from "../../sql/tree";
import type { Span } from "../../text/span";
import { didYouMean, MAX_SUGGESTIONS, nearest } from "../../text/spelling";
import { FOREIGN_FUNCTIONS, FOREIGN_TYPES, type Translation } from "../../types/dialects";
import { allFunctions, isOffered } from "../../types/functions";
import { SCALAR_NAMES } from "../../types/spelling";
import type { Context } from "../context";

/** `name` is in upper case, and without `SAFE.`. A name with a dataset is a routine of the user's. */
export function reportUnknownFunction(context: Context, name: string, call: Tree.Call): void {
  const { session, reportsProblems } = context.state;
  const at = call.name.parts.at(-1);
  // SQL that is not seen may have made a temporary function, and a default dataset lets a bare name find a routine.
  const mayExist = name.includes(".") || context.pass.hasUnknownSql || "dataset" in session.defaults;
  if (!at || mayExist || !reportsProblems) return;
  const candidates = (): string[] => [
    ...[...session.functions.values()].flatMap(({ tree }) => tree.name.parts.at(-1)?.name ?? []),
    ...allFunctions().flatMap((definition) => (isOffered(definition) ? definition.name : [])),
  ];
  report(context, "function", at.name, at, FOREIGN_FUNCTIONS.get(name), candidates);
}

export function reportUnknownType(context: Context, { name, start, parameters }: Tree.Type): void {
  if (name.includes(".")) return;
  const foreign = FOREIGN_TYPES.get(name);
  // Elsewhere a length cuts the text short, and in BigQuery it does not.
  const translation = foreign && { ...foreign, exact: foreign.exact && parameters.length === 0 };
  const end = start + name.length + (context.state.source.text[start] === "`" ? 2 : 0);
  report(context, "type", name, { start, end }, translation, () => SCALAR_NAMES);
}

function report(
  context: Context,
  what: string,
  name: string,
  at: Span,
  translation: Translation | undefined,
  candidates: () => readonly string[],
): void {
  const isSlip = !translation && context.pass.problems.length < MAX_SUGGESTIONS;
  const match = isSlip ? nearest(name, candidates()) : translation?.name;
  const advice = translation ? ` Use ${translation.name}.` : didYouMean(match);
  const safe = translation?.exact ?? false;
  const rewrite =
    match && context.state.source.exact
      ? { at: context.locate(at), title: `Change to ${match}`, safe, before: match, replaces: true }
      : undefined;
  context.problem("unknown-function", `BigQuery has no ${what} named ${name}.${advice}`, at, { rewrite });
}
