import type { Span } from "../../text/span";
import type {
  Aliased,
  Call,
  Expression,
  Identifier,
  NamedArgument,
  Path,
  Type,
  TypedName,
  Verbatim,
} from "./expression";
import type { From, FromItem } from "./from";
import type { Condition, Query, SelectItem } from "./query";

export interface Script {
  readonly statements: readonly Statement[];
  /** In the order of the text. */
  readonly errors: readonly ParseError[];
}

export interface ParseError extends Span {
  /** A `limit` is no fault of the text: the parser declined to read it. */
  readonly kind: "syntax" | "limit";
  readonly message: string;
}

/** A statement's span leaves out its semicolon. It is damaged where an error touches that span. */
export type Statement =
  | Query
  | Insert
  | Update
  | Delete
  | Merge
  | CreateTable
  | CreateGraph
  | CreateRoutine
  | Alter
  | Drop
  | Load
  | Export
  | Declare
  | SetVariables
  | ExecuteImmediate
  | CallProcedure
  | Control
  | ForLoop
  | OtherStatement;

/** Definitions have many clauses, and gain more each month. Only what analysis reads of them has a field of its own. */
export interface PartlyParsed extends Span {
  /** Each run of tokens that no other child holds, with the keywords. */
  readonly verbatim: readonly Verbatim[];
}

export interface Insert extends Span {
  readonly kind: "insert";
  readonly table: Path;
  readonly columns: readonly Identifier[] | undefined;
  readonly source: Query | Values;
}

export interface Values extends Span {
  readonly kind: "values";
  readonly rows: readonly (readonly Expression[])[];
}

export interface Update extends Span {
  readonly kind: "update";
  readonly table: Path;
  readonly alias: Identifier | undefined;
  readonly assignments: readonly Assignment[];
  readonly from: From | undefined;
  readonly where: Condition | undefined;
}

export interface Assignment extends Span {
  readonly kind: "assignment";
  /** A path, unless it has a subscript. */
  readonly column: Expression;
  readonly value: Expression;
}

export interface Delete extends Span {
  readonly kind: "delete";
  /** It is a TRUNCATE TABLE. */
  readonly truncate: boolean;
  readonly table: Path;
  readonly alias: Identifier | undefined;
  readonly where: Condition | undefined;
}

export interface Merge extends Span {
  readonly kind: "merge";
  readonly table: Path;
  readonly alias: Identifier | undefined;
  readonly source: FromItem;
  readonly on: Condition;
  readonly clauses: readonly MergeClause[];
}

export interface MergeClause extends Span {
  readonly kind: "merge_clause";
  readonly when: "matched" | "not_matched_by_target" | "not_matched_by_source";
  readonly condition: Condition | undefined;
  readonly action: MergeAction;
}

export type MergeAction =
  | { readonly kind: "update"; readonly assignments: readonly Assignment[] }
  | { readonly kind: "delete" }
  | {
      readonly kind: "insert";
      readonly columns: readonly Identifier[] | undefined;
      /** Absent for INSERT ROW. */
      readonly values: readonly Expression[] | undefined;
    };

/** Also external and snapshot tables, materialized views and models. */
export interface CreateTable extends PartlyParsed {
  readonly kind: "create_table";
  readonly object: "table" | "view" | "model";
  readonly name: Path;
  readonly temporary: boolean;
  readonly ifNotExists: boolean;
  /** With those of WITH PARTITION COLUMNS. A view's have no types. */
  readonly columns: readonly TypedName[] | undefined;
  /** AS REPLICA OF is a `CLONE`. */
  readonly origin: { readonly how: "LIKE" | "COPY" | "CLONE"; readonly table: Path } | undefined;
  /** The expressions of PARTITION BY and CLUSTER BY, over the table's own columns. */
  readonly layout: readonly Expression[];
  readonly options: readonly NamedArgument[];
  /** For a model with `AS (training_data AS (...), custom_holiday AS (...))`, the first; the rest are `extraQueries`. */
  readonly query: Query | undefined;
  readonly extraQueries: readonly Query[];
  readonly columnReferences: readonly ColumnReferences[];
}

export interface CreateGraph extends PartlyParsed {
  readonly kind: "create_graph";
  readonly name: Path;
  /** Its node tables, then its edge tables. */
  readonly elements: readonly GraphElement[];
}

export interface GraphElement extends PartlyParsed {
  readonly kind: "graph_element";
  readonly table: Path;
  readonly alias: Identifier | undefined;
  /** The columns of KEY, SOURCE KEY and DESTINATION KEY. */
  readonly keys: readonly Expression[];
  /** The nodes that an edge joins, each with the columns of the node's table that it names. */
  readonly references: readonly { readonly node: Identifier; readonly keys: readonly Expression[] }[];
  /** The properties of each label, where ALL COLUMNS is a star. Absent for a label that says nothing, and so has all. */
  readonly labels: readonly (readonly SelectItem[] | undefined)[];
}

