// What the resolver may ask about tables and routines that other actions define.

export interface Catalog {
  /** The table that a path names. The parts are unquoted and split at every dot. Every path has an answer. */
  table(path: readonly string[]): CatalogTable;
  /** The SQL function, table function or procedure of that name, where another action defines it. */
  routine(path: readonly string[]): Routine | undefined;
}

export interface CatalogTable {
  readonly id: string;
  readonly schema: TableSchema;
}

/** Plain data: two schemas that are deeply equal resolve every query alike. */
export interface TableSchema {
  /** The columns that are known to exist. Their order is the table's only when it is closed. */
  readonly columns: readonly SchemaColumn[];
  /** There may be other columns. */
  readonly open: boolean;
  /** Names, in lower case, that an open table surely lacks. */
  readonly absent?: readonly string[];
}

export interface SchemaColumn {
  readonly name: string;
  /** As BigQuery spells it, `STRUCT` for a struct. For an array, the type of its elements. Absent when unknown. */
  readonly type?: string;
  /** It is no struct, though its type is not known. */
  readonly flat?: boolean;
  readonly repeated?: boolean;
  /** Of a struct or an array of structs. */
  readonly fields?: TableSchema;
  /** In an open table, the end from which its position is fixed: only known columns stand between it and that end. */
  readonly anchor?: "start" | "end";
}

export interface Routine {
  readonly id: string;
  /** The whole CREATE statement. */
  readonly definition: string;
}

export const UNKNOWN_SCHEMA: TableSchema = { columns: [], open: true };
