import { isDeepStrictEqual } from "node:util";
import type { CompiledAction, LinkedOrigin } from "../project/action";
import type { ProjectFiles } from "../project/files";
import { UNKNOWN_SCHEMA, type CatalogTable, type Routine, type TableSchema } from "../resolve/catalog";
import { differingPositions, KeyIndex } from "../text/lists";
import { Alterations, changesBy } from "./alterations";
import { analyzeAction, idsNamedBy, inputsHold, tablesNamedBy, type Surroundings } from "./analyze-action";
import type { AnalyzedAction } from "./analyzed-action";
import { editedSqlxFiles, type Basis } from "./basis";
import { ImportedLineage } from "./imported-lineage";
import { KnownTables } from "./known-tables";
import type { JoinedProject } from "./linked-actions";
import { depthFirst, LAST, Order, type Needs } from "./order";
import type { Pacer } from "./pacer";
import { cameOrWent, rosterOf, type Roster } from "./roster";
import { Routines, routinesOf } from "./routines";
import { StatedNames } from "./stated-names";
import { TableNames } from "./table-names";

/** The latest result for each action, by `cacheKey`. */
type Cache = Map<string, AnalyzedAction>;

/** One project may declare what another builds. */
export function cacheKey({ id, linked }: CompiledAction): string {
  return linked ? `${linked.folder}\0${id}` : id;
}

/**
 * Resolves every action after those that it reads, reusing each earlier result whose inputs are unchanged.
 * The order is the same with or without earlier results, so even in a cycle the outcome has no history.
 */
export class AnalysisPass implements Surroundings {
  /** By slot. */
  readonly actions: (AnalyzedAction | undefined)[];
  readonly roster: Roster;
  readonly basis: Basis;
  order: Order;
  readonly known: KnownTables;
  /** The saved schemas of each linked project, by its folder. */
  readonly linkedKnown = new Map<string, KnownTables>();
  readonly written: StatedNames;
  readonly imported: ImportedLineage;
  readonly names: TableNames;
  private readonly routines: Routines;
  private alterations: Alterations;
  /** An action sees the schemas of those whose turn comes before its own. */
  private turn = LAST;
  private readonly byNamedId: KeyIndex<AnalyzedAction>;

  /** `base` is a finished pass with the same basis. */
  private constructor(
    readonly files: ProjectFiles,
    readonly project: JoinedProject,
    base?: AnalysisPass,
  ) {
    this.basis = base?.basis ?? {};
    this.roster = base?.roster.followedBy(project.allActions) ?? rosterOf(project.allActions, files.linked);
    this.actions = base ? [...base.actions] : new Array<AnalyzedAction>(project.allActions.length);
    this.order = base?.order ?? new Order(this.roster);
    this.byNamedId = base?.byNamedId ?? new KeyIndex(idsNamedBy);
    this.names = new TableNames(project, this.roster);
    this.written = new StatedNames(files, project, this.names);
    this.imported = new ImportedLineage(files, project, this.names, this.written);
    this.known = new KnownTables(files, this.imported);
    for (const link of files.linked)
      if (typeof link.files !== "string") this.linkedKnown.set(link.folder, new KnownTables(link.files));
    this.routines = base?.routines ?? new Routines(project, this.names);
    this.alterations = base?.alterations ?? new Alterations(this.roster);
  }

  /** Looks at every action. Results go into `cache` as they come, so that a cancelled pass is not wasted. */
  static async run(files: ProjectFiles, project: JoinedProject, cache: Cache, pacer: Pacer): Promise<AnalysisPass> {
    const pass = new AnalysisPass(files, project);
    const firstOf = (slot: number, notEntered: (slot: number) => boolean): number[] =>
      pass.attempt(slot, cache, notEntered);
    for (const slot of depthFirst(pass.roster, firstOf)) {
      pass.alterations.add(pass.actions[slot] as AnalyzedAction, pass.order.turnOf(slot));
      if (pacer.due) await pacer.pause();
    }
    if (cache.size > pass.actions.length) {
      const keys = new Set(project.allActions.map(cacheKey));
      for (const key of cache.keys()) if (!keys.has(key)) cache.delete(key);
    }
    return pass;
  }

