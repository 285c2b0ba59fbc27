// Finds the signature that a call means, and with it the type of the result, or says why there is none.
import { getOrCreate } from "../text/maps";
import { badLiteral, canBe, coerces, coercionCost, IMPOSSIBLE, type Ability, type BadLiteral } from "./coercion";
import { isAmong } from "./keywords";
import type { Operand } from "./literals";
import type { Accepted, Parameter, Signature } from "./signature";
import { elementOperands, firstClash, supertypeOf } from "./supertype";
import { ANY_STRUCT, arrayOf, FLAT, INTERVAL, isFlat, isWhollyKnown, surelyDiffer, UNKNOWN, type Type } from "./type";

/** Those that are given by position come first. */
export interface Argument extends Operand {
  /** In lower case, if it is given by name. */
  readonly name?: string | undefined;
  /** In upper case: the word that stands where a keyword must, or the part of `INTERVAL 1 DAY`. */
  readonly keyword?: string | undefined;
  readonly lambda?: boolean;
}

export interface Match {
  /** Unknown after a fault. */
  readonly type: Type;
  /** The parameter of each argument, as far as any signature has that many. */
  readonly parameters: readonly (Parameter | undefined)[];
  readonly fault?: Fault | undefined;
}

/** `at` and `other` are positions among the arguments. */
export type Fault =
  | { readonly kind: "count" }
  | { readonly kind: "name"; readonly at: number }
  /** With `typed`, the word would do for arguments of other types. */
  | { readonly kind: "keyword"; readonly at: number; readonly words: readonly string[]; readonly typed: boolean }
  /** The argument is not of the form `INTERVAL 1 DAY`. */
  | { readonly kind: "step"; readonly at: number; readonly example: string }
  | { readonly kind: "type"; readonly at: number; readonly wanted: readonly Accepted[] }
  | { readonly kind: "clash"; readonly at: number; readonly other: number }
  | { readonly kind: "ability"; readonly at: number; readonly ability: Ability }
  | { readonly kind: "literal"; readonly at: number; readonly literal: BadLiteral };

interface Candidate {
  readonly signature: Signature;
  readonly parameters: readonly (Parameter | undefined)[];
  cost: number;
}

const ANY_ARRAY = arrayOf(UNKNOWN);

/** Most calls have a few arguments of scalar types, and a project repeats the same few such calls. */
const PLAIN_MATCHES = new Map<readonly Signature[], Map<number, Match>>();
const MOST_PLAIN_ARGUMENTS = 3;
/** Each scalar type, and the two unknown ones, get a number when they are first met. There are fewer than 64. */
const TYPE_NUMBERS = new Map<Type | boolean, number>();
const LITERAL_NUMBERS = { null: 1, number: 2, string: undefined, array: undefined, struct: undefined };

export function matchCall(signatures: readonly Signature[], args: readonly Argument[]): Match {
  const key = plainKey(args);
  if (key === undefined) return findMatch(signatures, args);
  const matches = getOrCreate(PLAIN_MATCHES, signatures, () => new Map<number, Match>());
  return getOrCreate(matches, key, () => findMatch(signatures, args));
}

/** All that the match depends on, unless that includes a text or a compound type. */
function plainKey(args: readonly Argument[]): number | undefined {
  if (args.length > MOST_PLAIN_ARGUMENTS) return undefined;
  let key = 1;
  for (const { type, literal, name, keyword, lambda } of args) {
    if (lambda || name !== undefined || keyword !== undefined) return undefined;
    const literalNumber = literal ? LITERAL_NUMBERS[literal.kind] : 0;
    if (literalNumber === undefined || (type.kind !== "scalar" && type.kind !== "unknown")) return undefined;
    const typeNumber = getOrCreate(TYPE_NUMBERS, type.kind === "scalar" ? type : type.flat, () => TYPE_NUMBERS.size);
    key = (key * 64 + typeNumber) * 4 + literalNumber;
  }
  return key;
}

