import { isDeepStrictEqual } from "node:util";
import type { CompiledAction, LinkedOrigin } from "../project/action";
import { SourceFile, type ProjectFiles } from "../project/files";
import { UNKNOWN_SCHEMA, type CatalogTable, type Routine, type TableSchema } from "../resolve/catalog";
import { resolveAction } from "../resolve/resolve-action";
import { getOrCreate, groupBy } from "../text/maps";
import { sqlOf } from "./action-sql";
import { Alterations, changesBy } from "./alterations";
import type { AnalyzedAction, Lookup } from "./analyzed-action";
import { ImportedLineage } from "./imported-lineage";
import { jobOf } from "./job";
import { KnownTables } from "./known-tables";
import type { JoinedProject } from "./linked-actions";
import { editedPositions, editedSqlxFiles, type Roster } from "./roster";
import { depthFirst, Order, type Needs } from "./order";
import type { Pacer } from "./pacer";
import { Routines, routinesOf } from "./routines";
import { StatedNames } from "./stated-names";
import { TableNames } from "./table-names";
import { tableSchemaOf } from "./table-schema";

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
export class AnalysisPass {
  /** In the order of `project.allActions`. */
  readonly actions: AnalyzedAction[];
  readonly roster: Roster;
  order: Order;
  readonly known: KnownTables;
  /** The saved schemas of each linked project, by its folder. */
  readonly linkedKnown = new Map<string, KnownTables>();
  readonly written: StatedNames;
  readonly imported: ImportedLineage;
  readonly names: TableNames;
  private readonly routines: Routines;
  private readonly alterations: Alterations;
  /** An action sees the schemas of those whose turn comes before its own. */
  private turn: number;
  private readonly positionsByFile: ReadonlyMap<string, readonly number[]>;

  /** `base` is a finished pass with the same roster. */
  private constructor(
    readonly files: ProjectFiles,
    readonly project: JoinedProject,
    base?: AnalysisPass,
  ) {
    this.actions = base ? [...base.actions] : new Array<AnalyzedAction>(project.allActions.length);
    this.roster = base?.roster ?? {};
    this.order = base?.order ?? new Order(new Array<Needs>(this.actions.length));
    this.turn = this.actions.length;
    this.positionsByFile =
      base?.positionsByFile ?? groupBy(project.allActions.keys(), (at) => this.compiledAt(at).file);
    this.names = new TableNames(project, base?.names);
    this.written = new StatedNames(files, project, this.names);
    this.imported = new ImportedLineage(files, project, this.names, this.written);
    this.known = new KnownTables(files, this.imported);
    for (const link of files.linked)
      if (typeof link.files !== "string") this.linkedKnown.set(link.folder, new KnownTables(link.files));
    this.routines = base?.routines ?? new Routines(project, this.names);
    this.alterations = base?.alterations ?? new Alterations(project.allActions);
  }

