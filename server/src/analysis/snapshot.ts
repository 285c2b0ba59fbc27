import { JobIndex } from "../graph/job-index";
import { LineageGraph } from "../graph/lineage-graph";
import type { Job, KnownColumns } from "../graph/model";
import { withShards } from "../graph/wildcards";
import type { CompiledAction, Target } from "../project/action";
import { definesTable, type ActionType } from "../project/action";
import { CONFIG_FILE, readConfig, type ProjectConfig } from "../project/config";
import type { ProjectFiles, SourceFile } from "../project/files";
import { DATAFORM_JSON, readSettings, WORKFLOW_SETTINGS, type Settings } from "../project/settings";
import type { Catalog, TableSchema } from "../resolve/catalog";
import type { Detail, VisibleName } from "../resolve/detail";
import type { ActionSql, Resolution, SqlPosition } from "../resolve/resolution";
import { namesAt, resolveAction, resolveDetail } from "../resolve/resolve-action";
import type { ColumnNote, KnownTable } from "../sources/known-table";
import type { FileProblem } from "../text/errors";
import { differingPositions } from "../text/lists";
import { getOrCreate } from "../text/maps";
import { compareText, sortedUnique } from "../text/order";
import type { BySlot } from "../text/slotted-list";
import { START_OF_FILE } from "../text/span";
import { sqlOf } from "./action-sql";
import { AnalysisPass, cacheKey } from "./analysis-pass";
import type { AnalyzedAction } from "./analyzed-action";
import type { Basis } from "./basis";
import type { ImportedLineage } from "./imported-lineage";
import type { JoinedProject } from "./linked-actions";
import { Pacer } from "./pacer";
import { statedJobs } from "./stated-lineage";

const MAX_KEPT_DETAILS = 200;
const VIEW_TYPES: readonly ActionType[] = ["view", "materialized_view", "assertion", "property_graph"];

/** Shared by the snapshots of one engine, so that each can start from the last indexes that were built. */
export interface NewestIndexes {
  plain?: JobIndex;
  sharded?: JobIndex;
}

/** Everything that is known of a project at one moment. It never changes, so a request can take its time with it. */
export class Snapshot {
  readonly files: ProjectFiles;
  readonly compiled: JoinedProject;
  readonly settings: Settings;
  readonly config: ProjectConfig;
  /** Sorted by id. */
  readonly actions: readonly AnalyzedAction[];
  /** Those, and then the actions of linked projects. */
  readonly allActions: readonly AnalyzedAction[];
  /** Of `allActions`. They mean the same in all snapshots of one basis. */
  readonly slots: readonly number[];
  readonly bySlot: BySlot<AnalyzedAction>;
  /** The same object as in earlier snapshots, if the edits since then left it as it was. */
  readonly basis: Basis;
  readonly imported: ImportedLineage;
  private readonly details = new Map<AnalyzedAction, Detail>();
  private readonly stated: ReadonlyMap<string, Job>;
  private outside: readonly Job[] | undefined;
  private lineage: LineageGraph | undefined;

  constructor(
    private readonly pass: AnalysisPass,
    /** False when no project code may run. There are then no actions. */
    readonly trusted: boolean,
    private readonly newest: NewestIndexes = {},
  ) {
    this.files = pass.files;
    this.compiled = pass.project;
    this.settings = readSettings(pass.files);
    this.config = readConfig(pass.files);
    this.slots = pass.roster.slots;
    this.bySlot = pass.actions;
    this.allActions = this.actionsAt(this.slots);
    const { length } = pass.project.actions;
    this.actions = length === this.allActions.length ? this.allActions : this.allActions.slice(0, length);
    this.basis = pass.basis;
    this.imported = pass.imported;
    this.stated = statedJobs(this.config.values.lineage ?? {}, pass.written, {
      jobOf: (id) => this.anyAction(id)?.job,
      schemaOf: (table) => this.schemaOf(table),
    });
  }

