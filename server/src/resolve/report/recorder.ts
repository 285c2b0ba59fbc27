// Keeps what each name means while a pass runs. Only detail needs it.
import { getOrCreate } from "../../text/maps";
import type { ColumnSymbol, LocalRelation, LocalSymbol, NameLink, NameUse, StarUse } from "../detail";
import type { Column, Row } from "../model/row";
import { oneOf } from "../model/value";
import type { SqlSpan } from "../resolution";
import { schemaOf } from "./schema";
import type { Sources } from "./sources";
import { compareSpans, distinctColumns } from "./summary";
import { TableWalk } from "./written-table";

interface Mention {
  readonly name: string;
  readonly at: SqlSpan;
  readonly defines: boolean;
  /** A name in a routine has one for each call, and one in USING for each side. */
  readonly meanings: Column[];
}

type Declared = LocalRelation & { readonly uses: SqlSpan[] };

/** Everything is kept by its place, since the body of a routine is resolved again at every call. */
export class Recorder {
  private readonly mentions = new Map<string, Mention>();
  private readonly symbols = new Map<string, LocalSymbol>();
  private readonly declared = new Map<string, Declared>();
  private readonly expanded = new Map<string, StarUse>();
  private readonly links: NameLink[] = [];

  name(name: string, at: SqlSpan, meaning: Column, defines: boolean): void {
    if (name === "") return;
    getOrCreate(this.mentions, placeKey(at), () => ({ name, at, defines, meanings: [] })).meanings.push(meaning);
  }

  symbol(name: string, item: SqlSpan, alias: SqlSpan | undefined, namedAfter: ColumnSymbol | undefined): LocalSymbol {
    return getOrCreate(this.symbols, `${placeKey(item)} ${name}`, () => ({
      kind: "local",
      name,
      item,
      ...(alias && { alias }),
      ...(namedAfter && { namedAfter }),
    }));
  }

  link(kind: NameLink["kind"], columns: readonly Column[], at: SqlSpan): void {
    const symbols = distinctSymbols(columns);
    if (symbols.length > 1) this.links.push({ kind, symbols, at });
  }

  relation(kind: LocalRelation["kind"], name: string, at: SqlSpan, whole: SqlSpan): SqlSpan[] {
    return getOrCreate(this.declared, placeKey(at), () => ({ kind, name, at, whole, uses: [] })).uses;
  }

  star(at: SqlSpan, row: Row): void {
    getOrCreate(this.expanded, placeKey(at), () => ({
      at,
      get columns() {
        return schemaOf(row, false).columns;
      },
      isOpen: row.open,
      open: distinctColumns(row.stars.flatMap((star) => star.origins)),
    }));
  }

  get stars(): StarUse[] {
    return [...this.expanded.values()].sort((a, b) => compareSpans(a.at, b.at));
  }

  get nameLinks(): readonly NameLink[] {
    return this.links;
  }

  get relations(): LocalRelation[] {
    const distinctUses = (uses: SqlSpan[]): SqlSpan[] => [...new Map(uses.map((use) => [placeKey(use), use])).values()];
    return [...this.declared.values()]
      .map((relation) => ({ ...relation, uses: distinctUses(relation.uses).sort(compareSpans) }))
      .sort((a, b) => compareSpans(a.at, b.at));
  }

  get names(): NameUse[] {
    return [...this.mentions.values()].sort((a, b) => compareSpans(a.at, b.at)).map(describe);
  }
}

function describe({ name, at, defines, meanings }: Mention): NameUse {
  const value = oneOf(meanings.map((meaning) => meaning.value));
  let found: Sources | undefined;
  return {
    name,
    at,
    ...(defines && { defines }),
    symbols: distinctSymbols(meanings),
    ...(meanings.some((meaning) => meaning.uncertain) && { uncertain: true }),
    // Lazy, since finding the sources of every name in a long chain of CTEs would take quadratic time.
    get sources() {
      return (found ??= new TableWalk().sources(value)).sources;
    },
    get unknown() {
      return (found ??= new TableWalk().sources(value)).unknown;
    },
    type: value.type,
  };
}

export function distinctSymbols(columns: readonly Column[]): ColumnSymbol[] {
  const symbols = columns.flatMap((column) => column.symbols);
  return [
    ...new Map(
      symbols.map((symbol) => [symbol.kind === "table" ? `${symbol.table}\n${symbol.column}` : symbol, symbol]),
    ).values(),
  ];
}

function placeKey({ piece, start, end }: SqlSpan): string {
  return `${piece}:${start}:${end}`;
}
