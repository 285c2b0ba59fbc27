// A problem of types, with the expressions that it is about.
import { counted } from "../../text/plural";
import type { Span } from "../../text/span";
import { casts, type Ability, type BadLiteral } from "../../types/coercion";
import type { Operand } from "../../types/literals";
import { exactTypeName, readableTypeName } from "../../types/spelling";
import { supertypeOf } from "../../types/supertype";
import { fieldsIn, INT64, NUMBERS, UNKNOWN, type Type } from "../../types/type";
import type { Context } from "../context";
import { copyChain } from "../model/fields";
import type { Value } from "../model/value";
import type { FoundType, Rewrite, SqlProblem } from "../resolution";

/** An expression or a column, with its place in the text. */
export interface Typed {
  readonly at: Span;
  readonly value: Value;
  /** What a message calls it, if not by its text. It cannot be cast where it stands then. */
  readonly subject?: string;
}

const LONGEST_SUBJECT = 40;

export const ABILITY_NEEDS: Readonly<Record<Ability, string>> = {
  compared: "a type that can be compared",
  ordered: "a type that has an order",
  grouped: "a type that can be grouped",
  partitioned: "a type that can be grouped, other than FLOAT64",
  collected: "elements that are no arrays",
};

/** `need` is the first half of a sentence. The finding stands at the culprit, and offers to cast that to `wanted`. */
export function reportMismatch(context: Context, need: string, culprit: Typed, other?: Typed, wanted?: Type): void {
  if (!context.state.reportsProblems) return;
  const parties = other ? [other, culprit].sort((a, b) => a.at.start - b.at.start) : [culprit];
  context.problem("type-mismatch", need, culprit.at, {
    found: parties.map((party, at) => foundType(context, party, parties[1 - at]?.value.type)),
    rewrite: wanted && conversion(context, culprit, wanted),
  });
}

export function reportBadLiteral(
  context: Context,
  at: Span,
  { text, type, example }: BadLiteral,
  more?: Partial<SqlProblem>,
): void {
  const message = `'${shortened(text)}' is no ${typeText(type)}. One is written like '${example}'.`;
  context.problem("type-mismatch", message, at, { isAboutValue: true, ...more });
}

export function typeText(type: Type): string {
  return readableTypeName(type) ?? "of unknown type";
}

export function textAt(context: Context, { start, end }: Span): string {
  return shortened(context.state.source.text.slice(start, Math.min(end, start + 10 * LONGEST_SUBJECT)));
}

function shortened(text: string): string {
  const line = text.replace(/\s+/g, " ");
  return line.length > LONGEST_SUBJECT ? `${line.slice(0, LONGEST_SUBJECT - 3).trimEnd()}...` : line;
}

function foundType(
  context: Context,
  { at, value, subject = textAt(context, at) }: Typed,
  other: Type | undefined,
): FoundType {
  const found = { subject, type: typeText(value.type) + difference(value.type, other) };
  for (const step of copyChain(value)) {
    if (step.type !== value.type) break;
    const made = context.pass.expressions.get(step);
    // An expression that the finding points at needs no second pointer.
    if (made)
      return made.at.start === at.start || made.at.end === at.end
        ? found
        : { ...found, origin: made.context.locate(made.at) };
    if (step.kind === "stored" && step.column) return { ...found, origin: { table: step.table, column: step.column } };
  }
  return found;
}

/** What sets a struct apart from another, where both are too long to print. */
function difference(type: Type, other: Type = UNKNOWN): string {
  const [ours, theirs] = [fieldsIn(type), fieldsIn(other)];
  if (!ours || !theirs || typeText(type) !== typeText(other)) return "";
  if (ours.columns.length !== theirs.columns.length) return ` of ${counted(ours.columns.length, "field")}`;
  const at = ours.columns.findIndex((field, at) => !supertypeOf([field, theirs.columns[at] ?? field]));
  const field = ours.columns[at];
  return field ? ` whose field ${at + 1} is ${`${field.name} ${typeText(field.type)}`.trim()}` : "";
}

function conversion(context: Context, { at, value, subject }: Typed, wanted: Type): Rewrite | undefined {
  const name = wanted.kind === "scalar" ? exactTypeName(wanted) : undefined;
  if (!name || subject !== undefined || !context.state.source.exact || !casts(value, wanted)) return undefined;
  const place = { at: context.locate(at), safe: false };
  const number = unquoted(value, wanted);
  if (number) return { ...place, title: `Change to ${number}`, before: number, replaces: true };
  if (value.literal?.kind === "string" && NUMBERS.includes(wanted)) return undefined;
  return { ...place, title: `Cast to ${name}`, before: "CAST(", after: ` AS ${name})` };
}

function unquoted({ literal }: Operand, wanted: Type): string | undefined {
  const form = wanted === INT64 ? /^\d+$/ : /^\d+(\.\d+)?$/;
  return literal?.kind === "string" && NUMBERS.includes(wanted) && form.test(literal.value) ? literal.value : undefined;
}
