// What BigQuery converts unasked, and what a cast converts. Each answer is "no" only where that is sure.
import { betterLiteral, type Operand } from "./literals";
import type { StructType, Type } from "./type";
import {
  BIGNUMERIC,
  BOOL,
  BYTES,
  DATE,
  DATETIME,
  FLOAT64,
  GEOGRAPHY,
  INT64,
  INTERVAL,
  JSON_TYPE,
  NUMBERS,
  NUMERIC,
  STRING,
  surelyDiffer,
  TEMPORAL,
  TIME,
  TIMESTAMP,
  UNKNOWN,
} from "./type";

export const IMPOSSIBLE = Infinity;

/** BigQuery picks the signature that converts the fewest expressions, and among those the fewest literals. */
const COST = { literal: 1, expression: 1000, step: 0.1 };

const CASTS = new Map<Type, readonly Type[]>([
  [BOOL, [INT64, STRING]],
  [INT64, [BOOL, ...NUMBERS, STRING]],
  [NUMERIC, [...NUMBERS, STRING]],
  [BIGNUMERIC, [...NUMBERS, STRING]],
  [FLOAT64, [...NUMBERS, STRING]],
  [STRING, [BOOL, ...NUMBERS, BYTES, ...TEMPORAL, INTERVAL]],
  [BYTES, [STRING]],
  [DATE, [STRING, DATETIME, TIMESTAMP]],
  [DATETIME, [STRING, ...TEMPORAL]],
  [TIME, [STRING]],
  [TIMESTAMP, [STRING, ...TEMPORAL]],
  [INTERVAL, [STRING]],
]);

export function coerces(from: Operand, to: Type): boolean {
  return coercionCost(from, to) !== IMPOSSIBLE;
}

/** Zero where nothing is converted. The text of a literal is not looked at: see `badLiteral`. */
export function coercionCost(from: Operand, to: Type): number {
  const { type, literal } = from;
  if (type === to || type.kind === "unknown" || to.kind === "unknown") return 0;
  if (literal?.kind === "null") return COST.literal;
  if (type.kind === "scalar") return scalarCost(from, to);
  if (type.kind === "struct" && to.kind === "struct")
    return fitsByField(from, to, coerces) ? COST.literal * Number(surelyDiffer(type, to)) : IMPOSSIBLE;
  if (!surelyDiffer(type, to)) return 0;
  const fits = literal?.kind === "array" && to.kind === "array" && literal.parts.every((x) => coerces(x, to.element));
  return fits ? COST.literal : IMPOSSIBLE;
}

function scalarCost({ type, literal }: Operand, to: Type): number {
  const base = literal ? COST.literal : COST.expression;
  if (NUMBERS.includes(type) && NUMBERS.includes(to)) {
    const steps = NUMBERS.indexOf(to) - NUMBERS.indexOf(type);
    return steps > 0 || (literal && to !== INT64) ? base * (1 + Math.abs(steps) * COST.step) : IMPOSSIBLE;
  }
  const fits = type === DATE ? to === DATETIME : literal?.kind === "string" && TEMPORAL.includes(to);
  return fits ? base : IMPOSSIBLE;
}

/** The fields of a struct, each still a literal if it was written as one. */
export function fieldOperands({ type, literal }: Operand): readonly Operand[] {
  if (literal?.kind === "struct") return literal.parts;
  return type.kind === "struct" ? type.fields.columns : [];
}

function fitsByField(from: Operand, to: StructType, fits: (field: Operand, type: Type) => boolean): boolean {
  if (to.fields.open || (from.type.kind === "struct" && from.type.fields.open)) return true;
  const [fields, { columns }] = [fieldOperands(from), to.fields];
  return fields.length === columns.length && fields.every((field, at) => fits(field, columns[at]?.type ?? UNKNOWN));
}

export interface BadLiteral {
  readonly text: string;
  readonly type: Type;
  /** A text that would do. */
  readonly example: string;
}

/** The string literal, if there is one in the operand, that is no value of the type to which it is converted. */
export function badLiteral({ literal }: Operand, type: Type): BadLiteral | undefined {
  if (literal?.kind === "string") {
    const example = betterLiteral(literal.value, type);
    return example === undefined ? undefined : { text: literal.value, type, example };
  }
  if (literal?.kind !== "struct" || type.kind !== "struct" || type.fields.open) return undefined;
  return literal.parts.map((part, at) => badLiteral(part, type.fields.columns[at]?.type ?? UNKNOWN)).find(Boolean);
}

export function casts(from: Operand, to: Type): boolean {
  const { type } = from;
  if (coerces(from, to)) return true;
  if (type.kind === "struct") return to.kind === "struct" && fitsByField(from, to, casts);
  if (type.kind === "range") return to === STRING;
  return (type === STRING && to.kind === "range") || (CASTS.get(type)?.includes(to) ?? false);
}

/** What some clauses and functions ask of a type, whichever it is. */
export type Ability = "compared" | "ordered" | "grouped" | "partitioned" | "collected";

export function canBe(ability: Ability, type: Type): boolean {
  // Into an array, that is.
  if (ability === "collected") return type.kind !== "array";
  switch (type.kind) {
    case "scalar":
      return type !== JSON_TYPE && type !== GEOGRAPHY && !(ability === "partitioned" && type === FLOAT64);
    case "array":
      return (ability === "grouped" || ability === "partitioned") && canBe(ability, type.element);
    case "struct":
      return ability !== "ordered" && type.fields.columns.every((field) => canBe(ability, field.type));
    default:
      return true;
  }
}
