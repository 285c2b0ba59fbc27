import type { Span } from "../../text/span";
import type { Aliased, Expression, Identifier, Missing, NamedArgument, Verbatim, Window } from "./expression";
import type { From } from "./from";
import type { PipeOperator } from "./pipe";

export interface Query extends Span {
  readonly kind: "query";
  readonly with: With | undefined;
  readonly body: QueryBody;
  readonly orderBy: OrderBy | undefined;
  readonly limit: Limit | undefined;
  readonly pipes: readonly PipeOperator[];
  /** There is a syntax error in it that no select or item under it is marked for, so a branch or a clause may be lost. */
  readonly damaged: boolean;
}

/** A `Query` here is one in brackets, and spans them. A `From` is a query that starts with FROM, or `TABLE t`. */
export type QueryBody = Select | SetOperation | Query | From | Missing;

export interface With extends Span {
  readonly kind: "with";
  readonly recursive: boolean;
  readonly tables: readonly CommonTable[];
}

export interface CommonTable extends Span {
  readonly kind: "common_table";
  readonly name: Identifier;
  readonly query: Query;
  /** WITH DEPTH and its bounds. */
  readonly depth: Verbatim | undefined;
}

export interface Select extends Span {
  readonly kind: "select";
  readonly distinct: Distinct | undefined;
  readonly as: "STRUCT" | "VALUE" | undefined;
  readonly privacy: Privacy | undefined;
  readonly items: readonly SelectItem[];
  readonly from: From | undefined;
  readonly where: Condition | undefined;
  readonly groupBy: GroupBy | undefined;
  readonly having: Condition | undefined;
  readonly qualify: Condition | undefined;
  readonly windows: readonly NamedWindow[];
  /** There is a syntax error in it outside its items, so a relation or a condition may be lost. */
  readonly damaged: boolean;
}

/** The keyword of a SELECT, or the pipe operator. */
export interface Distinct extends Span {
  readonly kind: "distinct";
}

/** WITH DIFFERENTIAL_PRIVACY or WITH AGGREGATION_THRESHOLD. The option `privacy_unit_column` names a column. */
export interface Privacy {
  readonly name: Identifier;
  readonly options: readonly NamedArgument[];
}

export type SelectItem = ExpressionItem | Star;

export interface ExpressionItem extends Omit<Aliased, "kind"> {
  readonly kind: "item";
  /** In the pipe operator AGGREGATE, it may also order the result. */
  readonly order: SortOrder | undefined;
  /** There is a syntax error in it, so its sources and its name are in doubt, and it may hide further items. */
  readonly damaged: boolean;
}

export interface Star extends Span {
  readonly kind: "star";
  /** What stands before `.*`. */
  readonly operand: Expression | undefined;
  readonly except: readonly Identifier[];
  readonly replace: readonly NamedArgument[];
  readonly damaged: boolean;
}

/** A clause such as WHERE or ON, spanning its keyword. */
export interface Condition extends Span {
  readonly kind: "condition";
  /** AND is that of a MERGE clause. */
  readonly keyword: "WHERE" | "HAVING" | "QUALIFY" | "ON" | "AND";
  readonly expression: Expression;
}

export interface GroupBy extends Span {
  readonly kind: "group_by";
  readonly all: boolean;
  readonly items: readonly GroupingItem[];
}

export type GroupingItem = GroupingKey | GroupingSet;

/** Only in pipe syntax can it have an alias, or order the result. */
export interface GroupingKey extends Omit<Aliased, "kind"> {
  readonly kind: "grouping_key";
  readonly order: SortOrder | undefined;
}

export interface GroupingSet extends Span {
  readonly kind: "grouping_set";
  /** A `list` is `(a, b)` or `()`. */
  readonly form: "ROLLUP" | "CUBE" | "GROUPING SETS" | "list";
  readonly items: readonly GroupingItem[];
}

export interface NamedWindow extends Span {
  readonly kind: "named_window";
  readonly name: Identifier;
  readonly window: Window;
}

export interface OrderBy extends Span {
  readonly kind: "order_by";
  readonly items: readonly SortKey[];
}

export interface SortKey extends Span, SortOrder {
  readonly kind: "sort_key";
  readonly expression: Expression;
  readonly collation: Expression | undefined;
}

export interface SortOrder {
  readonly descending: boolean;
  readonly nulls: "FIRST" | "LAST" | undefined;
}

export interface Limit extends Span {
  readonly kind: "limit";
  /** Absent for LIMIT ALL. */
  readonly count: Expression | undefined;
  readonly offset: Expression | undefined;
}

export interface SetOperation extends Span {
  readonly kind: "set_operation";
  readonly operands: readonly QueryBody[];
  /** One fewer than the operands; they apply from left to right. */
  readonly operators: readonly SetOperator[];
}

export interface SetOperator extends Span {
  readonly kind: "set_operator";
  readonly name: "UNION" | "INTERSECT" | "EXCEPT";
  readonly distinct: boolean;
  /** How BY NAME or CORRESPONDING picks columns, with the default of each filled in. Absent when paired by position. */
  readonly byName: "STRICT" | "INNER" | "LEFT" | "FULL" | undefined;
  /** The list of BY NAME ON or CORRESPONDING BY. */
  readonly columns: readonly Identifier[] | undefined;
}
