// A project as it stands in one sandbox: compiled in full once, and then a file at a time.
import type { CompiledAction } from "../../project/action";
import { WORKFLOW_SETTINGS } from "../../project/settings";
import { getOrCreate, groupBy } from "../../text/maps";
import type { Evaluation, Extension, Fault, Nested, Setup, Started } from "./guest/api";
import { SETTINGS_PATHS } from "./core-choice";
import { Instrumenter } from "./instrument";
import { Loader, REPLACES_FILES } from "./loader";
import { Problems } from "./problems";
import { rerunsFor } from "./reruns";
import type { Sandbox } from "./sandbox";
import type { Sources } from "./sources";
import type { Steps, Task } from "./steps";
import { failureOf, Unit, UNIT_KINDS, unitKindOf, type Member, type Source } from "./unit";
import { dataPreparationTables } from "./yaml-actions";

/** A change to one of these may mean that other packages are installed now. */
const GLOBAL_INPUTS = [...SETTINGS_PATHS, "package-lock.json"];

/** An action to compile. `part` tells it from the others of its unit. */
interface Pending extends Nested {
  readonly source: Source;
  readonly part: string;
}

export class Compilation {
  readonly units = new Map<string, Unit>();
  readonly started: Started;
  private readonly sources: Sources;
  private readonly problems: Problems;
  private readonly loader: Loader;
  /** The units that looked up each name. */
  private readonly readers = new Map<string, Set<Unit>>();
  private hasInlineTables = false;

  constructor(
    readonly sandbox: Sandbox,
    setup: Setup,
    private readonly extension?: Extension,
  ) {
    const sources = (this.sources = sandbox.sources);
    if (setup.sourceMaps) sandbox.code.instrumenter = new Instrumenter();
    this.started = sandbox.call("start", setup);
    this.problems = new Problems(sources, sandbox, setup.pinned);
    this.loader = new Loader(sources, sandbox, this.problems, this.started.defaults);
  }

  /** Gives the units that it has not handed to `onCompiled`. */
  async compileAll(steps: Steps, onCompiled?: (unit: Unit) => void): Promise<Unit[]> {
    const paths = [...this.sources.texts.keys(), ...this.sources.unreadable.keys()].sort();
    if (this.extension) {
      const unit = new Unit(WORKFLOW_SETTINGS, "extension");
      this.units.set(unit.path, unit);
      await steps.run(this.loader.extensionTasks(unit, this.extension, paths));
    }
    await this.load(this.addUnits(this.extension?.compilationMode === REPLACES_FILES ? [] : paths), steps);
    return this.compile([...this.units.values()], steps, onCompiled);
  }

  /** The files that `update` needs for these changes, or nothing if it cannot deal with them. */
  rerunsFor(changed: readonly string[], edited: Sources): string[] | undefined {
    const isEdit = (path: string): boolean => this.units.has(path) && edited.exists(path);
    // An extension is told which files there are, and each include is a global.
    const concernsAll = (path: string): boolean =>
      GLOBAL_INPUTS.includes(path) || (!isEdit(path) && (this.extension !== undefined || isInclude(path)));
    const reruns = changed.some(concernsAll) ? undefined : rerunsFor(changed, this.sources, edited, this.units);
    return this.hasInlineTables && reruns?.some(unitKindOf) ? undefined : reruns;
  }

  /** Evaluates these sorted files again, and compiles the units that could tell the difference. */
  async update(paths: readonly string[], steps: Steps): Promise<Unit[]> {
    const before = paths.flatMap((path) => this.remove(path));
    this.sandbox.call(
      "unregister",
      before.map(({ handle }) => handle),
    );
    const units = this.addUnits(paths.filter((path) => this.sources.exists(path)));
    await this.load(units, steps);
    const after = units.flatMap(({ members }) => members);
    return this.compile(
      [...new Set([...units, ...this.readersOf(before, after), ...this.readersOf(after, before)])],
      steps,
    );
  }

  /** A test runs the query of its table. Any other reader sees no more of an action than its signature. */
  private readersOf(members: readonly Member[], others: readonly Member[]): Unit[] {
    const keyOf = ({ source, signature }: Member): string => source.unit.path + signature;
    const unchanged = new Set(others.map(keyOf));
    return members.flatMap((member) => {
      const readers = [...(this.readers.get(member.name) ?? [])];
      return unchanged.has(keyOf(member))
        ? readers.filter((unit) => unit.members.some(({ kind }) => kind === "test"))
        : readers;
    });
  }

  private addUnits(paths: readonly string[]): Unit[] {
    const units = paths.flatMap((path) => {
      const kind = unitKindOf(path);
      return kind ? [new Unit(path, kind)] : [];
    });
    for (const unit of units) this.units.set(unit.path, unit);
    return units;
  }

  private remove(path: string): Member[] {
    this.sandbox.call("forget", path);
    const unit = this.units.get(path);
    if (!unit) return [];
    this.units.delete(path);
    this.forgetLookups(unit);
    return unit.members;
  }

  private forgetLookups(unit: Unit): void {
    for (const name of unit.lookups) {
      const readers = this.readers.get(name);
      readers?.delete(unit);
      if (readers?.size === 0) this.readers.delete(name);
    }
    unit.lookups.clear();
  }

