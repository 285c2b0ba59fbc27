// Positions in an action's compiled SQL, to and from positions in its file.
import type { AnalyzedAction } from "../analysis/analyzed-action";
import { Snapshot } from "../analysis/snapshot";
import type { CompiledSql } from "../project/action";
import { locateInScript, offsetsInSql, textsFrom } from "../project/script-map";
import { sqlMapOf } from "../project/sql-map";
import type { SqlPosition, SqlSpan } from "../resolve/resolution";
import { sqlxOf } from "../sqlx/blocks";
import { addTo } from "../text/maps";
import { memoize, memoizeWithin } from "../text/memoize";
import { itemsBetween } from "../text/order";
import type { MappedSpan, SourceMap } from "../text/source-map";
import { encloses, START_OF_FILE, type Location } from "../text/span";

export interface MappedLocation extends Location, MappedSpan {
  /** It is generated, but the span holds exactly that SQL inside one string or template literal. */
  readonly literal?: boolean;
  /** For what JavaScript wrote: the code that led there, the innermost first, up to the action's own. */
  readonly calls?: readonly Location[];
}

const mapOf = memoizeWithin((action: AnalyzedAction, piece: number): SourceMap =>
  sqlMapOf(action.compiled, piece, action.file),
);

/** Where some SQL is written, which may be in an include. */
export function locate(action: AnalyzedAction, at: SqlSpan): MappedLocation {
  const own = locateInOwnFile(action, at);
  const { scriptMap } = action.compiled.sql[at.piece] ?? {};
  const found = own.generated && scriptMap ? locateInScript(scriptMap, at) : undefined;
  if (!found) return own;
  const isAround = ({ file, span }: Location): boolean => file === found.file && encloses(span, found.span);
  const calls = [...found.calls, { file: own.file, span: own.span }].filter((call) => !isAround(call));
  return { ...found, generated: true, calls };
}

/** For generated SQL, the `${...}` or the defining call that it came through. */
export function locateInOwnFile(action: AnalyzedAction, at: SqlSpan): MappedLocation {
  return { file: action.file.path, ...mapOf(action, at.piece).toSource(at) };
}

/** Where a cursor stands in the compiled SQL: once for each run of an incremental table, and each use of a literal. */
export function sqlPositionsAt(action: AnalyzedAction, offset: number, file = action.file.path): SqlPosition[] {
  return action.compiled.sql.flatMap(({ scriptMap }, piece) => {
    const written = file === action.file.path ? mapOf(action, piece).toCompiled(offset) : undefined;
    const offsets = written === undefined ? (scriptMap ? offsetsInSql(scriptMap, file, offset) : []) : [written];
    return offsets.map((offset) => ({ piece, offset }));
  });
}

const actionsByScript = memoize(({ allActions }: Snapshot) => {
  const byFile = new Map<string, AnalyzedAction[]>();
  for (const action of allActions) {
    const files = new Set(action.compiled.sql.flatMap(({ scriptMap }) => scriptMap?.files ?? []));
    for (const file of files) addTo(byFile, file, action);
  }
  return byFile;
});

/** The actions that have SQL from the JavaScript of a file. */
export function actionsUsingScript(snapshot: Snapshot, file: string): readonly AnalyzedAction[] {
  return actionsByScript(snapshot).get(file) ?? [];
}

/** The actions whose SQL has the text of the JavaScript literal at a place. Found as they are asked for. */
export function* actionsUsingLiteral(snapshot: Snapshot, file: string, offset: number): Generator<AnalyzedAction> {
  for (const action of actionsUsingScript(snapshot, file)) {
    const uses = ({ scriptMap }: CompiledSql): boolean =>
      !!scriptMap && offsetsInSql(scriptMap, file, offset).length > 0;
    if (action.compiled.sql.some(uses)) yield action;
  }
}

export interface LiteralUse extends SqlPosition {
  readonly action: AnalyzedAction;
}

/** For each of these sorted places in a file's literals, the first SQL that has its text. One pass finds them all. */
export function firstUsesOf(snapshot: Snapshot, file: string, offsets: readonly number[]): Map<number, LiteralUse> {
  const uses = new Map<number, LiteralUse>();
  for (const action of actionsUsingScript(snapshot, file)) {
    action.compiled.sql.forEach(({ scriptMap }, piece) => {
      for (const { span, compiled } of scriptMap ? textsFrom(scriptMap, file) : []) {
        for (const offset of itemsBetween(offsets, span.start, span.end, Number))
          if (!uses.has(offset)) uses.set(offset, { action, piece, offset: compiled.start + offset - span.start });
      }
    });
    if (uses.size === offsets.length) break;
  }
  return uses;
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
