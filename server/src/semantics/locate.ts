// Positions in an action's compiled SQL, to and from positions in its file.
import type { AnalyzedAction } from "../analysis/analyzed-action";
import { sqlMapOf } from "../project/sql-map";
import type { SqlPosition, SqlSpan } from "../resolve/resolution";
import { sqlxOf } from "../sqlx/blocks";
import { memoizeWithin } from "../text/memoize";
import type { MappedSpan, SourceMap } from "../text/source-map";
import { START_OF_FILE, type Location } from "../text/span";

export type MappedLocation = Location & MappedSpan;

const mapOf = memoizeWithin((action: AnalyzedAction, piece: number): SourceMap =>
  sqlMapOf(action.compiled, piece, action.file),
);

export function locate(action: AnalyzedAction, at: SqlSpan): MappedLocation {
  return { file: action.file.path, ...mapOf(action, at.piece).toSource(at) };
}

/** Where a cursor stands in the compiled SQL: in an incremental table, once for each run. */
export function sqlPositionsAt(action: AnalyzedAction, fileOffset: number): SqlPosition[] {
  return action.compiled.sql.flatMap((_, piece) => {
    const offset = mapOf(action, piece).toCompiled(fileOffset);
    return offset === undefined ? [] : { piece, offset };
  });
}

export function sqlTextAt(action: AnalyzedAction, { piece, start, end }: SqlSpan): string {
  return action.compiled.sql[piece]?.text.slice(start, end) ?? "";
}

/** The place that stands for the action as a whole. In a SQLX file that is the word `config`. */
export function locateAction({ compiled, file }: AnalyzedAction): Location {
  if (compiled.definedAt) return { file: file.path, span: compiled.definedAt };
  const config = file.path.endsWith(".sqlx") ? sqlxOf(file).blocks.find(({ kind }) => kind === "config") : undefined;
  const span = config ? { start: config.span.start, end: config.span.start + "config".length } : START_OF_FILE;
  return { file: file.path, span };
}
