// The read-only view of an action's compiled SQL.
import type { Diagnostic, Position } from "vscode-languageserver";

/** Gives the ids of the actions at a place in a file, or else of all that the file defines or writes SQL for. */
export const ACTIONS_AT_REQUEST = "sqlxLineage/compiledSql/actions";
export const COMPILED_SQL_REQUEST = "sqlxLineage/compiledSql";

export interface ActionsAtParams {
  readonly uri: string;
  readonly position: Position;
}

export interface CompiledSqlParams {
  /** Any file of the project. */
  readonly uri: string;
  readonly action: string;
  readonly run: "full" | "incremental";
}

export interface CompiledSqlResult {
  /** Where there is no SQL to show, a comment that says why. */
  readonly text: string;
  readonly hasIncrementalRun: boolean;
  readonly diagnostics: readonly Diagnostic[];
}
