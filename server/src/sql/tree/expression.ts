import type { Span } from "../../text/span";
import type { GroupBy, Limit, OrderBy, Query, SortKey } from "./query";

/**
 * The span includes backticks, except for one of several parts inside one pair: `a.b.c` is three identifiers.
 * The name is empty, and so is the span, where it has yet to be typed: the second part of `o.`.
 */
export interface Identifier extends Span {
  readonly kind: "identifier";
  readonly name: string;
}

/** A dotted name. The path of a table or routine is split at every dot; a quoted column name is never split. */
export interface Path extends Span {
  readonly kind: "path";
  readonly parts: readonly Identifier[];
}

/** Stands for something that is absent or could not be read, and spans the text that was passed over. */
export interface Missing extends Span {
  readonly kind: "missing";
}

/** Valid text whose structure nothing needs, such as a column's constraints or a graph pattern. */
export interface Verbatim extends Span {
  readonly kind: "verbatim";
  readonly text: string;
}

/** Brackets round an expression leave no node, but widen its span. */
export type Expression =
  | Path
  | Literal
  | StringLiteral
  | Parameter
  | OperatorExpression
  | FieldAccess
  | Subscript
  | Call
  | Cast
  | Extract
  | Interval
  | Case
  | ArrayConstructor
  | StructConstructor
  | Subquery
  | WithExpression
  | Lambda
  | RelationArgument
  | Missing;

export interface Literal extends Span {
  readonly kind: "literal";
  /** DEFAULT stands only in INSERT, UPDATE and options. */
  // prettier-ignore
  readonly type:
    | "NULL" | "DEFAULT" | "BOOL" | "INT64" | "FLOAT64" | "NUMERIC" | "BIGNUMERIC" | "BYTES"
    | "DATE" | "DATETIME" | "TIME" | "TIMESTAMP" | "JSON" | "RANGE";
  /** A number or a keyword in upper case, or the value between the quotes: `2024-01-31` for `DATE '2024-01-31'`. */
  readonly text: string;
  /** The type of a RANGE's bounds. */
  readonly element: Type | undefined;
}

/** One string, or several that stand side by side. `offsetInString` maps a place in the value back to the text. */
export interface StringLiteral extends Span {
  readonly kind: "string";
  readonly value: string;
}

/** `@name`, `?` or `@@system.variable`. */
export interface Parameter extends Span {
  readonly kind: "parameter";
  /** With its at signs. */
  readonly name: string;
}

export type OperatorExpression = Unary | Binary | Comparison | Is | Between | In;

export interface Unary extends Span {
  readonly kind: "unary";
  readonly operator: "NOT" | "+" | "-" | "~";
  readonly operand: Expression;
}

export type BinaryOperator = "OR" | "AND" | "|" | "^" | "&" | "<<" | ">>" | "+" | "-" | "*" | "/" | "||";

/** A run of operators of one precedence, such as `a + b - c`. */
export interface Binary extends Span {
  readonly kind: "binary";
  readonly operands: readonly Expression[];
  /** One fewer than the operands; they apply from left to right. */
  readonly operators: readonly BinaryOperator[];
}

/** `<>` is `!=`. */
export type ComparisonOperator = "=" | "!=" | "<" | "<=" | ">" | ">=" | "LIKE" | "NOT LIKE";

export interface Comparison extends Span {
  readonly kind: "comparison";
  readonly operator: ComparisonOperator | "IS DISTINCT FROM" | "IS NOT DISTINCT FROM";
  readonly left: Expression;
  readonly right: Expression;
}

export interface Is extends Span {
  readonly kind: "is";
  readonly operand: Expression;
  readonly negated: boolean;
  readonly test: "NULL" | "TRUE" | "FALSE" | "UNKNOWN";
}

export interface Between extends Span {
  readonly kind: "between";
  readonly operand: Expression;
  readonly negated: boolean;
  readonly low: Expression;
  readonly high: Expression;
}

/** IN, or a comparison with a quantifier, such as LIKE ANY. */
export interface In extends Span {
  readonly kind: "in";
  readonly operand: Expression;
  readonly operator: "IN" | "NOT IN" | ComparisonOperator;
  /** SOME is ANY. Absent for IN. */
  readonly quantifier: "ANY" | "ALL" | undefined;
  readonly form: "list" | "unnest" | "subquery";
  /** The values of a list, or else the one array or subquery. */
  readonly candidates: readonly Expression[];
}

/** A field of anything but a plain name: `f(x).a`, `items[0].a`. */
export interface FieldAccess extends Span {
  readonly kind: "field";
  readonly operand: Expression;
  readonly field: Identifier;
}

export interface Subscript extends Span {
  readonly kind: "subscript";
  readonly operand: Expression;
  readonly mode: "OFFSET" | "SAFE_OFFSET" | "ORDINAL" | "SAFE_ORDINAL" | undefined;
  readonly index: Expression;
}

/**
 * IF, LEFT, GROUPING and the like are calls too. A date part is a plain path or, for `WEEK(MONDAY)`, a call, and so
 * is CURRENT_DATE without brackets a path. In a chained call, `(x).f(y)`, x is the first argument.
 */
export interface Call extends Span {
  readonly kind: "call";
  /** With any `SAFE.` prefix. */
  readonly name: Path;
  /** The positional arguments. `COUNT(*)` has none. */
  readonly args: readonly Expression[];
  /** The names that ARRAY_ZIP gives to its positional arguments. */
  readonly aliases: readonly { readonly position: number; readonly alias: Identifier }[];
  readonly named: readonly NamedArgument[];
  readonly modifiers: AggregateModifiers | undefined;
  readonly over: Window | undefined;
}

