// Loads units into the sandbox, with a stand-in for whatever fails.
import { posix } from "node:path";
import type { Target } from "../../project/action";
import type { CompileProblem } from "../../project/compiler";
import { possibleNamesOf } from "../../project/possible-names";
import { SourceFile } from "../../project/files";
import { spanOfKey, yamlOf } from "../../project/settings";
import { messageOf } from "../../text/errors";
import { START_OF_FILE, type Span } from "../../text/span";
import { coreRequest } from "./core-choice";
import type { Extension, Fault } from "./guest/api";
import type { Problems } from "./problems";
import { readPropertyGraph } from "./property-graph";
import type { Sandbox } from "./sandbox";
import type { Sources } from "./sources";
import { SourceError } from "./sqlx-code";
import { sqlxFor, standInsFor } from "./stand-in";
import type { Task } from "./steps";
import { failureOf, unitKindOf, type Source, type Unit } from "./unit";
import { readActionList, type ListedAction } from "./yaml-actions";

const BEFORE_FILES = 1;
export const REPLACES_FILES = 2;
/** So many files of this length are compiled in a time that an edit can wait for. */
const AHEAD_FILES = 64;
const AHEAD_CHARACTERS = 10_000;

export class Loader {
  /** Those of the current round. A definition's id is its place here. */
  private readonly pending: Source[] = [];

  constructor(
    private readonly sources: Sources,
    private readonly sandbox: Sandbox,
    private readonly problems: Problems,
    private readonly defaults: Omit<Target, "name">,
  ) {}

  tasksFor(units: readonly Unit[]): Task[] {
    return units.flatMap((unit, at) => {
      const own = this.tasksOf(unit);
      return at % AHEAD_FILES === 0 ? [this.compilingAhead(unit, units.slice(at, at + AHEAD_FILES)), ...own] : own;
    });
  }

  /** No project code runs in it, and if it is stopped, each file is compiled in its own step. */
  private compilingAhead(first: Unit, units: readonly Unit[]): Task {
    const isShortSqlx = (path: string): boolean =>
      path.endsWith(".sqlx") && (this.sources.texts.get(path)?.length ?? Infinity) <= AHEAD_CHARACTERS;
    const paths = units.map(({ path }) => path).filter(isShortSqlx);
    return {
      unit: first.path,
      part: "ahead",
      run: () => this.sandbox.code.compileAhead(paths),
      stopped: () => undefined,
    };
  }

  private tasksOf(unit: Unit): Task[] {
    const { path } = unit;
    if (unit.kind !== "code" && unit.kind !== "include") return this.yamlTasks(unit);
    const define = (): Fault[] => this.sandbox.define({ id: this.idOf({ unit }), path });
    if (path.endsWith(".sqlx"))
      return [this.task(unit, undefined, define, (problem) => this.standInForSqlx(unit, problem))];
    const task = this.task(unit, undefined, define, () => this.noteLoss(unit));
    return [{ ...task, wasProductive: () => this.sandbox.call("isDefining") }];
  }

  /** `unit` is the settings file. */
  extensionTasks(unit: Unit, extension: Extension, paths: readonly string[]): Task[] {
    const { path } = unit;
    const span = spanOfKey(yamlOf(new SourceFile(path, this.sources.read(path))), ["extension", "name"]);
    const noteLoss = (): void => void (unit.mayLackActions = true);
    if (extension.compilationMode !== BEFORE_FILES && extension.compilationMode !== REPLACES_FILES) {
      const message =
        "The extension is not run, here or by Dataform's CLI. Give compilationMode as a number: 1 for PROLOGUE, or 2 for APPLICATION_CODE.";
      unit.loadProblems.push({ kind: "ignored_key", file: path, span, message });
      noteLoss();
      return [];
    }
    // Dataform lists no file at the top of the project.
    const filePaths = paths.filter((each) => each.includes("/"));
    const define = (): Fault[] =>
      this.sandbox.define({ id: this.idOf({ unit }), path, extension: { ...extension, filePaths } });
    return [{ ...this.task(unit, span, define, noteLoss), wasProductive: () => this.sandbox.call("isDefining") }];
  }

  /** Gives the actions that were defined since the last call to their units. */
  register(): void {
    for (const registered of this.sandbox.call("register")) {
      const source = this.pending[registered.definition];
      source?.unit.members.push({ ...registered, source });
    }
    this.pending.length = 0;
    this.sandbox.code.forgetSkeletons();
  }

  private task(
    unit: Unit,
    span: Span | undefined,
    load: () => Fault[],
    failed: (problem: CompileProblem) => void,
  ): Task {
    const settle = (faults: readonly Fault[]): void => {
      for (const fault of faults) {
        const problem = this.problems.of(fault, { file: unit.path, span });
        unit.loadProblems.push(problem);
        if (!fault.survived) failed(problem);
      }
    };
    return {
      unit: unit.path,
      part: `load ${span?.start ?? 0}`,
      run: () => settle(load()),
      stopped: (message) => settle([this.sandbox.call("abort", message, unit.path)]),
    };
  }

  private standInForSqlx(unit: Unit, problem: CompileProblem): void {
    const failure = failureOf(problem, unit);
    const used = standInsFor(this.sources.texts.get(unit.path), problem.kind !== "limit").find(({ sqlx }) =>
      this.defineFrom({ unit, failure }, sqlx).every(({ survived }) => survived),
    );
    if (!used?.sure) this.noteLoss(unit);
  }

  private noteLoss(unit: Unit): void {
    if (unit.kind === "include") return;
    const text = this.sources.texts.get(unit.path);
    const paths = unit.path.endsWith(".js") ? [...this.sources.texts.keys()] : [];
    const includes = paths.filter((path) => unitKindOf(path) === "include").map((path) => posix.parse(path).name);
    unit.mayLackActions = true;
    unit.lostNames = text === undefined ? undefined : possibleNamesOf(unit.path, text, includes);
  }

  private yamlTasks(unit: Unit): Task[] {
    try {
      const text = this.sources.read(unit.path);
      if (unit.kind === "list") return readActionList(text).map((listed) => this.listedTask(unit, listed));
      const graph = readPropertyGraph(text, this.defaults);
      const define = (): Fault[] =>
        this.defineFrom({ unit, type: "property_graph", graph }, sqlxFor(graph.config)).map((fault) => ({
          ...fault,
          frames: [],
        }));
      return [this.task(unit, undefined, define, () => this.noteLoss(unit))];
    } catch (error) {
      const span = error instanceof SourceError ? error.span : START_OF_FILE;
      unit.loadProblems.push({ kind: "error", file: unit.path, span, message: messageOf(error) });
      this.noteLoss(unit);
      return [];
    }
  }

  private listedTask(unit: Unit, { entry, span, standIn, type }: ListedAction): Task {
    const { path } = unit;
    const listed = { entry, request: coreRequest([path]) };
    const define = (): Fault[] => this.sandbox.define({ id: this.idOf({ unit, span }), path, listed });
    return this.task(unit, span, define, (problem) => {
      const source = { unit, span, type, failure: failureOf(problem, unit) };
      if (!standIn || this.defineFrom(source, sqlxFor(standIn)).length > 0) this.noteLoss(unit);
    });
  }

  private defineFrom(source: Source, sqlx: string): Fault[] {
    return this.sandbox.defineFrom(this.idOf(source), source.unit.path, sqlx);
  }

  private idOf(source: Source): number {
    return this.pending.push(source) - 1;
  }
}