  /** Looks at every action. Results go into `cache` as they come, so that a cancelled pass is not wasted. */
  static async run(files: ProjectFiles, project: JoinedProject, cache: Cache, pacer: Pacer): Promise<AnalysisPass> {
    const pass = new AnalysisPass(files, project);
    const firstOf = (position: number, notEntered: (position: number) => boolean): number[] =>
      pass.attempt(position, cache, notEntered);
    for (const position of depthFirst(pass.actions.length, firstOf)) {
      pass.alterations.add(pass.actions[position] as AnalyzedAction, pass.order.turnOf(position));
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
    const edited = paths && editedPositions(this.project, project);
    if (!paths || !edited) return undefined;
    const pass = new AnalysisPass(files, project, this);
    if (edited.some((position) => !isDeepStrictEqual(this.routinesAt(position), pass.routinesAt(position))))
      return undefined;

    const earlierAt = (position: number): AnalyzedAction | undefined =>
      cache.get(cacheKey(pass.compiledAt(position))) ?? this.actions[position];
    const otherNeeds = new Map<number, Needs>();
    for (const position of edited) {
      pass.turn = this.order.turnOf(position);
      const needs = pass.needsOf(pass.analyze(position, earlierAt(position), cache));
      if (!isDeepStrictEqual(needs, this.order.needsOf(position))) otherNeeds.set(position, needs);
      if (pacer.due) await pacer.pause();
    }
    // Who sees an ALTER rests on every dependency.
    if (otherNeeds.size > 0 && this.alterations.exist) return undefined;
    const order = (pass.order = this.order.with(otherNeeds));

    const stale = new Set([...edited, ...paths.flatMap((path) => this.positionsByFile.get(path) ?? [])]);
    const reshaped = new Uint8Array(pass.actions.length);
    const isReached = (position: number): boolean => {
      for (const read of order.needsOf(position).reads)
        if (reshaped[read] || order.precedes(read, position) !== this.order.precedes(read, position)) return true;
      return stale.has(position);
    };
    for (const position of order.positions) {
      if (!isReached(position)) continue;
      const needs = order.needsOf(position);
      const before = this.actions[position] as AnalyzedAction;
      pass.turn = order.turnOf(position);
      const after = (pass.actions[position] = pass.analyze(position, earlierAt(position), cache));
      if (!isDeepStrictEqual([pass.needsOf(after), changesBy(after)], [needs, changesBy(before)])) return undefined;
      reshaped[position] = Number(after.schema !== before.schema);
      if (pacer.due) await pacer.pause();
    }
    pass.turn = pass.actions.length;
    return pass;
  }

  action(id: string): AnalyzedAction | undefined {
    const position = this.names.positionOf(id);
    return position === undefined ? undefined : this.actions[position];
  }

  /** As the reader finds it. */
  table(path: readonly string[], reader: CompiledAction): CatalogTable {
    const id = this.names.idOf(path, reader.linked);
    return { id, schema: this.schemaSeenBy(reader, id) };
  }

  routine(path: readonly string[], caller: CompiledAction): Routine | undefined {
    return this.routines.get(this.names.idOf(path, caller.linked));
  }

  /** As its callers get them. The action's own resolution omits one whose body ran into a limit. */
  private routinesAt(position: number): readonly Routine[] {
    return routinesOf(this.compiledAt(position), this.project, this.names);
  }

  /** An action that is not resolved yet, as in a cycle, counts as a table of unknown schema. */
  private schemaOf(table: string, linked: LinkedOrigin | undefined): TableSchema {
    const position = this.names.positionOfDefiner(table, linked);
    if (position === undefined) return this.knownTo(linked).schemaOf(table);
    const resolved = this.order.turnOf(position) < this.turn ? this.actions[position] : undefined;
    return resolved?.schema ?? UNKNOWN_SCHEMA;
  }

  private knownTo(linked: LinkedOrigin | undefined): KnownTables {
    return (linked && this.linkedKnown.get(linked.folder)) ?? this.known;
  }

  /** What a project has saved of a table that another builds still counts where the SQL leaves it open. */
  private outsideSchemaOf({ id, linked, type }: CompiledAction): TableSchema {
    const schema = this.knownTo(linked).schemaOf(id);
    return schema === UNKNOWN_SCHEMA && type !== "declaration" ? this.known.schemaOf(id) : schema;
  }

  private schemaSeenBy({ id, linked }: CompiledAction, table: string): TableSchema {
    return this.alterations.seenBy(id, this.turn, table, this.schemaOf(table, linked));
  }

  private compiledAt(position: number): CompiledAction {
    return this.project.allActions[position] as CompiledAction;
  }

  /** Gives the action its turn, or returns the positions of those that must come first. */
  private attempt(position: number, cache: Cache, notEntered: (position: number) => boolean): number[] {
    const action = this.compiledAt(position);
    const dependencies = this.dependenciesOf(action);
    if (dependencies.some(notEntered)) return dependencies.filter(notEntered);

    // Hard-coded names show only once the SQL has been read. Schemas that are not reached yet cannot be checked.
    const isPending = (table: string): boolean => this.definersOf([table], action).some(notEntered);
    const earlier = cache.get(cacheKey(action));
    const holdsSoFar = earlier?.compiled === action && this.inputsHold(earlier, isPending);
    const result = holdsSoFar ? earlier : this.resolve(action, earlier);
    const reads = this.readsOf(result);
    if (reads.some(notEntered)) return reads.filter(notEntered);
    this.actions[position] = this.withFile(result, cache);
    this.order.add(position, { dependencies, reads });
    return [];
  }

  private needsOf(action: AnalyzedAction): Needs {
    return { dependencies: this.dependenciesOf(action.compiled), reads: this.readsOf(action) };
  }

  private dependenciesOf({ dependencies }: CompiledAction): number[] {
    return dependencies.map((id) => this.names.positionInGraph(id)).filter((position) => position !== undefined);
  }

  private readsOf({ compiled, inputs }: AnalyzedAction): number[] {
    return this.definersOf(
      inputs.tables.map(({ answer }) => answer.id),
      compiled,
    );
  }

  private definersOf(tables: readonly string[], { linked }: CompiledAction): number[] {
    return tables.map((id) => this.names.positionOfDefiner(id, linked)).filter((position) => position !== undefined);
  }

  /** The action's result, which is `earlier` if that still holds. */
  private analyze(position: number, earlier: AnalyzedAction | undefined, cache: Cache): AnalyzedAction {
    const action = this.compiledAt(position);
    const holds = earlier?.compiled === action && this.inputsHold(earlier);
    return this.withFile(holds ? earlier : this.resolve(action, earlier), cache);
  }

  private withFile(result: AnalyzedAction, cache: Cache): AnalyzedAction {
    const file = this.files.get(result.compiled.file) ?? result.file;
    const final = file === result.file ? result : { ...result, file };
    cache.set(cacheKey(result.compiled), final);
    return final;
  }

  private inputsHold({ compiled, inputs }: AnalyzedAction, isExempt?: (table: string) => boolean): boolean {
    return (
      inputs.tables.every(
        ({ path, written, answer }) =>
          this.names.idOf(path, compiled.linked, written) === answer.id &&
          (this.schemaSeenBy(compiled, answer.id) === answer.schema || isExempt?.(answer.id)),
      ) &&
      inputs.warehouse === this.project.warehouse &&
      inputs.outsideSchema === this.outsideSchemaOf(compiled) &&
      inputs.routines.every(({ path, answer }) => isDeepStrictEqual(this.routine(path, compiled), answer))
    );
  }

  private resolve(compiled: CompiledAction, earlier: AnalyzedAction | undefined): AnalyzedAction {
    const tables = new Map<string, Lookup<CatalogTable>>();
    const routines = new Map<string, Lookup<Routine | undefined>>();
    const outsideSchema = this.outsideSchemaOf(compiled);
    const resolution = resolveAction(sqlOf(compiled, this.project, outsideSchema), {
      table: recording(tables, (path) => this.table(path, compiled)),
      routine: recording(routines, (path) => this.routine(path, compiled)),
    });
    const schema = tableSchemaOf(compiled, resolution, outsideSchema);
    const { warehouse } = this.project;
    return {
      id: compiled.id,
      compiled,
      file: this.files.get(compiled.file) ?? new SourceFile(compiled.file, ""),
      resolution,
      job: jobOf(compiled, resolution),
      schema: earlier && isDeepStrictEqual(earlier.schema, schema) ? earlier.schema : schema,
      inputs: { tables: [...tables.values()], routines: [...routines.values()], outsideSchema, warehouse },
    };
  }
}

function recording<Answer>(
  lookups: Map<string, Lookup<Answer>>,
  ask: (path: readonly string[]) => Answer,
): (path: readonly string[]) => Answer {
  return (path) => {
    const written = path.join(".");
    return getOrCreate(lookups, written, () => ({ path, written, answer: ask(path) })).answer;
  };
}
