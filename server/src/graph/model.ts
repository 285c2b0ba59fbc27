// The vocabulary of the lineage graph. docs/command-line.md gives the JSON that is made from it.

export interface ColumnRef {
  /** The id of an action or of an outside table. */
  readonly table: string;
  /** A dotted path for nested fields. Arrays add no step. */
  readonly column: string;
}

export type DirectSubtype = "IDENTITY" | "TRANSFORMATION" | "AGGREGATION";
export type IndirectSubtype = "JOIN" | "GROUP_BY" | "FILTER" | "SORT" | "WINDOW" | "CONDITIONAL";
export type Subtype = DirectSubtype | IndirectSubtype;

export interface Source extends ColumnRef {
  readonly type: "DIRECT" | "INDIRECT";
  readonly subtype: Subtype;
  /** The value is hashed, encrypted or only counted. */
  readonly masking?: true;
  /** The dotted JSON paths that are read, where all are constant. Arrays add no step. */
  readonly keys?: readonly string[];
  /** The value is the JSON at `keys`, or all of it, so that the keys below go with it. */
  readonly subdocument?: true;
}

export interface Column {
  readonly name: string;
  /** One hop. For a built struct, those of all its fields. */
  readonly sources: readonly Source[];
  readonly fields?: readonly Column[];
  /** Known only because something downstream reads it. */
  readonly inferred?: true;
  /** Why `sources` may be incomplete. */
  readonly unknown?: string;
  readonly candidates?: readonly Source[];
}

/** A run of columns whose names are not known. Its column `n` comes from `n` below each of `from`. */
export interface OpenStar {
  /** How many known columns stand before it. */
  readonly position: number;
  readonly except: readonly string[];
  /** An empty `column` is the table itself. */
  readonly from: readonly Source[];
  /** Open stars that are paired with it by position, so that a name does not carry over. */
  readonly pairedWith?: readonly ColumnRef[];
  readonly unknown?: string;
}

/** What one job puts into one table. */
export interface Output {
  readonly table: string;
  readonly columns: readonly Column[];
  readonly stars: readonly OpenStar[];
  /** What chooses, joins, groups or orders the rows. */
  readonly influences: readonly Source[];
  /** What may be an influence too, such as both readings of a name that two tables of unknown schema could have. */
  readonly candidates?: readonly Source[];
}

export interface Gap {
  readonly reason: "compile" | "syntax" | "dynamic_sql" | "unsupported" | "limit";
  readonly message: string;
}

/** Anything that reads or writes tables: an action, an imported job, or a consumer such as a dashboard. */
export interface Job {
  readonly id: string;
  readonly origin: "dataform" | "openlineage" | "cdap" | "stated";
  /** For an action of a linked project: that project's name. */
  readonly project?: string;
  /** The project file that defines it or holds its import. */
  readonly file: string;
  readonly dependencies: readonly string[];
  readonly reads: readonly string[];
  readonly writes: readonly string[];
  /** The table that the job defines, whose id is the job's. */
  readonly own?: Output;
  /** The other tables that it writes. */
  readonly outputs: readonly Output[];
  /** Every column that it names, even to no effect. */
  readonly uses: readonly ColumnRef[];
  readonly gaps: readonly Gap[];
  /** It runs code other than SQL, as a notebook does, so it may read more than `reads`. */
  readonly opaque?: true;
  /** An action, some of whose lineage is stated by hand. */
  readonly stated?: true;
  /** The tables among `reads` that a wildcard among them matches. */
  readonly shards?: ReadonlyMap<string, Shard>;
  /** The columns that it adds to tables which it does not make. */
  readonly addedColumns?: readonly ColumnRef[];
  /** What an import says of each edge: see `importedExpressions`. */
  readonly edgeExpressions?: ReadonlyMap<string, readonly string[]>;
}

export interface Shard {
  readonly wildcards: readonly string[];
  readonly columns: KnownColumns;
}

/** What is known of a table's columns apart from any job that writes it. */
export interface KnownColumns {
  readonly names: readonly string[];
  readonly open: boolean;
}

/** One hop of column lineage. */
export interface ColumnEdge {
  readonly from: Source;
  /** Without a column, `from` influences the table's rows. */
  readonly to: { readonly table: string; readonly column?: string };
  readonly job: string;
  /** `from` is only one of the places that an unknown column may come from. */
  readonly possible?: true;
}
