// One pass over the SQL of an action, and all that it finds.
import type { ColumnRef } from "../graph/model";
import type { CreateRoutine } from "../sql/tree";
import type { Span } from "../text/span";
import { UNKNOWN_SCHEMA, type Catalog, type Routine, type TableSchema } from "./catalog";
import type { Context, SqlSource } from "./context";
import type { Evidence } from "./evidence";
import { Budget } from "./limits";
import type { Row } from "./model/row";
import type { Stored, Value } from "./model/value";
import type { Scope } from "./query/scope";
import type { Recorder } from "./report/recorder";
import type { ColumnChange, SqlGap, SqlProblem, SqlSpan, SqlWarning, TableRead, TableWrite } from "./resolution";
import { Meanings } from "./validity/meanings";

/** What the statements so far have put into a table. */
export interface TableState {
  readonly row: Row;
  readonly influence: Value;
  /** The SQL created it, so `row` lists its columns. Otherwise `row` has only those that were written. */
  readonly defined: boolean;
  /** Something may have changed the list of columns. */
  readonly columnsMayDiffer: boolean;
}

export interface DefinedRoutine {
  readonly tree: CreateRoutine;
  readonly text: string;
  /** Absent when another action defines it. */
  readonly source?: SqlSource;
  /** Absent for a temporary function. */
  readonly id: string | undefined;
  readonly uses?: SqlSpan[] | undefined;
}

/** What can be named at a cursor. */
export type CursorPlace =
  | { readonly kind: "expression" | "table"; readonly scope: Scope }
  | { readonly kind: "column" | "field"; readonly rows: readonly Row[] };

export interface Observers {
  readonly recorder?: Recorder;
  readonly onCursor?: (place: CursorPlace) => void;
}

/** The name that completion puts at the cursor. */
export const CURSOR = "sqlx_lineage_cursor";

export class Pass {
  readonly reads: TableRead[] = [];
  readonly writes: TableWrite[] = [];
  readonly columnChanges: ColumnChange[] = [];
  readonly uses = new Set<ColumnRef>();
  readonly gaps: SqlGap[] = [];
  readonly problems: SqlProblem[] = [];
  readonly warnings: SqlWarning[] = [];
  readonly calls = new Set<string>();
  readonly routines = new Map<string, Routine>();
  readonly budget = new Budget();
  readonly meanings = new Meanings();

  /** The permanent tables that the action writes, by id. Their lineage is the union over all branches and runs. */
  written = new Map<string, TableState>();
  /** The permanent routines met so far, by id. */
  readonly callable = new Map<string, DefinedRoutine>();
  readonly stored = new Map<string, Stored>();
  readonly schemas = new WeakMap<TableState, TableSchema>();
  /** The select items that compute their values, so that a message can say where a type comes from. */
  readonly expressions = new Map<Value, { readonly context: Context; readonly at: Span }>();
  inlinedText = 0;
  /** Some SQL could not be read, so a name that seems unknown may be defined there. */
  damaged = false;
  /** Dynamic SQL or an unknown procedure has run, and may have changed any table. */
  hasUnknownSql = false;
  /** The action's own table as the previous run left it, from a schema file or from a first pass. */
  ownSchema = UNKNOWN_SCHEMA;
  /** Some statement read the action's own table before the SQL had said what its columns are. */
  lackedOwnSchema = false;
  /** The row of the action's query: from a first pass, until this one reaches it. */
  queryRow: Row | undefined;

  constructor(
    readonly catalog: Catalog,
    readonly self: string | undefined,
    readonly evidence: Evidence,
    readonly observers: Observers,
  ) {}
}
