// Checks a call, or the use of an operator, against the catalog, and words what is wrong with it.
import type * as Tree from "../../sql/tree";
import { counted } from "../../text/plural";
import type { Span } from "../../text/span";
import { nearest } from "../../text/spelling";
import { alternatives } from "../../text/wording";
import { formatArguments } from "../../types/format";
import { functionNamed, type FunctionDefinition, type Trait } from "../../types/functions";
import { matchCall, type Argument, type Fault, type Match } from "../../types/match";
import type { Accepted } from "../../types/signature";
import { shortTypeName } from "../../types/spelling";
import { BOOL, surelyDiffer, UNKNOWN, type Type } from "../../types/type";
import type { Context } from "../context";
import { reportClash } from "./expect";
import { ABILITY_NEEDS, reportBadLiteral, reportMismatch, textAt, typeText, type Typed } from "./report";

export type TypedArgument = Typed & Pick<Argument, "name" | "keyword" | "lambda">;

/** A function as it is called: by the name that the text has, at a place. */
export interface Callee {
  readonly definition: FunctionDefinition;
  readonly label: string;
  readonly at: Span;
}

const MODIFIERS: readonly (readonly [keyof Tree.AggregateModifiers, Trait, string])[] = [
  ["star", "star", "*"],
  ["distinct", "distinct", "DISTINCT"],
  ["nulls", "nulls", "IGNORE NULLS or RESPECT NULLS"],
  ["orderBy", "order", "ORDER BY"],
  ["limit", "order", "LIMIT"],
];

export function checkCall(context: Context, callee: Callee, args: readonly TypedArgument[]): Match {
  const match = matchCall(
    callee.definition.signatures,
    args.map(({ value: { type, literal }, name, keyword, lambda }) => ({ type, literal, name, keyword, lambda })),
  );
  if (match.fault && context.state.reportsProblems) reportFault(context, callee, args, match.fault);
  return match;
}

/** `name` is the operator's entry in the catalog. Gives the type of the result. */
export function checkOperator(context: Context, name: string, args: readonly TypedArgument[], label = name): Type {
  const definition = functionNamed(name);
  return definition && args[0] ? checkCall(context, { definition, label, at: args[0].at }, args).type : UNKNOWN;
}

export function checkModifiers(context: Context, { definition, label, at }: Callee, { modifiers }: Tree.Call): boolean {
  const [, , words] = MODIFIERS.find(([key, trait]) => modifiers?.[key] && !definition.traits.has(trait)) ?? [];
  if (words) context.problem("invalid-call", `${label} does not take ${words}.`, at);
  return !words;
}

/** BigQuery checks the arguments of FORMAT against a format that is a literal. */
export function checkFormat(context: Context, [format, ...args]: readonly Typed[]): void {
  const wanted = format?.value.literal?.kind === "string" ? formatArguments(format.value.literal.value) : undefined;
  if (!format || !wanted) return;
  if (wanted.length !== args.length)
    return context.problem(
      "invalid-call",
      `The format takes ${counted(wanted.length, "value")}, but is given ${args.length}.`,
      format.at,
    );
  for (const [at, argument] of args.entries()) {
    const types = wanted[at] ?? [];
    if (argument.value.literal?.kind === "null" || types.some((type) => !surelyDiffer(argument.value.type, type)))
      continue;
    return reportMismatch(
      context,
      `The format needs ${alternatives(types.map(typeText))} here`,
      argument,
      undefined,
      types.at(-1),
    );
  }
}

function reportFault(context: Context, callee: Callee, args: readonly TypedArgument[], fault: Fault): void {
  const { label, definition } = callee;
  if (fault.kind === "count") return context.problem("invalid-call", countMessage(callee, args), callee.at);
  const culprit = args[fault.at];
  if (!culprit) return;
  switch (fault.kind) {
    case "name":
      return context.problem("invalid-call", `${label} has no argument named ${culprit.name}.`, culprit.at);
    case "keyword":
      return reportKeyword(context, callee, args, culprit, fault);
    case "step":
      return context.problem(
        "invalid-call",
        `${label} needs the interval written out, as in INTERVAL 1 ${fault.example}.`,
        culprit.at,
      );
    case "literal":
      return reportBadLiteral(context, culprit.at, fault.literal);
    case "ability":
      return reportMismatch(context, `${label} needs ${ABILITY_NEEDS[fault.ability]}`, culprit);
    case "clash":
      return reportClash(context, `${label} needs values of one type`, args[fault.other] ?? culprit, culprit);
    case "type": {
      const wanted = [...new Set(fault.wanted.flatMap(wantedNames))];
      const place = definition.kind === "operator" || args.length === 1 ? "" : ` as argument ${fault.at + 1}`;
      const types = fault.wanted.flatMap((accepts) => (accepts.kind === "types" ? accepts.types : []));
      const cast = types.find((type) => type !== BOOL);
      // What an operator needs on its right depends on what is on its left.
      const other = definition.kind === "operator" && args.length === 2 && fault.at === 1 && !args[0]?.keyword && cast;
      const need = `${label} needs ${alternatives(wanted)}${other ? " on its right" : place}`;
      return reportMismatch(context, need, culprit, other ? args[0] : undefined, cast);
    }
  }
}

function wantedNames(accepts: Accepted): string[] {
  if (accepts.kind === "types") return accepts.types.flatMap((type) => shortTypeName(type) ?? []);
  return [accepts.kind === "template" ? "an array" : "an INTERVAL"];
}

function countMessage({ definition, label }: Callee, args: readonly TypedArgument[]): string {
  // Signatures of one length differ only in their types.
  const forms = new Map<number, string>();
  for (const { parameters } of definition.signatures) {
    const names = parameters.map(({ name, optional, repeats }) =>
      repeats ? `${name}...` : optional ? `[${name}]` : name,
    );
    if (!forms.has(names.length)) forms.set(names.length, `${label}(${names.join(", ")})`);
  }
  return `The call has ${counted(args.length, "argument")}, and must be ${alternatives([...forms.values()])}.`;
}

function reportKeyword(
  context: Context,
  { label }: Callee,
  args: readonly TypedArgument[],
  { at, keyword = "" }: TypedArgument,
  { words, typed }: Fault & { kind: "keyword" },
): void {
  const need = `takes ${alternatives(words)}`;
  const operand = args.find((each) => each.keyword === undefined && each.value.type.kind !== "unknown");
  if (typed && operand)
    return context.problem(
      "type-mismatch",
      `On ${typeText(operand.value.type)} values, ${label} ${need}, not ${keyword}.`,
      at,
    );
  const bare = keyword.replace(/^["']|["']$/g, "");
  const match = words.includes(bare) ? bare : nearest(bare, words);
  const text = textAt(context, at);
  const isAlone = text.toUpperCase() === keyword && context.state.source.exact;
  const rewrite =
    match && isAlone
      ? { at: context.locate(at), title: `Change to ${match}`, safe: false, before: match, replaces: true }
      : undefined;
  const message =
    match === bare ? `${label} takes ${bare} without quotes.` : `${label} ${need}, not ${isAlone ? text : keyword}.`;
  context.problem("invalid-call", message, at, { rewrite });
}
