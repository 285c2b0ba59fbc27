// Values form the graph along which lineage flows. Making one takes constant time; sources are collected at the end.
// The graph shares its nodes, and has cycles where a loop or a recursive CTE feeds itself.
import type { DirectSubtype, IndirectSubtype } from "../../graph/model";
import type { Literal } from "../../types/literals";
import { supertypeOf } from "../../types/supertype";
import { isFlat, UNKNOWN, type Type } from "../../types/type";
import type { TableSchema } from "../catalog";
import type { SqlSpan } from "../resolution";
import type { Row } from "./row";

export type Value = Stored | Struct | Computed | PassThrough | Empty | Unknown;

/** A value that names the fields of the values made from it. */
type Template = Stored | Struct;

export interface Shape {
  readonly type: Type;
  readonly template?: Template | undefined;
  /** Several structs were merged, so the fields have the types that `type` gives them, and not the template's. */
  readonly mixed?: boolean | undefined;
}

interface Node extends Shape {
  readonly literal?: Literal | undefined;
  /** The fields, once they have been asked for. */
  row?: Row;
}

/** A column or field of a permanent table; with an empty `column`, the table. */
export interface Stored extends Node {
  readonly kind: "stored";
  readonly table: string;
  readonly column: string;
  readonly fields: TableSchema | undefined;
  inferred?: Map<string, Stored>;
}

export interface Struct extends Node {
  readonly kind: "struct";
  readonly row: Row;
}

/** Every part of the result depends on all of every input or, with `json`, on that part of it. */
export interface Computed extends Node {
  readonly kind: "computed";
  readonly via: DirectSubtype | IndirectSubtype;
  readonly masks: boolean;
  readonly inputs: readonly Value[];
  readonly json?: JsonPart;
}

export interface JsonPart {
  /** Dotted, and empty for the whole. */
  readonly path: string;
  /** The result is the JSON there, rather than a scalar. */
  readonly isDocument: boolean;
}

/** One of the inputs, passed on with its fields apart. */
export interface PassThrough extends Node {
  readonly kind: "passed";
  readonly via: DirectSubtype;
  /** Absent until they are needed, for a field of another passed value. */
  inputs: Value[] | undefined;
  /** What chooses among the inputs. */
  readonly chooser: Value | undefined;
  readonly field?: { readonly of: PassThrough; readonly key: FieldKey };
  /** It is a `LoopValue`, or a field of one. */
  readonly cyclic?: boolean | undefined;
  /** Direct lineage follows the first input alone, and indirect lineage the second. */
  readonly split?: boolean | undefined;
  readonly step?: StepMark | undefined;
  projections?: Map<string, PassThrough>;
}

/** NULL, or a column that nothing has filled. */
export interface Empty extends Node {
  readonly kind: "empty";
}

export interface Unknown extends Node {
  readonly kind: "unknown";
  readonly reason: string;
  readonly candidates: readonly Value[];
}

/** Structs pair their fields by position, so a key has one wherever it is known. */
export interface FieldKey {
  readonly name: string;
  readonly index?: number | undefined;
}

export interface StepMark {
  readonly at: SqlSpan;
  readonly name: string | undefined;
  readonly empty: boolean;
}

export const NOTHING: Value = { kind: "empty", type: UNKNOWN };

export function shapeOf(value: Value): Shape {
  return { type: value.type, template: templateOf(value), mixed: value.mixed };
}

export function templateOf(value: Value): Template | undefined {
  if (value.kind === "stored") return isFlat(value.type) ? undefined : value;
  return value.kind === "struct" ? value : value.template;
}

export function empty({ type, template }: Shape): Value {
  return { kind: "empty", type, template };
}

export function unknown(reason: string, candidates: readonly Value[] = []): Value {
  return { kind: "unknown", type: UNKNOWN, reason, candidates };
}

/** Every range variable is a struct, and few are asked for their type, so that is worked out late. */
class BuiltStruct implements Struct {
  readonly kind = "struct";

  constructor(
    readonly row: Row,
    readonly literal: Literal | undefined,
  ) {}

  get type(): Type {
    return this.row.type;
  }
}

export function struct(row: Row, literal?: Literal): Struct {
  return new BuiltStruct(row, literal);
}

export function literalValue(type: Type, literal: Literal, inputs: readonly Value[] = []): Value {
  return { kind: "computed", type, via: "TRANSFORMATION", masks: false, inputs, literal };
}

export function withoutLiteral(value: Value): Value {
  if (value.kind === "struct") return struct(value.row);
  return isEmpty(value) ? { ...value, literal: undefined } : passThrough([value], shapeOf(value));
}

export function computed(
  inputs: readonly Value[],
  type: Type = UNKNOWN,
  via: Computed["via"] = "TRANSFORMATION",
  masks = false,
): Value {
  return { kind: "computed", type, via, masks, inputs };
}

export function jsonPart(input: Value, json: JsonPart, type: Type = UNKNOWN): Value {
  return { kind: "computed", type, via: "TRANSFORMATION", masks: false, inputs: [input], json };
}

export function indirect(subtype: IndirectSubtype, inputs: readonly Value[]): Value {
  return inputs.length === 0 ? NOTHING : computed(inputs, UNKNOWN, subtype);
}

/** Several influences as one. */
export function mergeInfluences(values: readonly Value[]): Value {
  const inputs = values.filter((value) => value !== NOTHING);
  return inputs.length > 1 ? computed(inputs, UNKNOWN, "IDENTITY") : (inputs[0] ?? NOTHING);
}

export function passThrough(
  inputs: Value[],
  shape: Shape,
  via: DirectSubtype = "IDENTITY",
  chooser?: Value,
): PassThrough {
  return { kind: "passed", type: shape.type, template: shape.template, mixed: shape.mixed, via, inputs, chooser };
}

/** The same lineage under another type or other field names. */
export function withShape(value: Value, shape: Shape): Value {
  return value.kind === "empty" ? empty(shape) : passThrough([value], shape);
}

/** Any one of the values. The first that is more than a bare NULL names the fields. */
export function oneOf(values: Value[], via: DirectSubtype = "IDENTITY", chooser?: Value): Value {
  const [first = NOTHING] = values;
  if (via === "IDENTITY" && !chooser && values.every((value) => value === first)) return first;
  return passThrough(values, commonShape(values), via, chooser);
}

/** `type` is that of the result, where it is not just the supertype. */
export function commonShape(values: readonly Value[], type = supertypeOf(values) ?? UNKNOWN): Shape {
  const shaped = values.filter((value) => !isEmpty(value) || (!value.literal && value.type.kind !== "unknown"));
  const template = shaped[0] && templateOf(shaped[0]);
  const mixed = template && shaped.some((value) => value.mixed || templateOf(value) !== template);
  return { type, template, mixed };
}

export function isEmpty(value: Value): boolean {
  // A step is only a label, and must not change what is inferred.
  return value.kind === "empty" || (value.kind === "passed" && value.step?.empty === true);
}

/** A value in a loop or a recursive CTE, which later gains an input that is computed from itself. */
export interface LoopValue {
  readonly value: Value;
  readonly feed: (value: Value) => void;
}

export function loopValue(initial: Value): LoopValue {
  const inputs = [initial];
  return { value: { ...passThrough(inputs, shapeOf(initial)), cyclic: true }, feed: (value) => inputs.push(value) };
}
