// The text and the script state that a node is resolved in. Reads, writes, gaps and problems are recorded through it.
import type { Identifier } from "../sql/tree";
import type { Span } from "../text/span";
import type { ColumnSymbol, LocalRelation, NameLink } from "./detail";
import { column, NO_SYMBOLS, type Column, type Row } from "./model/row";
import { isEmpty, passThrough, shapeOf, withoutLiteral, type Value } from "./model/value";
import { CURSOR, type CursorPlace, type DefinedRoutine, type Pass } from "./pass";
import type { Recorder } from "./report/recorder";
import type { SqlGap, SqlProblem, SqlSpan, SqlWarning, TableRead, TableWrite } from "./resolution";
import type { Session } from "./script/session";
import type { Meanings } from "./validity/meanings";

/** A text that is resolved: a piece, a string that a piece executes, or the body of another action's routine. */
export interface SqlSource {
  readonly text: string;
  readonly locate: (span: Span) => SqlSpan;
  /** `locate` maps each character. Otherwise it always gives `embeddedAt`. */
  readonly exact: boolean;
  /** The call or string that brings the text in. */
  readonly embeddedAt?: SqlSpan;
}

export interface ContextState {
  readonly source: SqlSource;
  readonly session: Session;
  /** False inside a procedure's body, which runs only on CALL. */
  readonly executes: boolean;
  /** False where BigQuery may accept what looks wrong, as in the body of a function with ANY TYPE. */
  readonly reportsProblems: boolean;
  /** The routines whose calls lead here. */
  readonly callStack: readonly DefinedRoutine[];
  /** The permanent table that the statement writes. */
  readonly destination?: string | undefined;
  /** The connection whose tables a federated query names. */
  readonly connection?: string;
  /** The arguments of EXECUTE IMMEDIATE, by `@name` in lower case, or by the offset of their `?`. */
  readonly parameters?: ReadonlyMap<string | number, Value>;
}

export interface Definition {
  /** The expression, or the entry of a column list. */
  readonly item: Span;
  readonly alias?: Identifier | undefined;
  readonly namedAfter?: ColumnSymbol | undefined;
}

/** The id for a path that has yet to be typed in full. No read or write is recorded for it. */
export const NO_TABLE = "";

export function pieceSource(piece: number, text: string): SqlSource {
  return { text, exact: true, locate: ({ start, end }) => ({ piece, start, end }) };
}

export function embeddedSource(embeddedAt: SqlSpan, text: string): SqlSource {
  return { text, exact: false, embeddedAt, locate: () => embeddedAt };
}

export class Context {
  /** Present when detail is wanted and the text is the action's own. */
  readonly recorder: Recorder | undefined;
  /** Present where problems are reported. */
  readonly meanings: Meanings | undefined;

  constructor(
    readonly pass: Pass,
    readonly state: ContextState,
  ) {
    this.recorder = state.source.exact ? pass.observers.recorder : undefined;
    this.meanings = state.reportsProblems ? pass.meanings : undefined;
  }

  with(changes: Partial<ContextState>): Context {
    return new Context(this.pass, { ...this.state, ...changes });
  }

  locate(span: Span): SqlSpan {
    return this.state.source.locate(span);
  }

  problem(kind: SqlProblem["kind"], message: string, at: Span, more?: Partial<SqlProblem>): void {
    if (this.state.reportsProblems) this.pass.problems.push({ kind, message, at: this.locate(at), ...more });
  }

  warn(kind: SqlWarning["kind"], message: string, at: Span, more?: Partial<SqlWarning>): void {
    if (this.state.source.exact) this.pass.warnings.push({ kind, message, at: this.locate(at), ...more });
  }

  gap(reason: SqlGap["reason"], message: string, at: Span): void {
    if (this.state.executes) this.pass.gaps.push({ reason, message, at: this.locate(at) });
  }

  read(table: string, object: TableRead["object"], at: Span): void {
    if (this.state.executes && table !== NO_TABLE) this.pass.reads.push({ table, object, ...this.placeOf(at) });
  }

  write(table: string, object: TableWrite["object"], how: TableWrite["how"], at: Span): void {
    if (this.state.executes && table !== NO_TABLE) this.pass.writes.push({ table, object, how, ...this.placeOf(at) });
  }

  /** Notes that the SQL names a column. */
  use({ symbols, uncertain }: Column): void {
    if (uncertain) return;
    for (const symbol of symbols) if (symbol.kind === "table" && symbol.table !== NO_TABLE) this.pass.uses.add(symbol);
  }

  /** Notes what an identifier stands for. */
  mention(identifier: Identifier, meaning: Column): void {
    this.recorder?.name(identifier.name, this.locate(identifier), meaning, false);
  }

  /** A column to which the SQL gives a name. */
  define(name: string, value: Value, { item, alias, namedAfter }: Definition): Column {
    const { recorder } = this;
    if (!recorder) return column(name, value, NO_SYMBOLS, alias ?? item);
    const symbol = recorder.symbol(name, this.locate(item), alias && this.locate(alias), namedAfter);
    const defined = column(name, this.step(item, value, name), [symbol], alias ?? item);
    if (alias) recorder.name(name, this.locate(alias), defined, true);
    return defined;
  }

  /** The value as a name gives it. The NULL of `SELECT NULL AS x` fits any type, but x is an INT64. */
  asColumn(value: Value): Value {
    if (!value.literal) return value;
    const plain = withoutLiteral(value);
    const made = this.pass.expressions.get(value);
    if (made) this.pass.expressions.set(plain, made);
    return plain;
  }

  asColumns(row: Row): Row {
    return row.columns.some(({ value }) => value.literal) ? row.mapValues((value) => this.asColumn(value)) : row;
  }

  /** Marks a value as the result of an expression or a clause. */
  step(at: Span, value: Value, name?: string): Value {
    if (!this.recorder) return value;
    return {
      ...passThrough([value], shapeOf(value)),
      literal: value.literal,
      step: { at: this.locate(at), name: name || undefined, empty: isEmpty(value) },
    };
  }

  link(kind: NameLink["kind"], columns: readonly Column[], at: Span): void {
    this.recorder?.link(kind, columns, this.locate(at));
  }

  /** Notes a CTE, temporary table or routine, and gives the list to which its uses are added. */
  declare(kind: LocalRelation["kind"], name: string, at: Span, whole: Span): SqlSpan[] | undefined {
    return this.recorder?.relation(kind, name, this.locate(at), this.locate(whole));
  }

  /** Tells completion what can stand here, if the identifier is the one at the cursor. */
  suggestAt(identifier: Identifier, place: () => CursorPlace): void {
    if (identifier.name === CURSOR) this.pass.observers.onCursor?.(place());
  }

  private placeOf(at: Span): { at: SqlSpan; indirect?: true } {
    const { embeddedAt } = this.state.source;
    return embeddedAt ? { at: embeddedAt, indirect: true } : { at: this.locate(at) };
  }
}
