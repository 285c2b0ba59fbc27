import { isDeepStrictEqual } from "node:util";
import type { CompiledAction } from "../project/action";
import type { CompiledProject } from "../project/compiler";
import { SourceFile, type ProjectFiles } from "../project/files";
import { UNKNOWN_SCHEMA, type Catalog, type CatalogTable, type Routine, type TableSchema } from "../resolve/catalog";
import { resolveAction } from "../resolve/resolve-action";
import { getOrCreate } from "../text/maps";
import { sqlOf } from "./action-sql";
import { Alterations } from "./alterations";
import type { AnalyzedAction, Lookup } from "./analyzed-action";
import { ImportedLineage } from "./imported-lineage";
import { jobOf } from "./job";
import { KnownTables } from "./known-tables";
import { editedPositions, keepsOutline, Outline } from "./outline";
import type { Pacer } from "./pacer";
import { Routines, routinesOf } from "./routines";
import { StatedNames } from "./stated-names";
import { TableNames } from "./table-names";
import { tableSchemaOf } from "./table-schema";

/** The latest result for each id. */
type Cache = Map<string, AnalyzedAction>;

/**
 * Resolves every action after those that it reads, reusing each earlier result whose inputs are unchanged.
 * The order is the same with or without earlier results, so even in a cycle the outcome has no history.
 */
export class AnalysisPass implements Catalog {
  /** In the order of the project's actions. */
  readonly actions: AnalyzedAction[];
  readonly outline: Outline;
  readonly known: KnownTables;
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
    readonly project: CompiledProject,
    base?: AnalysisPass,
  ) {
    this.actions = base ? [...base.actions] : new Array<AnalyzedAction>(project.actions.length);
    this.outline = base?.outline ?? new Outline();
    this.names = new TableNames(project, base?.names);
    this.written = new StatedNames(files, project, this.names);
    this.imported = new ImportedLineage(files, project, this.names, this.written);
    this.known = new KnownTables(files, this.imported);
    this.routines = base?.routines ?? new Routines(project, this.names);
    this.alterations = base?.alterations ?? new Alterations(project.actions);
  }

  /** Looks at every action. Results go into `cache` as they come, so that a cancelled pass is not wasted. */
  static async run(files: ProjectFiles, project: CompiledProject, cache: Cache, pacer: Pacer): Promise<AnalysisPass> {
    const pass = new AnalysisPass(files, project);
    // A stack of our own, since a chain of actions can be thousands long.
    const stack = [...project.actions.keys()].reverse();
    for (let position = stack.pop(); position !== undefined; position = stack.pop()) {
      const needed = pass.actions[position] ? [] : pass.attempt(position, cache);
      if (needed.length > 0) stack.push(position);
      for (const other of needed) stack.push(other);
      if (pacer.due) await pacer.pause();
    }
    if (cache.size > pass.actions.length) for (const id of cache.keys()) if (!pass.action(id)) cache.delete(id);
    return pass;
  }

  /** Looks only at the actions that edits to SQLX files reach. Gives nothing if they changed the outline. */
  async revise(
    files: ProjectFiles,
    project: CompiledProject,
    cache: Cache,
    pacer: Pacer,
  ): Promise<AnalysisPass | undefined> {
    const { outline } = this;
    // An edit that was undone counts too, since an action is matched to its file by identity.
    const paths = files.replacedSince(this.files);
    const isEditedSqlx = (path: string): boolean =>
      path.endsWith(".sqlx") && !!files.get(path) && !!this.files.get(path);
    const edited = paths.every(isEditedSqlx) ? editedPositions(this.project, project) : undefined;
    if (!edited) return undefined;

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
      const after = pass.settle(position, cache.get(before.id), cache);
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

  /** With a `reader`, as that action finds it. */
  table(path: readonly string[], reader?: string): CatalogTable {
    const id = this.names.idOf(path);
    return { id, schema: reader === undefined ? this.schemaOf(id) : this.schemaSeenBy(reader, id) };
  }

  routine(path: readonly string[]): Routine | undefined {
    return this.routines.get(this.names.idOf(path));
  }

  /** As its callers get them. The action's own resolution omits one whose body ran into a limit. */
  private routinesAt(position: number): readonly Routine[] {
    return routinesOf(this.project.actions[position] as CompiledAction, this.project, this.names);
  }

  /** An action that is not resolved yet, as in a cycle, counts as a table of unknown schema. */
  private schemaOf(table: string): TableSchema {
    const position = this.names.positionOfDefiner(table);
    if (position === undefined) return this.known.schemaOf(table);
    const resolved = this.outline.turnOf(position) < this.turn ? this.actions[position] : undefined;
    return resolved?.schema ?? UNKNOWN_SCHEMA;
  }

  private schemaSeenBy(reader: string, table: string): TableSchema {
    return this.alterations.seenBy(reader, this.turn, table, this.schemaOf(table));
  }

  /** Gives the action its turn, or returns the positions of those that must come first. */
  private attempt(position: number, cache: Cache): number[] {
    const action = this.project.actions[position] as CompiledAction;
    this.entered.add(position);
    const dependencies = this.notEntered(action.dependencies.map((id) => this.names.positionOf(id)));
    if (dependencies.length > 0) return dependencies;

    // Hard-coded names show only once the SQL has been read.
    const earlier = cache.get(action.id);
    const draft = earlier?.compiled === action && this.holdsSoFar(earlier) ? earlier : this.resolve(action, earlier);
    const read = this.notEntered(draft.inputs.tables.map(({ answer }) => this.names.positionOfDefiner(answer.id)));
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
    const action = this.project.actions[position] as CompiledAction;
    let result = earlier?.compiled === action && this.inputsHold(earlier) ? earlier : this.resolve(action, earlier);
    const file = this.files.get(action.file);
    if (file && file !== result.file) result = { ...result, file };
    cache.set(action.id, result);
    return (this.actions[position] = result);
  }

  /** Which tables the same SQL reads can change with a routine or a schema. Those not reached yet cannot be checked. */
  private holdsSoFar(earlier: AnalyzedAction): boolean {
    return this.inputsHold(earlier, (table) => this.notEntered([this.names.positionOfDefiner(table)]).length > 0);
  }

  private inputsHold({ id, inputs }: AnalyzedAction, isExempt?: (table: string) => boolean): boolean {
    return (
      inputs.tables.every(
        ({ path, written, answer }) =>
          this.names.idOf(path, written) === answer.id &&
          (this.schemaSeenBy(id, answer.id) === answer.schema || isExempt?.(answer.id)),
      ) &&
      inputs.warehouse === this.project.warehouse &&
      inputs.outsideSchema === this.known.schemaOf(id) &&
      inputs.routines.every(({ path, answer }) => isDeepStrictEqual(this.routine(path), answer))
    );
  }

  private resolve(compiled: CompiledAction, earlier: AnalyzedAction | undefined): AnalyzedAction {
    const tables = new Map<string, Lookup<CatalogTable>>();
    const routines = new Map<string, Lookup<Routine | undefined>>();
    const outsideSchema = this.known.schemaOf(compiled.id);
    const resolution = resolveAction(sqlOf(compiled, this.project, outsideSchema), {
      table: recording(tables, (path) => this.table(path, compiled.id)),
      routine: recording(routines, (path) => this.routine(path)),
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
