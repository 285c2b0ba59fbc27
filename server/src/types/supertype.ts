// The one type to which the branches of a CASE, the arguments of COALESCE or the columns of a UNION are converted.
import { coerces, fieldOperands } from "./coercion";
import { betterLiteral, type Operand } from "./literals";
import {
  ANY_STRUCT,
  arrayOf,
  BIGNUMERIC,
  DATE,
  DATETIME,
  FLAT,
  FLOAT64,
  INT64,
  isFlat,
  NUMBERS,
  NUMERIC,
  structOf,
  surelyDiffer,
  TEMPORAL,
  UNKNOWN,
  type Type,
} from "./type";

/** Nothing if there surely is none. The first struct names the fields. */
export function supertypeOf(all: readonly Operand[]): Type | undefined {
  const operands = all.filter(({ literal }) => literal?.kind !== "null");
  const [first] = operands;
  if (!first) return INT64;
  if (operands.every(({ type }) => type === first.type)) return first.type;
  const known = operands.filter(({ type }) => type.kind !== "unknown");
  const kind = known[0]?.type.kind;
  if (!kind) return operands.some(({ type }) => isFlat(type)) ? FLAT : UNKNOWN;
  if (known.some(({ type }) => type.kind !== kind)) return undefined;
  if (kind === "struct") return commonStruct(operands, known);
  if (kind !== "scalar") return commonContainer(operands, known);
  const type = commonScalar(known);
  return type && known.length < operands.length && mayWiden(type, known) ? FLAT : type;
}

/** What is sure of a column of unknown type into which the operand fits. */
export function typeHolding(operand: Operand): Type {
  return supertypeOf([{ type: UNKNOWN }, operand]) ?? UNKNOWN;
}

/** Two operands that have no supertype, out of several that have none. */
export function firstClash(operands: readonly Operand[]): [number, number] {
  // A binary search, since a CASE may have thousands of branches.
  let [fits, fails] = [0, operands.length - 1];
  while (fails - fits > 1) {
    const middle = (fits + fails) >> 1;
    if (supertypeOf(operands.slice(0, middle + 1))) fits = middle;
    else fails = middle;
  }
  const culprit = operands.slice(fails, fails + 1);
  const other = operands.findIndex((operand) => !supertypeOf([operand, ...culprit]));
  return [Math.max(other, 0), fails];
}

function commonScalar(operands: readonly Operand[]): Type | undefined {
  const expressions = operands.filter(({ literal }) => !literal);
  const types = new Set((expressions.length > 0 ? expressions : operands).map(({ type }) => type));
  // An integer and a literal such as 1.5 meet in FLOAT64, though the literal would also fit a NUMERIC.
  const candidates = [...types, FLOAT64, DATETIME];
  return candidates.find((candidate) => operands.every((operand) => coerces(operand, candidate)));
}

/** Whether a further operand could make the supertype another. */
function mayWiden(type: Type, operands: readonly Operand[]): boolean {
  if (type === INT64 || type === NUMERIC || type === BIGNUMERIC || type === DATE) return true;
  if (NUMBERS.includes(type)) return operands.every((operand) => operand.literal || operand.type !== type);
  const readsAs = (other: Type): boolean =>
    operands.every(({ literal }) => literal?.kind === "string" && !betterLiteral(literal.value, other));
  return TEMPORAL.some(readsAs);
}

/** Arrays and ranges do not coerce, except that an array of literals takes its partner's type. */
function commonContainer(operands: readonly Operand[], known: readonly Operand[]): Type | undefined {
  const fixed = known.filter(({ literal }) => !literal);
  const [model] = fixed;
  if (model && !known.every((operand) => coerces(operand, model.type))) return undefined;
  if (model?.type.kind === "range") return model.type;
  if (model?.type.kind === "array" && model.type.element.kind === "scalar") return model.type;
  const elements = operands.flatMap(elementOperands);
  const element = supertypeOf(elements);
  if (!element) return undefined;
  return model && surelyDiffer(model.type, arrayOf(element)) ? model.type : arrayOf(element);
}

/** The elements of an array, each still a literal if it was written as one. */
export function elementOperands({ type, literal }: Operand): readonly Operand[] {
  if (literal?.kind === "array") return literal.parts;
  return literal?.kind === "null" ? [] : [{ type: type.kind === "array" ? type.element : UNKNOWN }];
}

function commonStruct(operands: readonly Operand[], known: readonly Operand[]): Type | undefined {
  const closed = known.filter(({ type }) => type.kind === "struct" && !type.fields.open).map(fieldOperands);
  const [model = []] = closed;
  if (closed.some((fields) => fields.length !== model.length)) return undefined;
  const unseen = closed.length < operands.length ? [{ type: UNKNOWN }] : [];
  const types = model.map((_, at) => supertypeOf([...closed.flatMap((fields) => fields[at] ?? []), ...unseen]));
  if (types.includes(undefined)) return undefined;
  const first = operands[0]?.type;
  if (first?.kind !== "struct") return ANY_STRUCT;
  const { fields } = first;
  const columns = fields.columns.map((field, at) => ({
    ...field,
    type: (fields.open ? supertypeOf([field, { type: UNKNOWN }]) : types[at]) ?? UNKNOWN,
  }));
  return structOf({ ...fields, columns });
}
