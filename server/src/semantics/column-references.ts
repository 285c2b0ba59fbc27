// Every place that names a column or a struct field, wherever its name is carried downstream.
import type { AnalyzedAction } from "../analysis/analyzed-action";
import type { Snapshot } from "../analysis/snapshot";
import { columnKey, lastPart, sameName } from "../graph/column-path";
import type { ColumnLink } from "../graph/links";
import type { ColumnRef } from "../graph/model";
import type { ColumnSymbol, Detail, NameUse } from "../resolve/detail";
import { getOrCreate, uniqueBy } from "../text/maps";
import type { Location } from "../text/span";
import { placeKey } from "./action-references";
import { actionsTouching } from "./actions";
import { configPlacesOf, type ConfigPlace } from "./config-references";
import type { ConfigColumnMention, NameMention } from "./cursor";
import { walk } from "./flow";
import { locate } from "./locate";
import { columnsOfMention, nameOrigins, symbolKey, type NamedColumn } from "./name-origins";

export interface ColumnPlace extends Location {
  readonly action: AnalyzedAction;
  /** JavaScript wrote the name, so the span covers the code that did. */
  readonly generated: boolean;
  /** The name may mean another column. */
  readonly uncertain: boolean;
  /** An alias, or an entry of a column list. */
  readonly defines?: true;
}

export interface SqlPlace extends ColumnPlace {
  readonly use: NameUse;
}

type Certainty = "sure" | "possible";

/** Each place once, although both runs of an incremental table are compiled from it. */
export function referencesToColumn(snapshot: Snapshot, mention: NameMention | ConfigColumnMention): ColumnPlace[] {
  const search = new NameSearch(snapshot);
  search.follow(columnsOfMention(mention).flatMap((column) => nameOrigins(snapshot, column).slice(-1)));
  return uniqueBy([...search.sqlPlaces(), ...search.configPlaces()], placeKey);
}

/**
 * Follows one name through stars, CTEs, select items without an alias, and tables. An alias ends it.
 * Where columns are merged, as by USING, the result is named after the first of them.
 */
export class NameSearch {
  private name = "";
  private readonly reached = new Map<string, Certainty>();
  private readonly tableColumns: ColumnRef[] = [];
  private readonly visited = new Map<AnalyzedAction, Detail>();
  private readonly pending = new Set<AnalyzedAction>();

  constructor(private readonly snapshot: Snapshot) {}

  /** The columns of lasting tables that surely have the name. */
  get columns(): ColumnRef[] {
    return this.tableColumns.filter((column) => this.reached.get(columnKey(column)) === "sure");
  }

  /** The actions that read or write a column of that name. */
  get actions(): ReadonlyMap<AnalyzedAction, Detail> {
    return this.visited;
  }

  /** Adds starting points, which are all spelt alike. */
  follow(starts: readonly NamedColumn[]): void {
    for (const start of starts) {
      if (!("symbol" in start)) this.reachColumn(start, "sure");
      else if (start.symbol.kind === "table") this.reachColumn(start.symbol, "sure");
      else {
        this.name ||= start.symbol.name;
        this.reached.set(symbolKey(start.action, start.symbol), "sure");
        this.pending.add(start.action);
      }
    }
    for (const action of this.pending) {
      this.pending.delete(action);
      this.visit(action);
    }
  }

  /** Whether the symbol surely takes its name from a starting point. */
  carries(action: AnalyzedAction, symbol: ColumnSymbol | undefined): boolean {
    return this.certaintyOf(action, symbol) === "sure";
  }

  /** Built-in assertions are left out, as the config keys that they are made from stand for them. */
  sqlPlaces(): SqlPlace[] {
    return [...this.visited].flatMap(([action, { names }]) =>
      (action.compiled.parent === undefined ? names : []).flatMap((use) => {
        if (!sameName(use.name, this.name)) return [];
        const found = use.symbols.flatMap((symbol) => this.certaintyOf(action, symbol) ?? []);
        const uncertain = use.uncertain === true || !found.includes("sure");
        return found.length > 0 ? { ...locate(action, use.at), action, uncertain, defines: use.defines, use } : [];
      }),
    );
  }

  configPlaces(): ConfigPlace[] {
    return this.columns.flatMap((column) => configPlacesOf(this.snapshot, column));
  }

  private visit(action: AnalyzedAction): void {
    const detail = getOrCreate(this.visited, action, () => this.snapshot.detailOf(action));
    for (const column of detail.columns) {
      const certainty = sameName(lastPart(column.column), this.name) && this.certaintyOf(action, column.symbols[0]);
      if (certainty) this.reachColumn(column, certainty);
    }
  }

  private reachColumn(first: ColumnRef, certainty: Certainty): void {
    this.name ||= lastPart(first.column);
    if (this.has(first, certainty)) return;
    const reachedFrom = (follows: (link: ColumnLink) => boolean): ColumnRef[] =>
      [...walk(this.snapshot, [first], { direction: "downstream", along: "names", follows })].map(({ node }) => node);
    for (const column of reachedFrom((link) => !link.doubt && this.isUnlisted(link))) this.add(column, certainty);
    for (const column of reachedFrom((link) => this.isUnlisted(link))) this.add(column, "possible");
  }

  private has(column: ColumnRef, certainty: Certainty): boolean {
    return ["sure", certainty].includes(this.reached.get(columnKey(column)) ?? "");
  }

  private add({ table, column }: ColumnRef, certainty: Certainty): void {
    const key = columnKey({ table, column });
    if (this.has({ table, column }, certainty)) return;
    if (!this.reached.has(key)) this.tableColumns.push({ table, column });
    this.reached.set(key, certainty);
    for (const action of actionsTouching(this.snapshot, table)) this.pending.add(action);
  }

  /** Whether the name arrives without any symbol to show it: behind an open star, or in a struct passed whole. */
  private isUnlisted({ to, job }: ColumnLink): boolean {
    const action = this.snapshot.anyAction(job);
    const { columns = [] } = action ? getOrCreate(this.visited, action, () => this.snapshot.detailOf(action)) : {};
    return !columns.some((listed) => listed.table === to.table && sameName(listed.column, to.column));
  }

  private certaintyOf(action: AnalyzedAction, symbol: ColumnSymbol | undefined): Certainty | undefined {
    const passed: string[] = [];
    for (let link = symbol; link; link = link.kind === "local" ? link.namedAfter : undefined) {
      const key = symbolKey(action, link);
      const certainty = this.reached.get(key);
      if (certainty === "sure") for (const each of passed) this.reached.set(each, certainty);
      if (certainty) return certainty;
      passed.push(key);
    }
    return undefined;
  }
}