  get graph(): LineageGraph {
    if (this.lineage) return this.lineage;
    const isLinked = this.allActions !== this.actions;
    const actions = isLinked ? this.allActions.filter((each) => this.anyAction(each.id) === each) : this.actions;
    const jobs = [...actions.map(({ id, job }) => this.stated.get(id) ?? job), ...this.outsideJobs];
    const knownColumns = (table: string): KnownColumns => {
      const { columns, open } = this.schemaOf(table);
      return { names: columns.map(({ name }) => name), open };
    };
    const { newest } = this;
    let index = (newest.plain = new JobIndex(jobs, newest.plain));
    if (index.readsWildcards) {
      const sharded = withShards(jobs, () => this.storedTables(), knownColumns);
      index = newest.sharded = new JobIndex(sharded, newest.sharded ?? index);
    }
    return (this.lineage = new LineageGraph(index, knownColumns));
  }

  /** The jobs that are no actions: stated by hand, or imported. Sorted by id. */
  get outsideJobs(): readonly Job[] {
    return (this.outside ??= [...this.stated.values(), ...this.imported.jobs(this.stated)]
      .filter(({ origin }) => origin !== "dataform")
      .sort((a, b) => compareText(a.id, b.id)));
  }

  /** Each after those that it reads or depends on, cycles apart. */
  get actionsInOrder(): AnalyzedAction[] {
    return this.allActionsInOrder.filter(({ compiled }) => !compiled.linked);
  }

  get allActionsInOrder(): AnalyzedAction[] {
    return this.actionsAt(this.pass.order.slots);
  }

  /** False is sure, and costs far less than a search. */
  get mayHaveCycle(): boolean {
    return !this.pass.order.followsDependencies;
  }

  /** Faults in this tool's own files, and settings that cannot be read. The compiler reports the files that it needs. */
  get fileProblems(): FileProblem[] {
    const unreadable = [...this.files.unreadable]
      .filter(
        ([file]) => [CONFIG_FILE, WORKFLOW_SETTINGS, DATAFORM_JSON].includes(file) || file.startsWith(".sqlx-lineage/"),
      )
      .map(([file, cause]) => ({ file, span: START_OF_FILE, message: `This file cannot be read: ${cause}.` }));
    const { written, known, imported } = this.pass;
    return [...this.config.problems, ...written.problems, ...known.problems, ...imported.problems, ...unreadable];
  }

  /** Of this project. */
  action(id: string): AnalyzedAction | undefined {
    return this.pass.action(id);
  }

  /** The one that stands for the id in the graph: an action of a linked project comes before a declaration here. */
  anyAction(id: string): AnalyzedAction | undefined {
    const slot = this.pass.names.slotInGraph(id);
    return slot === undefined ? undefined : this.bySlot[slot];
  }

  /** The one that builds the table and those that declare it, this project's first. */
  actionsWithId(id: string): AnalyzedAction[] {
    return this.actionsAt(this.pass.roster.slotsWith("id", id));
  }

  /** What `ref()` finds. */
  actionsMatching(written: Target): AnalyzedAction[] {
    return this.pass.names.matching(written).flatMap(({ id }) => this.action(id) ?? []);
  }

  /** For a name as people type it, with or without dataset and project. */
  actionsNamed(typed: string): AnalyzedAction[] {
    return this.pass.names.named(typed).flatMap(({ id }) => this.action(id) ?? []);
  }

  /** What the project would be if its actions compiled otherwise. Only what that reaches is resolved again. */
  async withCompiled(change: (action: CompiledAction) => CompiledAction): Promise<Snapshot> {
    const cache = new Map(this.allActions.map((action) => [cacheKey(action.compiled), action]));
    return new Snapshot(await AnalysisPass.run(this.files, this.compiledWith(change), cache, new Pacer()), true);
  }

  /** The same for an edited SQLX file, or nothing if that changes the roster or would mean looking at every action. */
  async withEdit(
    file: SourceFile,
    change: (action: CompiledAction) => CompiledAction,
    pacer: Pacer,
  ): Promise<Snapshot | undefined> {
    const pass = await this.pass.revise(this.files.withFile(file), this.compiledWith(change), new Map(), pacer);
    // How linked projects join rests on the roster, and is not worked out again here.
    const keepsRoster = pass && differingPositions(this.slots, pass.roster.slots).length === 0;
    return keepsRoster ? new Snapshot(pass, true, this.newest) : undefined;
  }

  /** The action whose table this is. An operation without `hasOutput` has a name but no table. */
  definerOf(table: string): AnalyzedAction | undefined {
    const action = this.action(table);
    return action && definesTable(action.compiled) ? action : undefined;
  }