  /** In Dataform's order. As an include loads, none of them is a global yet. */
  private async load(units: readonly Unit[], steps: Steps): Promise<void> {
    const byKind = groupBy(units, ({ kind }) => kind);
    const [includes = [], ...definitions] = UNIT_KINDS.map((kind) => byKind.get(kind) ?? []);
    const run = (some: readonly Unit[]): Promise<void> => steps.run(this.loader.tasksFor(some));
    if (includes.length > 0) {
      this.sandbox.call("exposeGlobals", []);
      await run(includes);
      this.sandbox.call("exposeGlobals", [...this.units.keys()].filter(isInclude).sort());
    }
    await run(definitions.flat());
    this.loader.register();
  }

  private async compile(units: Unit[], steps: Steps, onCompiled?: (unit: Unit) => void): Promise<Unit[]> {
    for (const unit of units) this.forgetLookups(unit);
    const members = units.flatMap((unit) => unit.members.map((member, at) => ({ ...member, part: `action ${at}` })));
    // The query of an inline table must be ready before its readers paste it in.
    const inline = members.filter(({ kind }) => kind === "inline");
    this.hasInlineTables ||= inline.length > 0;
    const left = new Set(units);
    await this.compileEach([...new Set([...inline, ...members])], steps, (unit) => {
      if (onCompiled && unit.isCompiled && left.delete(unit)) onCompiled(unit);
    });
    return [...left];
  }

  /** Compiles these actions, and then those that their code defined. */
  private async compileEach(actions: readonly Pending[], steps: Steps, after: (unit: Unit) => void): Promise<void> {
    const nested: Pending[] = [];
    await steps.run(
      actions.map((action) => this.task(action, nested)),
      (task) => after(this.units.get(task.unit) as Unit),
    );
    if (nested.length === 0) return;
    await this.compileEach(nested, steps, after);
    this.sandbox.call(
      "unregister",
      nested.map(({ handle }) => handle),
    );
  }

  private task(pending: Pending, nested: Pending[]): Task {
    const { handle, kind, frame, source, part } = pending;
    return {
      unit: source.unit.path,
      part,
      run: () => {
        const evaluation = this.sandbox.call("compile", handle, !source.failure || kind === "built-in");
        this.record(pending, evaluation);
        evaluation.nested?.forEach((each, at) =>
          nested.push({ ...each, frame: each.frame ?? frame, source, part: `${part}.${at}` }),
        );
      },
      stopped: (message) => {
        const fault: Fault = this.sandbox.call("abort", message);
        this.record(pending, { ...this.sandbox.call("compile", handle, false), faults: [fault] });
      },
    };
  }

  private record(pending: Pending, evaluation: Evaluation): void {
    const { unit } = pending.source;
    if (pending.isOfRequiredFile) unit.hasActionsOfRequiredFile = true;
    const action = this.located(pending, evaluation);
    const owner = { file: action.file, span: action.definedAt };
    const problems = evaluation.faults.map((fault) => this.problems.of(fault, owner));
    const fatal = problems.find((_, index) => !evaluation.faults[index]?.survived);
    const failure = fatal && failureOf(fatal, unit);
    const compiled = { action: failure ? { ...action, failure } : action, links: evaluation.links };
    unit.addCompiled(compiled, problems, evaluation.nested?.length ?? 0);
    for (const name of evaluation.lookups) {
      unit.lookups.add(name);
      getOrCreate(this.readers, name, () => new Set<Unit>()).add(unit);
    }
  }

  /** Adds what only the process knows of an action: its place, and what YAML says of it. */
  private located(
    { source, frame }: Pending,
    { action, dataPreparationYaml, stringOrigins }: Evaluation,
  ): CompiledAction {
    const { unit, span, graph } = source;
    const hasOwnFile = (unit.kind === "list" || action.type === "notebook") && this.sources.texts.has(action.file);
    const file = hasOwnFile ? action.file : (frame?.path ?? unit.path);
    const sqlFile = hasOwnFile && file.endsWith(".sql") ? this.sources.read(file).replace(/\r\n?/g, "\n") : undefined;
    const stated = dataPreparationYaml === undefined ? undefined : dataPreparationTables(dataPreparationYaml);
    const innerCall = frame?.inner && this.problems.callAt(frame.inner);
    return {
      ...action,
      ...(frame?.inner && innerCall && { innerCall: { file: frame.inner.path, span: innerCall } }),
      type: source.type ?? action.type,
      file,
      definedAt: hasOwnFile ? undefined : (span ?? (frame && this.problems.callAt(frame))),
      sql: source.type
        ? (graph?.sqlOf(action) ?? [])
        : action.sql.map((sql, piece) =>
            sql.text === sqlFile
              ? { ...sql, origin: { query: "sql_file" } }
              : { ...sql, scriptMap: this.sandbox.code.instrumenter?.sites.mapOf(stringOrigins?.[piece] ?? []) },
          ),
      statedTables: stated,
      failure: (action.parent === undefined ? source.failure : undefined) ?? action.failure,
    };
  }
}

function isInclude(path: string): boolean {
  return unitKindOf(path) === "include";
}