export interface CreateRoutine extends PartlyParsed {
  readonly kind: "create_routine";
  readonly object: "function" | "aggregate_function" | "table_function" | "procedure";
  readonly name: Path;
  readonly temporary: boolean;
  readonly parameters: readonly RoutineParameter[];
  readonly returns: Type | undefined;
  /** An expression for a function, a query for a table function, a block for a procedure. Absent unless it is SQL. */
  readonly body: Expression | Query | Control | undefined;
}

export interface RoutineParameter extends TypedName {
  readonly mode: "IN" | "OUT" | "INOUT";
  readonly default: Expression | undefined;
}

/** The kinds of object that lineage follows. To alter or drop any other is an `OtherStatement`. */
export type ObjectKind = "table" | "view" | "model" | "routine";

export interface Alter extends PartlyParsed {
  readonly kind: "alter";
  readonly object: ObjectKind;
  readonly name: Path;
  /** Those that change its name or its columns. */
  readonly actions: readonly AlterAction[];
  readonly columnReferences: readonly ColumnReferences[];
}

/** The columns of a key or an index, or the filter of a row access policy. */
export interface ColumnReferences {
  /** Absent for the statement's own table. */
  readonly table: Path | undefined;
  readonly expressions: readonly Expression[];
}

export type AlterAction =
  | { readonly kind: "add_column"; readonly column: TypedName }
  | { readonly kind: "drop_column" | "alter_column"; readonly column: Identifier }
  | { readonly kind: "rename_column"; readonly column: Identifier; readonly to: Identifier }
  | { readonly kind: "rename"; readonly to: Path };

export interface Drop extends PartlyParsed {
  readonly kind: "drop";
  readonly object: ObjectKind;
  readonly name: Path;
}

export interface Load extends PartlyParsed {
  readonly kind: "load";
  readonly table: Path;
  readonly temporary: boolean;
  readonly columns: readonly TypedName[] | undefined;
  /** The options of FROM FILES. */
  readonly files: readonly NamedArgument[];
}

/** EXPORT DATA has a query, EXPORT MODEL a model. */
export interface Export extends PartlyParsed {
  readonly kind: "export";
  readonly options: readonly NamedArgument[];
  readonly source: Query | Path;
}

export interface Declare extends Span {
  readonly kind: "declare";
  readonly names: readonly Identifier[];
  readonly type: Type | undefined;
  readonly value: Expression | undefined;
}

export interface SetVariables extends Span {
  readonly kind: "set";
  /** With several, the value is a struct. A system variable keeps its at signs: `@@dataset_id`. */
  readonly names: readonly Identifier[];
  readonly value: Expression;
}

export interface ExecuteImmediate extends Span {
  readonly kind: "execute";
  readonly sql: Expression;
  readonly into: readonly Identifier[];
  readonly using: readonly Aliased[];
}

export interface CallProcedure extends Span {
  readonly kind: "call_procedure";
  readonly call: Call;
}

/** `block` is BEGIN, with a second branch for its EXCEPTION handler; `choice` is IF or CASE; `loop` is LOOP, WHILE or REPEAT. */
export interface Control extends Span {
  readonly kind: "block" | "choice" | "loop";
  readonly keyword: "BEGIN" | "IF" | "CASE" | "LOOP" | "WHILE" | "REPEAT";
  readonly label?: Identifier;
  /** The value that a CASE compares. */
  readonly operand: Expression | undefined;
  readonly branches: readonly Branch[];
  /** Of a block: a later piece closes it, so its variables live on. */
  readonly unclosed?: boolean;
}

export interface Branch {
  /** Absent for ELSE, LOOP and the parts of a block. */
  readonly condition: Expression | undefined;
  readonly statements: readonly Statement[];
}

export interface ForLoop extends Span {
  readonly kind: "for";
  readonly label?: Identifier;
  readonly variable: Identifier;
  readonly query: Query;
  readonly statements: readonly Statement[];
  /** As in `Control`. */
  readonly unclosed: boolean;
}

/** A statement that moves no data (GRANT, COMMIT, ASSERT, CREATE SCHEMA...), or text that is no statement at all. */
export interface OtherStatement extends PartlyParsed {
  /** A `jump` is BREAK or CONTINUE, by either of their names. */
  readonly kind: "other" | "jump" | "unreadable";
  /** What ASSERT and RAISE evaluate, which may read tables. */
  readonly expressions: readonly Expression[];
  readonly columnReferences?: readonly ColumnReferences[];
}
