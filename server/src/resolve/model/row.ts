// The columns of a relation, or the fields of a struct: those that are known, and open stars for the rest.
import { addTo } from "../../text/maps";
import type { Span } from "../../text/span";
import { structOf, type Type } from "../../types/type";
import type { ColumnSymbol } from "../detail";
import type { SqlSpan } from "../resolution";
import { fieldsOfRow } from "./row-type";
import { NOTHING, unknown, type Stored, type Value } from "./value";

export interface Column {
  readonly kind: "column";
  /** Empty for an anonymous column. */
  readonly name: string;
  /** The name in lower case. */
  readonly key: string;
  readonly value: Value;
  readonly symbols: readonly ColumnSymbol[];
  /** It lies somewhere within an open star. */
  readonly positionUnknown?: boolean;
  /** It may not exist under this name; `symbols` are the ones that it may be. */
  readonly uncertain?: boolean;
  /** The select item that last named it. */
  readonly at?: Span | undefined;
}

/** A run of columns whose names are not known: the remaining fields of `of`. */
export interface OpenStar {
  readonly kind: "star";
  readonly of: Value;
  /** The tables or structs that its columns surely come from. */
  readonly origins: readonly Stored[];
  /** The names that the SQL took out, as spelt, by key. */
  readonly except: ReadonlyMap<string, string>;
  /** Keys that its table is known to lack. */
  readonly absent?: readonly string[] | undefined;
  /** For the star of an array whose elements may be no structs: the one column that it then is. */
  readonly element?: Column;
  readonly at?: SqlSpan;
}

export type Entry = Column | OpenStar;

export interface Relation {
  readonly row: Row;
  /** What chooses, joins, groups or orders its rows. */
  readonly influence: Value;
  /** Of a value table: the value that each row is. */
  readonly element?: Value | undefined;
}

export const NO_SYMBOLS: readonly ColumnSymbol[] = [];
export const NO_STARS: readonly OpenStar[] = [];
const NO_COLUMNS: readonly Column[] = [];
const NO_NAMES: ReadonlyMap<string, string> = new Map();
/** Up to this width, and for this many searches of a wider row, searching is quicker than indexing. */
const NARROW = 32;
const FEW_SEARCHES = 8;

export class Row {
  readonly columns: readonly Column[];
  readonly stars: readonly OpenStar[];
  readonly open: boolean;
  private structType: Type | undefined;
  private searches = 0;
  private index: Map<string, Column[]> | undefined;

  constructor(readonly entries: readonly Entry[]) {
    this.open = entries.some(isStar);
    this.stars = this.open ? entries.filter(isStar) : NO_STARS;
    this.columns = this.open ? entries.filter((entry) => entry.kind === "column") : (entries as readonly Column[]);
  }

  /** The type of a struct with these fields. */
  get type(): Type {
    return (this.structType ??= structOf(fieldsOfRow(this, false)));
  }

  /** How many columns have a known position, counted from the start. */
  get leading(): number {
    const first = this.open ? this.entries.findIndex(isUnplaced) : -1;
    return first < 0 ? this.entries.length : first;
  }

  /** How many columns have a known position, counted from the end. */
  get trailing(): number {
    return this.entries.length - 1 - (this.open ? this.entries.findLastIndex(isUnplaced) : -1);
  }

  find(key: string): readonly Column[] {
    if (this.columns.length <= NARROW || this.searches++ < FEW_SEARCHES) {
      let found = NO_COLUMNS;
      for (const column of this.columns)
        if (column.key === key) found = found.length === 0 ? [column] : [...found, column];
      return found;
    }
    if (!this.index) {
      this.index = new Map();
      for (const column of this.columns) addTo(this.index, column.key, column);
    }
    return this.index.get(key) ?? NO_COLUMNS;
  }

  /** The stars that may hold the name. */
  starsFor(key: string): readonly OpenStar[] {
    return this.open ? this.stars.filter((star) => !star.except.has(key) && !star.absent?.includes(key)) : this.stars;
  }

  /** The same names over other values. */
  mapValues(change: (value: Value, entry: Entry, index: number) => Value): Row {
    return new Row(this.entries.map((entry, index) => withValue(entry, change(valueOf(entry), entry, index))));
  }

  without(names: readonly string[]): Row {
    if (names.length === 0) return this;
    const keys = new Set(names.map(keyOf));
    const kept = this.entries.filter((entry) => entry.kind === "star" || !keys.has(entry.key));
    return new Row(kept.map((entry) => (entry.kind === "star" ? excepting(entry, names) : entry)));
  }

  /** Puts each new column in the place of the name that it is listed under, which may be inside a star. */
  replacing(replacements: readonly (readonly [name: string, column: Column])[]): Row {
    if (replacements.length === 0) return this;
    const byKey = new Map(replacements.map(([name, column]) => [keyOf(name), column]));
    const names = replacements.map(([name]) => name);
    const hidden = [...byKey]
      .filter(([key]) => this.find(key).length === 0)
      .map(([, column]) => withUnknownPosition(column));
    const entries = this.entries.map((entry): Entry => {
      if (entry.kind === "star") return excepting(entry, names);
      const replacement = byKey.get(entry.key);
      return replacement ? { ...replacement, positionUnknown: entry.positionUnknown } : entry;
    });
    const at = entries.length - this.trailing;
    return new Row(this.open ? [...entries.slice(0, at), ...hidden, ...entries.slice(at)] : entries);
  }
}

export function keyOf(name: string): string {
  return name.toLowerCase();
}

export function column(name: string, value: Value, symbols = NO_SYMBOLS, at?: Span): Column {
  return { kind: "column", name, key: keyOf(name), value, symbols, at };
}

/** Spelt out, since every column of an open table comes through here, and a spread that adds a key is slow. */
export function withUnknownPosition({ kind, name, key, value, symbols, at, uncertain }: Column): Column {
  return { kind, name, key, value, symbols, at, uncertain, positionUnknown: true };
}

export function openStar(of: Value, origins: readonly Stored[] = []): OpenStar {
  return { kind: "star", of, origins, except: NO_NAMES };
}

export function valueOf(entry: Entry): Value {
  return entry.kind === "column" ? entry.value : entry.of;
}

function withValue(entry: Entry, value: Value): Entry {
  return entry.kind === "column" ? { ...entry, value } : { ...entry, of: value };
}

export function joinRows(rows: readonly Row[]): Row {
  return rows.length === 1 && rows[0] ? rows[0] : new Row(rows.flatMap((row) => row.entries));
}

/** The row by which a relation is paired with another by position: a value table has one column. */
export function positionalRow({ row, element }: Relation): Row {
  return element ? new Row([column("", element)]) : row;
}

/** A relation of which nothing is known. */
export function unknownRelation(reason: string, candidates: readonly Value[] = []): Relation {
  return { row: new Row([openStar(unknown(reason, candidates))]), influence: NOTHING };
}

function excepting(star: OpenStar, names: readonly string[]): OpenStar {
  return { ...star, except: new Map([...star.except, ...names.map((name) => [keyOf(name), name] as const)]) };
}

function isStar(entry: Entry): entry is OpenStar {
  return entry.kind === "star";
}

function isUnplaced(entry: Entry): boolean {
  return entry.kind === "star" || entry.positionUnknown === true;
}