function findMatch(signatures: readonly Signature[], args: readonly Argument[]): Match {
  const callable: Candidate[] = [];
  for (const signature of signatures) {
    const parameters = pairArguments(signature, args);
    if (parameters) callable.push({ signature, parameters, cost: 0 });
  }
  const [first] = callable;
  if (!first) return { type: UNKNOWN, parameters: [], fault: shapeFault(signatures, args) };
  const failed = (fault: Fault): Match => ({ type: UNKNOWN, parameters: first.parameters, fault });
  const keyword = keywordFault(callable, args, false);
  if (keyword) return failed(keyword);
  for (const [at, argument] of args.entries()) {
    const accepts = argument.keyword === undefined ? first.parameters[at]?.accepts : undefined;
    if (accepts?.kind === "step")
      return failed({ kind: "step", at, example: accepts.words.includes("DAY") ? "DAY" : "HOUR" });
  }

  const isGradual = args.some(
    ({ type }, at) => isUnsettled(type) && callable.some(({ parameters }) => looksAtType(parameters[at])),
  );
  let candidates = callable.filter(
    ({ signature: { requires } }) => !requires || isGradual || args.some(({ type }) => mentions(type, requires)),
  );
  for (const [at, argument] of args.entries()) {
    const fitting = candidates.filter((each) => (each.cost += costOf(argument, each.parameters[at])) !== IMPOSSIBLE);
    if (fitting.length === 0) {
      const wanted = (at === 0 ? callable : candidates).flatMap(({ parameters }) => parameters[at]?.accepts ?? []);
      return failed({ kind: "type", at, wanted });
    }
    candidates = fitting;
  }
  // An unknown argument could be of any type, so every signature that is left may be the one.
  if (!isGradual) {
    const best = candidates.reduce((best, each) => (each.cost < best.cost ? each : best));
    const match = complete(best, args);
    // A NULL is of whichever type takes the date part.
    const operand = args.find(({ keyword }) => keyword === undefined);
    if (match.fault?.kind !== "keyword" || operand?.literal?.kind !== "null") return match;
  }
  const outcomes = candidates.map((candidate) => complete(candidate, args));
  const fitting = outcomes.filter(({ fault }) => !fault);
  const [chosen = outcomes[0] as Match, ...others] = fitting;
  return others.length === 0 ? chosen : { ...chosen, type: fitting.map(({ type }) => type).reduce(eitherType) };
}

function pairArguments(
  { parameters, open }: Signature,
  args: readonly Argument[],
): Candidate["parameters"] | undefined {
  const repeatsFrom = parameters.findIndex(({ repeats }) => repeats);
  const period = repeatsFrom < 0 ? 0 : parameters.findLastIndex(({ repeats }) => repeats) + 1 - repeatsFrom;
  const paired: (Parameter | undefined)[] = [];
  let positional = 0;
  for (const { name, lambda = false } of args) {
    const at =
      period > 0 && positional > repeatsFrom ? repeatsFrom + ((positional - repeatsFrom) % period) : positional;
    const parameter = name === undefined ? parameters[at] : parameters.find((each) => each.named && each.name === name);
    if (parameter ? parameter.lambda !== lambda : !open) return undefined;
    if (name === undefined) positional++;
    paired.push(parameter);
  }
  if (period > 1 && positional > repeatsFrom && (positional - repeatsFrom) % period !== 0) return undefined;
  return parameters.every((parameter) => parameter.optional || paired.includes(parameter)) ? paired : undefined;
}

function shapeFault(signatures: readonly Signature[], args: readonly Argument[]): Fault {
  const isTaken = (name: string): boolean =>
    signatures.some(({ open, parameters }) => open || parameters.some((each) => each.named && each.name === name));
  const at = args.findIndex(({ name }) => name !== undefined && !isTaken(name));
  return at < 0 ? { kind: "count" } : { kind: "name", at };
}

function isUnsettled(type: Type): boolean {
  return type.kind === "unknown" || ("element" in type && type.element.kind === "unknown");
}

function looksAtType(parameter: Parameter | undefined): boolean {
  const accepts = parameter?.accepts;
  return accepts?.kind === "types" ? accepts.types[0] !== UNKNOWN : accepts?.kind === "template";
}