  anyDefinerOf(table: string): AnalyzedAction | undefined {
    const action = this.anyAction(table);
    return action && definesTable(action.compiled) ? action : undefined;
  }

  actionsIn(file: string): readonly AnalyzedAction[] {
    return this.actionsAt(this.pass.roster.slotsWith("file", file));
  }

  schemaOf(table: string): TableSchema {
    return this.anyDefinerOf(table)?.schema ?? this.pass.known.schemaOf(table);
  }

  /** The tables whose columns only an import tells. It may be stale, so no error may rest on them. */
  get tablesWithImportedSchema(): string[] {
    return [...this.imported.schemas.keys()].filter((table) => this.schemaOf(table).open);
  }

  descriptionOf(table: string): string | undefined {
    const described = [...this.actionsWithId(table).map(({ compiled }) => compiled.config), ...this.savedOf(table)];
    return described.find(({ description }) => description !== undefined)?.description;
  }

  /** Descriptions and policy tags: those of the action's config, then those of a schema file. */
  columnNotesOf(table: string): ColumnNote[] {
    const configs = this.actionsWithId(table).flatMap(({ compiled }) =>
      definesTable(compiled) ? compiled.config : [],
    );
    return [...configs, ...this.savedOf(table)].flatMap(({ columns }): readonly ColumnNote[] => columns);
  }

  detailOf(action: AnalyzedAction): Detail {
    if (this.details.size > MAX_KEPT_DETAILS) this.details.clear();
    return getOrCreate(this.details, action, () => resolveDetail(this.sqlOf(action), this.catalogOf(action)));
  }

  /** The action as it would resolve if its tables had other schemas. */
  resolveWith(action: AnalyzedAction, change: (table: string, schema: TableSchema) => TableSchema): Resolution {
    const catalog = this.catalogOf(action);
    const changed = new Map<string, TableSchema>();
    const table: Catalog["table"] = (path) => {
      const { id, schema } = catalog.table(path);
      return { id, schema: getOrCreate(changed, id, () => change(id, schema)) };
    };
    const sql = sqlOf(action.compiled, this.compiled, change(action.id, action.inputs.outsideSchema));
    return resolveAction(sql, { ...catalog, table });
  }

  namesAt(action: AnalyzedAction, { piece, offset }: SqlPosition): VisibleName[] {
    return namesAt(this.sqlOf(action), this.catalogOf(action), piece, offset);
  }

  /** In the order of `allActions`. */
  actionsInSlots(slots: readonly number[]): AnalyzedAction[] {
    return this.actionsAt(this.pass.roster.inOrder(slots));
  }

  private actionsAt(slots: readonly number[]): AnalyzedAction[] {
    return slots.map((slot) => this.bySlot[slot] as AnalyzedAction);
  }

  private compiledWith(change: (action: CompiledAction) => CompiledAction): JoinedProject {
    const allActions = this.compiled.allActions.map(change);
    return { ...this.compiled, allActions, actions: allActions.slice(0, this.actions.length) };
  }

  private savedOf(table: string): KnownTable[] {
    return [this.pass.known, ...this.pass.linkedKnown.values()].flatMap((known) => known.get(table) ?? []);
  }

  /** The tables that the project declares or fills. Views are left out, as a wildcard cannot read them. */
  private storedTables(): string[] {
    const tables = this.allActions.flatMap(({ id, compiled, resolution: { writes } }) => {
      const isView =
        VIEW_TYPES.includes(compiled.type) || writes.some(({ table, object }) => table === id && object === "view");
      const others = writes.filter(({ table, object, how }) => table !== id && object === "table" && how !== "drop");
      return [...(definesTable(compiled) && !isView ? [id] : []), ...others.map(({ table }) => table)];
    });
    return sortedUnique(tables);
  }

  private sqlOf({ compiled, inputs }: AnalyzedAction): ActionSql {
    return sqlOf(compiled, this.compiled, inputs.outsideSchema);
  }

  /** Repeats the answers that the action got at first. In a cycle, later ones would differ. */
  private catalogOf({ compiled, inputs }: AnalyzedAction): Catalog {
    const answers = new Map(inputs.tables.map(({ written, answer }) => [written, answer]));
    return {
      table: (path) => answers.get(path.join(".")) ?? this.pass.table(path, compiled),
      routine: (path) => this.pass.routine(path, compiled),
    };
  }
}
