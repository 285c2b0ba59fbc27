// What the editor asks of one action. It is large, so it is computed when wanted and not kept.
import type { ColumnRef, Source } from "../graph/model";
import { type Type } from "../types/type";
import type { SchemaColumn } from "./catalog";
import type { SqlSpan } from "./resolution";

export interface Detail {
  /** Every identifier that names or defines a column or a field, in the order of the text. */
  readonly names: readonly NameUse[];
  /** Every column and built field of every table that the action writes. */
  readonly columns: readonly ColumnDerivation[];
  /** What chooses the rows of each table that it writes. */
  readonly rows: readonly RowDerivation[];
  /** Symbols that the SQL pairs because they are spelt alike, so that renaming one alone breaks the pairing. */
  readonly nameLinks: readonly NameLink[];
  /** The CTEs, temporary tables and routines that the SQL defines, with the names that refer to each. */
  readonly relations: readonly LocalRelation[];
  /** Every star of a select list, in the order of the text. */
  readonly stars: readonly StarUse[];
}

/** What gives a column its name. A star passes symbols on as they are; a select item makes a new one. */
export type ColumnSymbol = TableSymbol | LocalSymbol;

export interface TableSymbol extends ColumnRef {
  readonly kind: "table";
}

/** Compared by identity. */
export interface LocalSymbol {
  readonly kind: "local";
  readonly name: string;
  /** The expression, or the entry of a column list, that defines it. */
  readonly item: SqlSpan;
  /** The identifier that gives the name outright. Without one, an alias can be added after `item`. */
  readonly alias?: SqlSpan;
  /** Without an alias, the symbol whose name it takes. */
  readonly namedAfter?: ColumnSymbol;
}

export interface NameUse {
  readonly name: string;
  /** The one identifier, with its backticks. */
  readonly at: SqlSpan;
  readonly defines?: true;
  /** Several for a USING column. With `uncertain`, the ones that it may mean. */
  readonly symbols: readonly ColumnSymbol[];
  readonly uncertain?: true;
  /** Of the value under this name. */
  readonly sources: readonly Source[];
  readonly type: Type;
  /** Why `sources` may be incomplete. */
  readonly unknown?: string | undefined;
}

export interface StarUse {
  /** `*` or `o.*`, without EXCEPT and REPLACE. */
  readonly at: SqlSpan;
  /** The known columns that it gives, after EXCEPT and REPLACE. */
  readonly columns: readonly SchemaColumn[];
  /** There may be other columns. */
  readonly isOpen: boolean;
  /** The tables and structs that those come from, where that is known. */
  readonly open: readonly ColumnRef[];
}

export interface NameLink {
  readonly kind: "using" | "by_name" | "runs";
  readonly symbols: readonly ColumnSymbol[];
  readonly at: SqlSpan;
}

/** One expression or clause on the way to a result. Steps are shared, so they form a graph without cycles. */
export interface Step {
  readonly at: SqlSpan;
  /** The name of the value that it makes, if it has one. */
  readonly name?: string;
  /** Set for a clause that filters, joins, groups or orders rows. */
  readonly clause?: Source["subtype"];
  /** The table columns that it reads itself. */
  readonly reads: readonly ColumnRef[];
  readonly inputs: readonly Step[];
}

export interface ColumnDerivation extends ColumnRef {
  /** One for each query or statement that names the column. */
  readonly symbols: readonly ColumnSymbol[];
  /** The last expressions: one for each branch, run or statement. For a column behind a star, the star. */
  readonly steps: readonly Step[];
}

export interface RowDerivation {
  readonly table: string;
  /** FROM, joins, filters, grouping, DISTINCT, set operators, ordering and limits, also where they read no column. */
  readonly steps: readonly Step[];
  /** The stars that stay open, in the order of `WrittenTable.stars`. */
  readonly stars: readonly SqlSpan[];
  /** For each of those stars, the last steps of the columns that pass through it. */
  readonly starSteps?: readonly (readonly Step[])[];
}

export interface LocalRelation {
  readonly kind: "cte" | "temporary_table" | "routine";
  readonly name: string;
  readonly at: SqlSpan;
  readonly whole: SqlSpan;
  readonly uses: readonly SqlSpan[];
}

/** Something that can be typed at a cursor. After a dot, only the members of what stands before it. */
export interface VisibleName extends SchemaColumn {
  readonly kind: "column" | "field" | "range_variable" | "variable" | "relation";
  /** The range variable that a column belongs to. */
  readonly owner?: string;
  /** The table column that it is, if it is one. */
  readonly origin?: ColumnRef;
}
