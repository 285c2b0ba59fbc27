// What the resolver may ask about tables and routines that other actions define.
import { NO_KNOWN_FIELDS, type Field, type Fields } from "../types/type";

export interface Catalog {
  /** The table that a path names. The parts are unquoted and split at every dot. Every path has an answer. */
  table(path: readonly string[]): CatalogTable;
  /** The id alone, for a catalog that can give it for less. */
  tableId?(path: readonly string[]): string;
  /** The SQL function, table function or procedure of that name, where another action defines it. */
  routine(path: readonly string[]): Routine | undefined;
}

export interface CatalogTable {
  readonly id: string;
  readonly schema: TableSchema;
}

export type TableSchema = Fields;
export type SchemaColumn = Field;

export interface Routine {
  readonly id: string;
  /** The whole CREATE statement. */
  readonly definition: string;
}

export const UNKNOWN_SCHEMA: TableSchema = NO_KNOWN_FIELDS;
