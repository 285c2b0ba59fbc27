// A project as it stands in one sandbox: compiled in full once, and then a file at a time.
import type { CompiledAction } from "../../project/action";
import { WORKFLOW_SETTINGS } from "../../project/settings";
import { getOrCreate, groupBy } from "../../text/maps";
import type { Evaluation, Extension, Fault, Nested, Setup, Started } from "./guest/api";
import { Instrumenter } from "./instrument";
import { Loader, REPLACES_FILES } from "./loader";
import { Problems } from "./problems";
import type { Sandbox } from "./sandbox";
import type { Sources } from "./sources";
import type { Steps, Task } from "./steps";
import { failureOf, Unit, UNIT_KINDS, unitKindOf, type Member, type Source } from "./unit";
import { dataPreparationTables } from "./yaml-actions";

/** An action to compile. `part` tells it from the others of its unit. */
interface Pending extends Nested {
  readonly source: Source;
  readonly part: string;
}

export class Compilation {
  readonly units = new Map<string, Unit>();
  readonly started: Started;
  private readonly problems: Problems;
  private readonly loader: Loader;
  /** The units that looked up each name. */
  private readonly readers = new Map<string, Set<Unit>>();
  private hasInlineTables = false;

  constructor(
    private readonly sources: Sources,
    readonly sandbox: Sandbox,
    setup: Setup,
    private readonly extension?: Extension,
  ) {
    if (setup.sourceMaps) sandbox.instrumenter = new Instrumenter();
    this.started = sandbox.call("start", setup);
    this.problems = new Problems(sources, sandbox, setup.pinned);
    this.loader = new Loader(sources, sandbox, this.problems, this.started.defaults);
  }

  async compileAll(steps: Steps): Promise<Unit[]> {
    const paths = [...this.sources.texts.keys(), ...this.sources.unreadable.keys()].sort();
    if (this.extension) {
      const unit = new Unit(WORKFLOW_SETTINGS, "extension");
      this.units.set(unit.path, unit);
      await steps.run(this.loader.extensionTasks(unit, this.extension, paths));
    }
    const byKind = groupBy(
      this.addUnits(this.extension?.compilationMode === REPLACES_FILES ? [] : paths),
      ({ kind }) => kind,
    );
    const [includes = [], ...definitions] = UNIT_KINDS.map((kind) => byKind.get(kind) ?? []);
    await this.load(includes, steps);
    this.sandbox.call(
      "exposeGlobals",
      includes.map(({ path }) => path),
    );
    await this.load(definitions.flat(), steps);
    this.loader.register();
    return this.compile([...this.units.values()], steps);
  }

  /** Whether `update` can deal with a change to this file. */
  canUpdate(path: string): boolean {
    if (this.sources.consulted.has(path)) return false;
    // An extension is told which files there are.
    if (this.extension && !(this.units.has(path) && this.sources.exists(path))) return false;
    return unitKindOf(path) === undefined || (path.endsWith(".sqlx") && !this.hasInlineTables);
  }

  /** Evaluates these files again, and compiles the units that could tell the difference. */
  async update(paths: readonly string[], steps: Steps): Promise<Unit[]> {
    const before = paths.flatMap((path) => this.removeUnit(path));
    this.sandbox.call(
      "unregister",
      before.map(({ handle }) => handle),
    );
    const units = this.addUnits(paths.filter((path) => this.sources.exists(path)));
    await this.load(units, steps);
    this.loader.register();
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

  private removeUnit(path: string): Member[] {
    const unit = this.units.get(path);
    if (!unit) return [];
    this.units.delete(path);
    this.forgetLookups(unit);
    this.sandbox.call("forget", path);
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

  private load(units: readonly Unit[], steps: Steps): Promise<void> {
    return steps.run(units.flatMap((unit) => this.loader.tasksFor(unit)));
  }

  private async compile(units: Unit[], steps: Steps): Promise<Unit[]> {
    for (const unit of units) this.forgetLookups(unit);
    const members = units.flatMap((unit) => unit.members.map((member, at) => ({ ...member, part: `action ${at}` })));
    // The query of an inline table must be ready before its readers paste it in.
    const inline = members.filter(({ kind }) => kind === "inline");
    this.hasInlineTables ||= inline.length > 0;
    await this.compileEach([...new Set([...inline, ...members])], steps);
    return units;
  }

  /** Compiles these actions, and then those that their code defined. */
  private async compileEach(actions: readonly Pending[], steps: Steps): Promise<void> {
    const nested: Pending[] = [];
    await steps.run(actions.map((action) => this.task(action, nested)));
    if (nested.length === 0) return;
    await this.compileEach(nested, steps);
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
    const action = this.located(pending, evaluation);
    const owner = { file: action.file, span: action.definedAt };
    const problems = evaluation.faults.map((fault) => this.problems.of(fault, owner));
    const fatal = problems.find((_, index) => !evaluation.faults[index]?.survived);
    const failure = fatal && failureOf(fatal, unit);
    unit.addCompiled({ action: failure ? { ...action, failure } : action, links: evaluation.links }, problems);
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
              : { ...sql, scriptMap: this.sandbox.instrumenter?.mapOf(stringOrigins?.[piece] ?? []) },
          ),
      statedTables: stated,
      failure: (action.parent === undefined ? source.failure : undefined) ?? action.failure,
    };
  }
}