  /** Looks only at the actions that edits to SQLX files reach. Gives nothing if that is not sure to be right. */
  async revise(
    files: ProjectFiles,
    project: JoinedProject,
    cache: Cache,
    pacer: Pacer,
  ): Promise<AnalysisPass | undefined> {
    const paths = editedSqlxFiles(this.files, files);
    const defaultsOf = ({ warehouse, defaults }: JoinedProject): unknown => [warehouse, defaults];
    if (!paths || !isDeepStrictEqual(defaultsOf(this.project), defaultsOf(project))) return undefined;
    if (this.roster.isSparse) return undefined;
    const pass = new AnalysisPass(files, project, this);
    const { roster } = pass;
    const differing = differingPositions(this.roster.bySlot, roster.bySlot);
    const ids = cameOrWent(this.roster.bySlot, roster.bySlot, differing).map(({ id }) => id);
    if (!isDeepStrictEqual(this.routinesAt(differing), pass.routinesAt(differing))) return undefined;
    // An import tells of a table only while no action builds it.
    if (ids.length > 0 && !isDeepStrictEqual(this.imported.schemas, pass.imported.schemas)) return undefined;
    for (const slot of differing.filter((each) => !roster.bySlot[each])) {
      pass.actions[slot] = undefined;
      cache.delete(cacheKey(this.roster.at(slot)));
    }
    const edited = new Set([
      ...differing.filter((slot) => roster.bySlot[slot]),
      ...this.byNamedId.find([...pass.actions], ids),
    ]);

    const otherNeeds = new Map<number, Needs>();
    for (const slot of edited) {
      const needs = pass.needsOf(pass.analyze(slot, cache));
      if (!isDeepStrictEqual(needs, this.order.needsOf(slot))) otherNeeds.set(slot, needs);
      if (pacer.due) await pacer.pause();
    }
    const reordered = otherNeeds.size > 0 || ids.length > 0 ? pass.reorder(otherNeeds) : [];
    const stale = new Set([...edited, ...reordered, ...paths.flatMap((path) => roster.slotsWith("file", path))]);
    return (await pass.ripple(stale, this.order, cache, pacer)) ? pass : undefined;
  }

  /** Gives the actions that name an altered table, since who sees an ALTER rests on every dependency. */
  private reorder(otherNeeds: ReadonlyMap<number, Needs>): number[] {
    const order = (this.order = this.order.with(this.roster, otherNeeds));
    const users = this.byNamedId.find([...this.actions], this.alterations.tables);
    this.alterations = new Alterations(this.roster);
    for (const slot of users.sort((a, b) => order.turnOf(a) - order.turnOf(b)))
      this.alterations.add(this.actions[slot] as AnalyzedAction, order.turnOf(slot));
    return users;
  }

  /** Analyses the stale actions and those that come to see another schema. Fails where that would change the order. */
  private async ripple(stale: ReadonlySet<number>, earlier: Order, cache: Cache, pacer: Pacer): Promise<boolean> {
    const { order } = this;
    const reshaped = new Uint8Array(this.roster.bySlot.length);
    const isReached = (slot: number): boolean => {
      for (const read of order.needsOf(slot).reads)
        if (reshaped[read] || order.precedes(read, slot) !== earlier.precedes(read, slot)) return true;
      return stale.has(slot);
    };
    for (const slot of order.slots) {
      if (!isReached(slot)) continue;
      const before = this.actions[slot];
      const after = (this.actions[slot] = this.analyze(slot, cache));
      const expected = [order.needsOf(slot), before ? changesBy(before) : []];
      if (!isDeepStrictEqual([this.needsOf(after), changesBy(after)], expected)) return false;
      reshaped[slot] = Number(after.schema !== before?.schema);
      if (pacer.due) await pacer.pause();
    }
    this.turn = LAST;
    return true;
  }

  action(id: string): AnalyzedAction | undefined {
    const slot = this.names.slotOf(id);
    return slot === undefined ? undefined : this.actions[slot];
  }

  /** As the reader finds it. */
  table(path: readonly string[], reader: CompiledAction): CatalogTable {
    const id = this.names.idOf(path, reader.linked);
    return { id, schema: this.schemaSeenBy(reader, id) };
  }

