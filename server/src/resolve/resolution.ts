// What the resolver finds in one action. A project keeps one of these for every action, so it holds no tree.
import type { ColumnRef, Gap, Output } from "../graph/model";
import type { Span } from "../text/span";
import type { Routine, SchemaColumn, TableSchema } from "./catalog";

export interface ActionSql {
  /** The id of the action's own table. Absent for an operation without `hasOutput`. */
  readonly self?: string;
  /** In the order of execution. The pieces of one run share variables, temporary tables and functions. */
  readonly pieces: readonly SqlPiece[];
  /** The warehouse of a Dataform 2 project that is not on BigQuery. */
  readonly dialect?: string;
  /** What a schema file says of the action's own table. It serves a script that fills the table without creating it. */
  readonly statedSchema?: TableSchema;
}

export interface SqlPiece {
  /** A `query` gives the rows of the action's own table. */
  readonly role: "query" | "script";
  readonly run: "full" | "incremental";
  readonly text: string;
}

/** A span of one of the action's pieces. */
export interface SqlSpan extends Span {
  readonly piece: number;
}

export interface SqlPosition {
  readonly piece: number;
  readonly offset: number;
}

/** Lists have no duplicates. Columns are in output order, and a list that states no order is sorted. */
export interface Resolution extends WrittenTable {
  /** The action's own table as its readers see it. */
  readonly schema: TableSchema;
  /** Every mention of a permanent table or model that is read, in the order of the text. */
  readonly reads: readonly TableRead[];
  /** Every statement that changes a permanent object, in the order of the text. */
  readonly writes: readonly TableWrite[];
  /** The other permanent tables that the SQL writes. */
  readonly outputs: readonly Output[];
  /** What ALTER TABLE does to the columns of those, in the order of execution. */
  readonly columnChanges: readonly ColumnChange[];
  /** Every column that the SQL names, even to no effect. */
  readonly uses: readonly ColumnRef[];
  /** The permanent routines that the SQL defines. */
  readonly routines: readonly Routine[];
  /** The ids of the permanent routines that it calls. */
  readonly calls: readonly string[];
  readonly gaps: readonly SqlGap[];
  /** What BigQuery would surely refuse. */
  readonly problems: readonly SqlProblem[];
  /** What BigQuery may accept, though it is hardly what was meant. */
  readonly warnings: readonly SqlWarning[];
}

/** A rename has both parts. A column that may be spared, as in a branch, is not `dropped`. */
export interface ColumnChange {
  readonly table: string;
  readonly added?: SchemaColumn | undefined;
  readonly dropped?: string | undefined;
}

export type WrittenTable = Omit<Output, "table">;

export interface TableRead {
  readonly table: string;
  /** `metadata` is INFORMATION_SCHEMA and the like; `federated` is behind EXTERNAL_QUERY. */
  readonly object: "table" | "model" | "metadata" | "federated";
  /** The table's path; or, with `indirect`, the call or string that holds it. */
  readonly at: SqlSpan;
  readonly indirect?: true;
}

export interface TableWrite {
  readonly table: string;
  readonly object: "table" | "view" | "model" | "routine";
  readonly how: "create" | "insert" | "update" | "merge" | "load" | "delete" | "alter" | "drop";
  /** As in `TableRead`. */
  readonly at: SqlSpan;
  readonly indirect?: true;
}

export interface SqlGap extends Gap {
  readonly reason: Exclude<Gap["reason"], "compile">;
  readonly at: SqlSpan;
}

export interface SqlProblem {
  readonly kind:
    | "syntax"
    | "unknown-column"
    | "ambiguous-column"
    | "duplicate-column"
    | "union-width"
    | "type-mismatch"
    | "unknown-function"
    | "invalid-call"
    | "ungrouped-column"
    | "invalid-query"
    | "missing-incremental-column";
  readonly message: string;
  readonly at: SqlSpan;
  /** For a syntax error: the offset up to which its piece means what it would without it. */
  readonly soundUpTo?: number;
  /** For an unknown column: the names that would have been right, and the tables that were searched. */
  readonly known?: readonly string[];
  readonly tables?: readonly string[];
  /** The other party: the first of two duplicates, or the first branch of a set operation. */
  readonly related?: SqlSpan;
  /** With these, `message` is the first half of a sentence: it says what is needed, and they what was found. */
  readonly found?: readonly FoundType[];
  /** It is about the text of a literal, and not about a type. */
  readonly isAboutValue?: true;
  /** BigQuery accepts the query, which fails only if the expression is evaluated. */
  readonly failsAtRunTime?: true;
  /** It rests on which columns a table has. */
  readonly isAboutWidth?: true;
  readonly rewrite?: Rewrite | undefined;
}

export interface SqlWarning extends Pick<SqlProblem, "message" | "at" | "related" | "rewrite"> {
  readonly kind: "missing-comma" | "misspelt-alias" | "union-order" | "null-comparison" | "left-join-filtered";
}

export interface FoundType {
  /** The expression, or the name of the column. */
  readonly subject: string;
  readonly type: string;
  /** The table column, or the expression of this action, from which it has the type. */
  readonly origin?: ColumnRef | SqlSpan;
}

/** A fix: text to put round a span or, with `replaces`, in its place. */
export interface Rewrite {
  readonly at: SqlSpan;
  readonly title: string;
  /** It cannot change a result. */
  readonly safe: boolean;
  readonly before: string;
  readonly after?: string;
  readonly replaces?: boolean;
}
