import type { Span } from "../../text/span";
import type { Call, Identifier, Missing, NamedArgument, Verbatim } from "./expression";
import type { Join, TableOperator } from "./from";
import type {
  Condition,
  Distinct,
  GroupBy,
  Limit,
  NamedWindow,
  OrderBy,
  Privacy,
  Query,
  Select,
  SelectItem,
  SetOperator,
  With,
} from "./query";

/**
 * What follows a `|>`. A `Condition` is WHERE, and a `Verbatim` an operator that GoogleSQL has and BigQuery does not
 * yet. An operator that has a syntax error outside its items is followed by a `Missing`.
 */
export type PipeOperator =
  | Select
  | Extend
  | PipeSet
  | PipeDrop
  | Rename
  | PipeAlias
  | Condition
  | Aggregate
  | Distinct
  | Join
  | PipeCall
  | OrderBy
  | Limit
  | PipeSetOperation
  | TableOperator
  | With
  | Verbatim
  | Missing;

/** EXTEND, or the older WINDOW. */
export interface Extend extends Span {
  readonly kind: "extend";
  readonly items: readonly SelectItem[];
  readonly windows: readonly NamedWindow[];
}

export interface PipeSet extends Span {
  readonly kind: "pipe_set";
  readonly items: readonly NamedArgument[];
}

export interface PipeDrop extends Span {
  readonly kind: "pipe_drop";
  readonly columns: readonly Identifier[];
}

export interface Rename extends Span {
  readonly kind: "rename";
  readonly items: readonly { readonly from: Identifier; readonly to: Identifier }[];
}

export interface PipeAlias extends Span {
  readonly kind: "as";
  readonly alias: Identifier;
}

export interface Aggregate extends Span {
  readonly kind: "aggregate";
  readonly privacy: Privacy | undefined;
  readonly items: readonly SelectItem[];
  readonly groupBy: GroupBy | undefined;
}

/** The input table is the function's first table argument, and is not among `call.args`. */
export interface PipeCall extends Span {
  readonly kind: "pipe_call";
  readonly call: Call;
  readonly alias: Identifier | undefined;
}

export interface PipeSetOperation extends Span {
  readonly kind: "pipe_set_operation";
  readonly operator: SetOperator;
  readonly operands: readonly Query[];
}