  routine(path: readonly string[], caller: CompiledAction): Routine | undefined {
    return this.routines.get(this.names.idOf(path, caller.linked));
  }

  /** Each with its project, which decides among namesakes. A resolution omits one whose body ran into a limit. */
  private routinesAt(slots: readonly number[]): [string | undefined, Routine][] {
    const actions = slots.flatMap((slot) => this.roster.bySlot[slot] ?? []);
    return actions.flatMap((action) =>
      routinesOf(action, this.project, this.names).map((routine): [string | undefined, Routine] => [
        action.linked?.folder,
        routine,
      ]),
    );
  }

  /** An action that is not resolved yet, as in a cycle, counts as a table of unknown schema. */
  private schemaOf(table: string, linked: LinkedOrigin | undefined): TableSchema {
    const slot = this.names.slotOfDefiner(table, linked);
    if (slot === undefined) return this.knownTo(linked).schemaOf(table);
    const resolved = this.order.turnOf(slot) < this.turn ? this.actions[slot] : undefined;
    return resolved?.schema ?? UNKNOWN_SCHEMA;
  }

  private knownTo(linked: LinkedOrigin | undefined): KnownTables {
    return (linked && this.linkedKnown.get(linked.folder)) ?? this.known;
  }

  /** What a project has saved of a table that another builds still counts where the SQL leaves it open. */
  outsideSchemaOf({ id, linked, type }: CompiledAction): TableSchema {
    const schema = this.knownTo(linked).schemaOf(id);
    return schema === UNKNOWN_SCHEMA && type !== "declaration" ? this.known.schemaOf(id) : schema;
  }

  schemaSeenBy({ id, linked }: CompiledAction, table: string): TableSchema {
    return this.alterations.seenBy(id, this.turn, table, this.schemaOf(table, linked));
  }

  /** Gives the action its turn, or returns the slots of those that must come first. */
  private attempt(slot: number, cache: Cache, notEntered: (slot: number) => boolean): number[] {
    const action = this.roster.at(slot);
    const dependencies = this.dependenciesOf(action);
    if (dependencies.some(notEntered)) return dependencies.filter(notEntered);

    // Hard-coded names show only once the SQL has been read. Schemas that are not reached yet cannot be checked.
    const isPending = (table: string): boolean => this.definersOf([table], action).some(notEntered);
    const earlier = cache.get(cacheKey(action));
    const holdsSoFar = earlier?.compiled === action && inputsHold(earlier, this, isPending);
    const result = holdsSoFar ? earlier : analyzeAction(action, this, earlier);
    const reads = this.readsOf(result);
    if (reads.some(notEntered)) return reads.filter(notEntered);
    this.actions[slot] = this.withFile(result, cache);
    this.order.add(slot, { dependencies, reads });
    return [];
  }

  private needsOf(action: AnalyzedAction): Needs {
    return { dependencies: this.dependenciesOf(action.compiled), reads: this.readsOf(action) };
  }

  private dependenciesOf({ dependencies }: CompiledAction): number[] {
    return dependencies.map((id) => this.names.slotInGraph(id)).filter((slot) => slot !== undefined);
  }

  private readsOf(action: AnalyzedAction): number[] {
    return this.definersOf(tablesNamedBy(action), action.compiled);
  }

  private definersOf(tables: readonly string[], { linked }: CompiledAction): number[] {
    return tables.map((id) => this.names.slotOfDefiner(id, linked)).filter((slot) => slot !== undefined);
  }

  /** The action's result at its turn, which is the latest one if that still holds. */
  private analyze(slot: number, cache: Cache): AnalyzedAction {
    this.turn = this.order.turnOf(slot);
    const action = this.roster.at(slot);
    const earlier = cache.get(cacheKey(action)) ?? this.actions[slot];
    const holds = earlier?.compiled === action && inputsHold(earlier, this);
    return this.withFile(holds ? earlier : analyzeAction(action, this, earlier), cache);
  }

  private withFile(result: AnalyzedAction, cache: Cache): AnalyzedAction {
    const file = this.files.get(result.compiled.file) ?? result.file;
    const final = file === result.file ? result : { ...result, file };
    cache.set(cacheKey(result.compiled), final);
    return final;
  }
}