/** A name with a value: `a => 1` in a call, `a = 1` in OPTIONS, `1 AS a` in REPLACE, and so on. */
export interface NamedArgument extends Span {
  readonly kind: "named_argument";
  readonly name: Identifier;
  readonly value: Expression;
}

/** Present when a call has any of them. */
export interface AggregateModifiers {
  readonly star: boolean;
  readonly distinct: boolean;
  readonly nulls: "IGNORE" | "RESPECT" | undefined;
  readonly where: Expression | undefined;
  readonly groupBy: GroupBy | undefined;
  /** HAVING MAX or HAVING MIN; or, after GROUP BY, a plain condition. */
  readonly having: { readonly extreme: "MAX" | "MIN" | undefined; readonly expression: Expression } | undefined;
  readonly clamped: { readonly low: Expression; readonly high: Expression } | undefined;
  readonly orderBy: OrderBy | undefined;
  readonly limit: Limit | undefined;
}

export interface Window extends Span {
  readonly kind: "window";
  /** The named window that it is, or extends. */
  readonly base: Identifier | undefined;
  readonly partitionBy: readonly Expression[];
  readonly orderBy: readonly SortKey[];
  readonly frame: Frame | undefined;
}

export interface Frame extends Span {
  readonly kind: "frame";
  readonly unit: "ROWS" | "RANGE";
  readonly from: FrameBound;
  /** CURRENT ROW, where only one bound is written. */
  readonly to: FrameBound;
}

export interface FrameBound {
  readonly side: "PRECEDING" | "CURRENT ROW" | "FOLLOWING";
  /** Absent for UNBOUNDED and CURRENT ROW. */
  readonly offset: Expression | undefined;
}

export interface Cast extends Span {
  readonly kind: "cast";
  /** It is a SAFE_CAST. */
  readonly safe: boolean;
  readonly operand: Expression;
  readonly type: Type;
  readonly format: Expression | undefined;
  readonly timeZone: Expression | undefined;
}

export interface Extract extends Span {
  readonly kind: "extract";
  readonly part: DatePart;
  readonly operand: Expression;
  readonly timeZone: Expression | undefined;
}

/** `INTERVAL n DAY` or `INTERVAL '1:30' HOUR TO MINUTE`. */
export interface Interval extends Span {
  readonly kind: "interval";
  readonly operand: Expression;
  readonly part: DatePart;
  readonly to: DatePart | undefined;
}

export interface DatePart extends Span {
  readonly kind: "date_part";
  /** In upper case. Empty where it is missing. */
  readonly name: string;
  /** The MONDAY of `WEEK(MONDAY)`. */
  readonly weekday: string | undefined;
}

export interface Case extends Span {
  readonly kind: "case";
  readonly operand: Expression | undefined;
  readonly branches: readonly { readonly when: Expression; readonly then: Expression }[];
  readonly otherwise: Expression | undefined;
}

export interface ArrayConstructor extends Span {
  readonly kind: "array";
  /** The whole type, `ARRAY<T>`. */
  readonly type: Type | undefined;
  readonly elements: readonly Expression[];
}

/** `STRUCT(...)`, `STRUCT<...>(...)` or `(a, b)`. */
export interface StructConstructor extends Span {
  readonly kind: "struct";
  readonly type: Type | undefined;
  readonly tuple: boolean;
  readonly fields: readonly Aliased[];
}

export interface Aliased extends Span {
  readonly kind: "aliased";
  readonly expression: Expression;
  readonly alias: Identifier | undefined;
}

/** `in` is the right side of IN, of LIKE ANY and of the other quantified comparisons. */
export interface Subquery extends Span {
  readonly kind: "subquery";
  readonly form: "scalar" | "array" | "exists" | "in";
  readonly query: Query;
}

export interface WithExpression extends Span {
  readonly kind: "with_expression";
  readonly variables: readonly NamedArgument[];
  readonly body: Expression;
}

export interface Lambda extends Span {
  readonly kind: "lambda";
  readonly parameters: readonly Identifier[];
  readonly body: Expression;
}

/** An argument such as `TABLE d.t`. A query as an argument is a scalar subquery. */
export interface RelationArgument extends Span {
  readonly kind: "relation";
  readonly object: "table" | "model" | "connection";
  readonly path: Path;
}

export interface Type extends Span {
  readonly kind: "type";
  /** In upper case and without parameters: INT64, STRING, ARRAY, STRUCT, RANGE, TABLE, ANY TYPE or ANY TABLE. */
  readonly name: string;
  /** A length, or a precision and a scale. */
  readonly parameters: readonly Expression[];
  /** Of an ARRAY or a RANGE. */
  readonly element: Type | undefined;
  /** Of a STRUCT or a TABLE. */
  readonly fields: readonly TypedName[] | undefined;
  /** COLLATE; and, inside another type, NOT NULL, OPTIONS and the like. */
  readonly attributes: Verbatim | undefined;
}

/** A field of a struct type, a column of a column list, or a parameter of a routine. */
export interface TypedName extends Span {
  readonly kind: "typed_name";
  readonly name: Identifier | undefined;
  readonly type: Type | undefined;
  /** NOT NULL, DEFAULT, OPTIONS, NOT AGGREGATE and the like. */
  readonly attributes: Verbatim | undefined;
}
