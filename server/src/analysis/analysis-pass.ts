import { isDeepStrictEqual } from "node:util";
import type { CompiledAction, LinkedOrigin } from "../project/action";
import { SourceFile, type ProjectFiles } from "../project/files";
import { UNKNOWN_SCHEMA, type CatalogTable, type Routine, type TableSchema } from "../resolve/catalog";
import { resolveAction } from "../resolve/resolve-action";
import { getOrCreate } from "../text/maps";
import { sqlOf } from "./action-sql";
import { Alterations } from "./alterations";
import type { AnalyzedAction, Lookup } from "./analyzed-action";
import { ImportedLineage } from "./imported-lineage";
import { jobOf } from "./job";
import { KnownTables } from "./known-tables";
import type { JoinedProject } from "./linked-actions";
import { editedPositions, editedSqlxFiles, keepsOutline, Outline } from "./outline";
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
  readonly outline: Outline;
  readonly known: KnownTables;
  /** The saved schemas of each linked project, by its folder. */
  readonly linkedKnown = new Map<string, KnownTables>();
  readonly written: StatedNames;
  readonly imported: ImportedLineage;
  readonly names: TableNames;
  private readonly routines: Routines;
  private readonly alterations: Alterations;
  private readonly entered = new Set<number>();
  /** An action sees the schemas of those whose turn comes before its own. */
  private turn = Infinity;

  /** `base` is a finished pass with the same outline. */
  private constructor(
    readonly files: ProjectFiles,
    readonly project: JoinedProject,
    base?: AnalysisPass,
  ) {
    this.actions = base ? [...base.actions] : new Array<AnalyzedAction>(project.allActions.length);
    this.outline = base?.outline ?? new Outline();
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
    // A stack of our own, since a chain of actions can be thousands long.
    const stack = [...project.allActions.keys()].reverse();
    for (let position = stack.pop(); position !== undefined; position = stack.pop()) {
      const needed = pass.actions[position] ? [] : pass.attempt(position, cache);
      if (needed.length > 0) stack.push(position);
      for (const other of needed) stack.push(other);
      if (pacer.due) await pacer.pause();
    }
    if (cache.size > pass.actions.length) {
      const keys = new Set(project.allActions.map(cacheKey));
      for (const key of cache.keys()) if (!keys.has(key)) cache.delete(key);
    }
    return pass;
  }

  /** Looks only at the actions that edits to SQLX files reach. Gives nothing if they changed the outline. */
  async revise(
    files: ProjectFiles,
    project: JoinedProject,
    cache: Cache,
    pacer: Pacer,
  ): Promise<AnalysisPass | undefined> {
    const { outline } = this;
    const paths = editedSqlxFiles(this.files, files);
    const edited = paths && editedPositions(this.project, project);
    if (!paths || !edited) return undefined;

    const pass = new AnalysisPass(files, project, this);
    if (edited.some((position) => !isDeepStrictEqual(this.routinesAt(position), pass.routinesAt(position))))
      return undefined;
    const stale = new Set([
      ...edited.map((position) => outline.turnOf(position)),
      ...paths.flatMap((path) => outline.turnsDefinedIn(path)),
    ]);
    for (let turn = 0; turn < outline.order.length; turn++) {
      if (!stale.has(turn)) continue;
      const position = outline.order[turn] as number;
      const before = this.actions[position] as AnalyzedAction;
      pass.turn = turn;
      const after = pass.settle(position, cache.get(cacheKey(before.compiled)) ?? before, cache);
      if (!keepsOutline(before, after)) return undefined;
      if (after.schema !== before.schema) for (const reader of outline.turnsLookingUp(after.id)) stale.add(reader);
      if (pacer.due) await pacer.pause();
    }
    pass.turn = Infinity;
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
    return routinesOf(this.project.allActions[position] as CompiledAction, this.project, this.names);
  }

  /** An action that is not resolved yet, as in a cycle, counts as a table of unknown schema. */
  private schemaOf(table: string, linked: LinkedOrigin | undefined): TableSchema {
    const position = this.names.positionOfDefiner(table, linked);
    if (position === undefined) return this.knownTo(linked).schemaOf(table);
    const resolved = this.outline.turnOf(position) < this.turn ? this.actions[position] : undefined;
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

  /** Gives the action its turn, or returns the positions of those that must come first. */
  private attempt(position: number, cache: Cache): number[] {
    const action = this.project.allActions[position] as CompiledAction;
    this.entered.add(position);
    const dependencies = this.notEntered(action.dependencies.map((id) => this.names.positionInGraph(id)));
    if (dependencies.length > 0) return dependencies;

    // Hard-coded names show only once the SQL has been read.
    const earlier = cache.get(cacheKey(action));
    const draft = earlier?.compiled === action && this.holdsSoFar(earlier) ? earlier : this.resolve(action, earlier);
    const read = this.notEntered(
      draft.inputs.tables.map(({ answer }) => this.names.positionOfDefiner(answer.id, action.linked)),
    );
    if (read.length > 0) return read;
    const settled = this.settle(position, draft, cache);
    this.outline.add(position, settled);
    this.alterations.add(settled, this.outline.turnOf(position));
    return [];
  }

  private notEntered(positions: readonly (number | undefined)[]): number[] {
    return positions.filter((position): position is number => position !== undefined && !this.entered.has(position));
  }

  /** Records the action's result, which is `earlier` if that still holds. */
  private settle(position: number, earlier: AnalyzedAction | undefined, cache: Cache): AnalyzedAction {
    const action = this.project.allActions[position] as CompiledAction;
    let result = earlier?.compiled === action && this.inputsHold(earlier) ? earlier : this.resolve(action, earlier);
    const file = this.files.get(action.file);
    if (file && file !== result.file) result = { ...result, file };
    cache.set(cacheKey(action), result);
    return (this.actions[position] = result);
  }

  /** Which tables the same SQL reads can change with a routine or a schema. Those not reached yet cannot be checked. */
  private holdsSoFar(earlier: AnalyzedAction): boolean {
    return this.inputsHold(
      earlier,
      (table) => this.notEntered([this.names.positionOfDefiner(table, earlier.compiled.linked)]).length > 0,
    );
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
