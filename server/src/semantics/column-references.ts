// Every place that names a column or a struct field, wherever its name is carried downstream.
import type { AnalyzedAction } from "../analysis/analyzed-action";
import { locate } from "./locate";
import type { Snapshot } from "../analysis/snapshot";
import { columnKey, joinPath, pathBelow, sameName } from "../graph/column-path";
import type { ColumnRef } from "../graph/model";
import type { ColumnSymbol, Detail, NameUse } from "../resolve/detail";
import { getOrCreate } from "../text/maps";
import type { Location } from "../text/span";
import { placeKey } from "./action-references";
import { configPlacesOf, type ConfigPlace } from "./config-references";
import {
  columnsOfTarget,
  isKnown,
  lastStep,
  nameAncestry,
  sqlEdgesInto,
  symbolKey,
  type NamedColumn,
} from "./name-origins";
import type { ConfigColumnTarget, NameTarget } from "./cursor";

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
export function referencesToColumn(snapshot: Snapshot, target: NameTarget | ConfigColumnTarget): ColumnPlace[] {
  const walk = new NameWalk(snapshot);
  walk.follow(columnsOfTarget(target).flatMap((column) => nameAncestry(snapshot, column).slice(-1)));
  const places = [...walk.sqlPlaces(), ...walk.configPlaces()];
  return [...new Map(places.map((place) => [placeKey(place), place])).values()];
}

/**
 * Follows one name through stars, CTEs, select items without an alias, and tables. An alias ends it.
 * Where columns are merged, as by USING, the result is named after the first of them.
 */
export class NameWalk {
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
      const certainty = sameName(lastStep(column.column), this.name) && this.certaintyOf(action, column.symbols[0]);
      if (certainty) this.reachColumn(column, certainty);
    }
  }

  private reachColumn(first: ColumnRef, firstCertainty: Certainty): void {
    this.name ||= lastStep(first.column);
    const queue = [{ ...first, certainty: firstCertainty }];
    for (const { table, column, certainty } of queue) {
      const key = columnKey({ table, column });
      const before = this.reached.get(key);
      if (before === "sure" || before === certainty) continue;
      if (!before) this.tableColumns.push({ table, column });
      this.reached.set(key, certainty);
      for (const { id } of this.snapshot.graph.jobs.touching(table)) {
        const action = this.snapshot.action(id);
        if (action) this.pending.add(action);
      }
      // The other tables that a wildcard matches have their own say in its columns.
      for (const wildcard of this.snapshot.graph.jobs.wildcardsOver(table))
        queue.push({ table: wildcard, column, certainty: "possible" });
      for (const { possible, ...next } of this.unlistedHeirs({ table, column })) {
        queue.push({ ...next, certainty: possible ? "possible" : certainty });
      }
    }
  }

  /** The columns that take the name without any symbol to show it: behind an open star, or in a struct passed whole. */
  private unlistedHeirs(source: ColumnRef): (ColumnRef & { possible?: true })[] {
    return this.snapshot.graph.edgesFrom(source).flatMap(({ from, to, job, possible }) => {
      const action = this.snapshot.action(job);
      const below = pathBelow(from.column, source.column);
      if (!action || to.column === undefined || below === undefined || from.type !== "DIRECT") return [];
      const [table, column] = [to.table, joinPath(to.column, below)];
      if (!sameName(lastStep(column), this.name) || (below && !isKnown(this.snapshot, { table, column }))) return [];
      if (!sqlEdgesInto(this.snapshot, { table, column }).some((edge) => edge.from.table === source.table)) return [];
      const { columns } = getOrCreate(this.visited, action, () => this.snapshot.detailOf(action));
      const isListed = columns.some((listed) => listed.table === table && sameName(listed.column, column));
      return isListed ? [] : { table, column, possible };
    });
  }

  private certaintyOf(action: AnalyzedAction, symbol: ColumnSymbol | undefined): Certainty | undefined {
    const passed: string[] = [];
    for (let link = symbol; link; link = link.kind === "local" ? link.namedAfter : undefined) {
      const key = symbolKey(action, link);
      const certainty = this.reached.get(key);
      if (certainty === "sure") for (const heir of passed) this.reached.set(heir, certainty);
      if (certainty) return certainty;
      passed.push(key);
    }
    return undefined;
  }
}
