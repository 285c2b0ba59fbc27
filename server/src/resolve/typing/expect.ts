// What a clause or an expression asks of the types in it. Each check says whether they fit, and reports it if not.
import { badLiteral, canBe, coerces, type Ability } from "../../types/coercion";
import { firstClash, supertypeOf } from "../../types/supertype";
import { BOOL, type Type } from "../../types/type";
import type { Context } from "../context";
import { ABILITY_NEEDS, reportBadLiteral, reportMismatch, typeText, type Typed } from "./report";

/** `asker` is what needs the type, such as `WHERE` or `The column id`. */
export function expectType(context: Context, asker: string, typed: Typed, type: Type): boolean {
  if (coerces(typed.value, type)) return expectValidLiteral(context, typed, type);
  // A number cast to BOOL is seldom what a condition meant.
  reportMismatch(context, `${asker} needs ${typeText(type)}`, typed, undefined, type === BOOL ? undefined : type);
  return false;
}

export function expectValidLiteral(context: Context, { at, value }: Typed, type: Type): boolean {
  const bad = value.literal && badLiteral(value, type);
  if (bad) reportBadLiteral(context, at, bad);
  return !bad;
}

export function expectAbility(context: Context, asker: string, typed: Typed, ability: Ability): boolean {
  const fits = canBe(ability, typed.value.type);
  if (!fits) reportMismatch(context, `${asker} needs ${ABILITY_NEEDS[ability]}`, typed);
  return fits;
}

/** Gives the supertype, or nothing after a fault. `need` is the first half of the message. */
export function expectSupertype(context: Context, need: string, all: readonly Typed[]): Type | undefined {
  const values = all.map(({ value }) => value);
  const type = supertypeOf(values);
  if (type) return all.every((typed) => expectValidLiteral(context, typed, type)) ? type : undefined;
  const [first, second] = firstClash(values).map((at) => all[at]);
  if (first && second) reportClash(context, need, first, second);
  return undefined;
}

/** Of two that clash, a literal is the likelier to be wrong, and otherwise the later. */
export function reportClash(context: Context, need: string, first: Typed, second: Typed): void {
  const [culprit, other] = first.value.literal && !second.value.literal ? [first, second] : [second, first];
  reportMismatch(context, need, culprit, other, other.value.type);
}