function mentions(type: Type, scalar: Type): boolean {
  return type === scalar || (type.kind === "array" && type.element === scalar);
}

function keywordFault(candidates: readonly Candidate[], args: readonly Argument[], typed: boolean): Fault | undefined {
  for (const [at, { keyword }] of args.entries()) {
    if (keyword === undefined) continue;
    const sets = candidates.map(({ parameters }) => parameters[at]?.accepts);
    if (sets.some((set) => !set || !("words" in set) || isAmong(keyword, set.words))) continue;
    const words = [...new Set(sets.flatMap((set) => (set && "words" in set ? set.words : [])))];
    return { kind: "keyword", at, words, typed };
  }
  return undefined;
}

function costOf(argument: Argument, parameter: Parameter | undefined): number {
  const accepts = parameter?.accepts;
  if (!accepts || accepts.kind === "keyword") return 0;
  if (accepts.kind === "template") return accepts.inArray ? coercionCost(argument, ANY_ARRAY) : 0;
  if (accepts.kind !== "types") return coercionCost(argument, INTERVAL);
  let least = IMPOSSIBLE;
  for (const type of accepts.types) least = Math.min(least, coercionCost(argument, type));
  return least > 0 && parameter?.uncoerced ? IMPOSSIBLE : least;
}

/** Checks what choosing the signature did not look at: templates, keywords and the text of literals. */
function complete(candidate: Candidate, args: readonly Argument[]): Match {
  const { signature, parameters } = candidate;
  const template = bindTemplate(parameters, args);
  const fault =
    "fault" in template
      ? template.fault
      : (keywordFault([candidate], args, true) ?? literalFault(parameters, args, template));
  return { type: fault || "fault" in template ? UNKNOWN : signature.result(template), parameters, fault };
}

function bindTemplate(parameters: Candidate["parameters"], args: readonly Argument[]): Type | { fault: Fault } {
  const operands: Operand[] = [];
  const places: number[] = [];
  for (const [at, argument] of args.entries()) {
    const accepts = parameters[at]?.accepts;
    if (accepts?.kind !== "template") continue;
    for (const operand of accepts.inArray ? elementOperands(argument) : [argument]) {
      operands.push(operand);
      places.push(at);
    }
  }
  const type = supertypeOf(operands);
  if (!type) {
    const [other = 0, at = 0] = firstClash(operands).map((index) => places[index]);
    return { fault: { kind: "clash", at, other } };
  }
  for (const [at, argument] of args.entries()) {
    const accepts = parameters[at]?.accepts;
    if (accepts?.kind !== "template") continue;
    if (accepts.ability && !canBe(accepts.ability, type) && argument.literal?.kind !== "null")
      return { fault: { kind: "ability", at, ability: accepts.ability } };
    // An array of integers does not become one of floats.
    if (accepts.inArray && !coerces(argument, arrayOf(type)))
      return { fault: { kind: "clash", at, other: places.find((place) => place !== at) ?? at } };
  }
  return type;
}

function literalFault(
  parameters: Candidate["parameters"],
  args: readonly Argument[],
  template: Type,
): Fault | undefined {
  for (const [at, argument] of args.entries()) {
    const accepts = argument.literal && parameters[at]?.accepts;
    if (!accepts || "words" in accepts) continue;
    const types = accepts.kind === "types" ? accepts.types.filter((type) => coerces(argument, type)) : [template];
    const faults = types.map((type) => badLiteral(argument, type));
    if (faults[0] && !faults.includes(undefined)) return { kind: "literal", at, literal: faults[0] };
  }
  return undefined;
}

/** What is sure of a result that has one of two types. */
function eitherType(a: Type, b: Type): Type {
  if (a === b || (isWhollyKnown(a) && isWhollyKnown(b) && !surelyDiffer(a, b))) return a;
  if (a.kind === "array" && b.kind === "array") return arrayOf(eitherType(a.element, b.element));
  if (a.kind === "struct" && b.kind === "struct") return ANY_STRUCT;
  return isFlat(a) && isFlat(b) ? FLAT : UNKNOWN;
}
