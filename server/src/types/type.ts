// BigQuery's types, any part of which may be unknown. They are plain data, and share their parts.

export type Type = ScalarType | ArrayType | RangeType | StructType | UnknownType;

export interface ScalarType {
  readonly kind: "scalar";
  readonly name: string;
}

export interface ArrayType {
  readonly kind: "array";
  readonly element: Type;
}

export interface RangeType {
  readonly kind: "range";
  readonly element: Type;
}

export interface StructType {
  readonly kind: "struct";
  readonly fields: Fields;
  /** How many types it has when written out, and how deep they nest. */
  readonly size: number;
  readonly depth: number;
}

/** Fits everywhere, and so raises nothing. */
export interface UnknownType {
  readonly kind: "unknown";
  /** It is neither a struct nor an array of structs. */
  readonly flat: boolean;
}

/** The fields of a struct, or the columns of a table. Two that are deeply equal resolve every query alike. */
export interface Fields {
  /** Those that are known to exist. Their order is the real one only when there are no others. */
  readonly columns: readonly Field[];
  /** There may be others. */
  readonly open: boolean;
  /** Names, in lower case, that are surely not among the others. */
  readonly absent?: readonly string[];
}

export interface Field {
  /** Empty for an anonymous field. */
  readonly name: string;
  readonly type: Type;
  /** Where there may be others, the end from which its position is fixed: only known fields stand between. */
  readonly anchor?: "start" | "end";
}

/** `STRUCT(s AS l, s AS r)` doubles a type, so a short query can make one that nothing could print or compare. */
const TYPE_LIMITS = { size: 10_000, depth: 32 };

const scalar = (name: string): ScalarType => ({ kind: "scalar", name });

/** There is one object for each scalar type, so `===` compares them. */
export const BOOL = scalar("BOOL");
export const INT64 = scalar("INT64");
export const NUMERIC = scalar("NUMERIC");
export const BIGNUMERIC = scalar("BIGNUMERIC");
export const FLOAT64 = scalar("FLOAT64");
export const STRING = scalar("STRING");
export const BYTES = scalar("BYTES");
export const DATE = scalar("DATE");
export const DATETIME = scalar("DATETIME");
export const TIME = scalar("TIME");
export const TIMESTAMP = scalar("TIMESTAMP");
export const INTERVAL = scalar("INTERVAL");
export const JSON_TYPE = scalar("JSON");
export const GEOGRAPHY = scalar("GEOGRAPHY");

export const UNKNOWN: UnknownType = { kind: "unknown", flat: false };
export const FLAT: UnknownType = { kind: "unknown", flat: true };
export const NO_KNOWN_FIELDS: Fields = { columns: [], open: true };
export const ANY_STRUCT = structOf(NO_KNOWN_FIELDS);

/** Each coerces to those after it. */
export const NUMBERS: readonly Type[] = [INT64, NUMERIC, BIGNUMERIC, FLOAT64];
/** The types that a string literal can stand for. */
export const TEMPORAL: readonly Type[] = [DATE, DATETIME, TIME, TIMESTAMP];
export const SCALARS = [BOOL, ...NUMBERS, STRING, BYTES, ...TEMPORAL, INTERVAL, JSON_TYPE, GEOGRAPHY];

export function arrayOf(element: Type): ArrayType {
  // There are no arrays of arrays, so nothing is known of one. This also bounds the depth.
  return { kind: "array", element: element.kind === "array" ? element.element : element };
}

export function rangeOf(element: Type): RangeType {
  return { kind: "range", element };
}

/** Past the limits it keeps the names of its fields, and forgets the structs within them. */
export function structOf(fields: Fields): StructType {
  let [size, depth] = [1, 0];
  for (const { type } of fields.columns) {
    const inner = structIn(type);
    size += inner?.size ?? 1;
    depth = Math.max(depth, inner?.depth ?? 0);
  }
  const fits = depth === 0 || (size <= TYPE_LIMITS.size && depth < TYPE_LIMITS.depth);
  if (fits) return { kind: "struct", fields, size, depth: depth + 1 };
  const columns = fields.columns.map((field) => (structIn(field.type) ? { ...field, type: UNKNOWN } : field));
  return structOf({ ...fields, columns });
}

/** The struct that a type is, or is an array of. */
export function structIn(type: Type): StructType | undefined {
  const element = elementOf(type);
  return element.kind === "struct" ? element : undefined;
}

/** The fields of a struct, or of the elements of an array. */
export function fieldsIn(type: Type): Fields | undefined {
  return structIn(type)?.fields;
}

/** Anything but an array is given back as it is. */
export function elementOf(type: Type): Type {
  return type.kind === "array" ? type.element : type;
}

/** The same array, or lack of one, round another type. */
export function withElement(type: Type, element: Type): Type {
  return type.kind === "array" ? arrayOf(element) : element;
}

/** Whether the value, or each of its elements, surely is no struct. */
export function isFlat(type: Type): boolean {
  const element = elementOf(type);
  return element.kind === "unknown" ? element.flat : element.kind !== "struct";
}

export function isWhollyKnown(type: Type): boolean {
  if (type.kind === "struct") return !type.fields.open && type.fields.columns.every(({ type }) => isWhollyKnown(type));
  return type.kind === "scalar" || (type.kind !== "unknown" && isWhollyKnown(type.element));
}

/** Whether no filling in of the unknown parts could make them one type. As in BigQuery, field names do not count. */
export function surelyDiffer(a: Type, b: Type): boolean {
  if (a === b || a.kind === "unknown" || b.kind === "unknown") return false;
  if (a.kind === "scalar") return b.kind !== "scalar" || a.name !== b.name;
  if (a.kind !== "struct") return b.kind !== a.kind || surelyDiffer(a.element, b.element);
  if (b.kind !== "struct") return true;
  if (a.fields.open || b.fields.open) return false;
  const [ours, theirs] = [a.fields.columns, b.fields.columns];
  return ours.length !== theirs.length || ours.some(({ type }, at) => surelyDiffer(type, theirs[at]?.type ?? UNKNOWN));
}

/** The same names, of which nothing else is known. */
export function withoutTypes(fields: Fields): Fields {
  const forget = (type: Type): Type => {
    const inner = fieldsIn(type);
    return inner ? withElement(type, structOf(withoutTypes(inner))) : isFlat(type) ? FLAT : UNKNOWN;
  };
  return { ...fields, columns: fields.columns.map((field) => ({ ...field, type: forget(field.type) })) };
}
