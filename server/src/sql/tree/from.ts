import type { Span } from "../../text/span";
import type { Aliased, Call, Expression, Identifier, Missing, NamedArgument, Path, Verbatim } from "./expression";
import type { Condition, Query, SortKey } from "./query";

/** A FROM clause with its keyword, or a join in brackets with its brackets. */
export interface From extends Span {
  readonly kind: "from";
  readonly first: FromItem;
  readonly joins: readonly Join[];
}

export interface Join extends Span {
  readonly kind: "join";
  readonly type: "COMMA" | "CROSS" | "INNER" | "LEFT" | "RIGHT" | "FULL";
  readonly item: FromItem;
  readonly on: Condition | undefined;
  readonly using: Using | undefined;
}

export interface Using extends Span {
  readonly kind: "using";
  readonly columns: readonly Identifier[];
}

export interface FromItem extends Span {
  readonly kind: "from_item";
  readonly lateral: boolean;
  /** A path is a table, a CTE or an array. A call is a table function. */
  readonly source: Path | Query | Unnest | Call | From | GraphTable | Missing;
  readonly alias: Identifier | undefined;
  readonly offset: WithOffset | undefined;
  /** FOR SYSTEM_TIME AS OF. */
  readonly systemTime: Expression | undefined;
  /** In the order in which they apply. */
  readonly operators: readonly TableOperator[];
}

export interface WithOffset extends Span {
  readonly kind: "offset";
  readonly alias: Identifier | undefined;
}

export interface Unnest extends Span {
  readonly kind: "unnest";
  readonly array: Expression;
}

/** GRAPH_TABLE(...), or a whole graph query. */
export interface GraphTable extends Span {
  readonly kind: "graph";
  readonly graph: Path;
  readonly patterns: Verbatim | undefined;
}

export type TableOperator = Pivot | Unpivot | MatchRecognize | TableSample;

export interface Pivot extends Span {
  readonly kind: "pivot";
  readonly aggregates: readonly Aliased[];
  readonly for: Expression;
  readonly values: readonly Aliased[];
  readonly alias: Identifier | undefined;
}

export interface Unpivot extends Span {
  readonly kind: "unpivot";
  readonly includeNulls: boolean;
  readonly valueColumns: readonly Identifier[];
  readonly nameColumn: Identifier;
  /** Each has one column for each of `valueColumns`. */
  readonly groups: readonly { readonly columns: readonly Path[]; readonly label: Expression | undefined }[];
  readonly alias: Identifier | undefined;
}

export interface MatchRecognize extends Span {
  readonly kind: "match_recognize";
  readonly partitionBy: readonly Expression[];
  readonly orderBy: readonly SortKey[];
  readonly measures: readonly Aliased[];
  /** All that stands between the measures and DEFINE. */
  readonly pattern: Verbatim | undefined;
  /** The pattern variables and their conditions. */
  readonly definitions: readonly NamedArgument[];
  readonly options: readonly NamedArgument[];
  readonly alias: Identifier | undefined;
}

export interface TableSample extends Span {
  readonly kind: "tablesample";
  readonly method: Identifier;
  readonly size: Expression;
  readonly unit: "PERCENT" | "ROWS";
  readonly partitionBy: readonly Expression[];
  /** The argument of REPEATABLE. */
  readonly seed: Expression | undefined;
}
