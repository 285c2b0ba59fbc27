// One file that Dataform loads of its own accord, and what comes of it.
import type { CompiledAction } from "../../project/action";
import type { CompileProblem } from "../../project/compiler";
import type { Span } from "../../text/span";
import type { Registered } from "./guest/api";
import type { UnitAction, UnitResult } from "./messages";
import type { PropertyGraph } from "./property-graph";

/** In the order in which Dataform loads them. */
const KINDS = {
  include: /^includes\/[^/]+\.js$/,
  list: /^definitions\/(.*\/)?actions\.yaml$/,
  graph: /^definitions\/(.*\/)?graph\.yaml$/,
  code: /^definitions\/.*\.(js|sqlx)$/,
  /** One that could not be listed. */
  folder: /^definitions(\/[^.]*)?$/,
};

type FileKind = keyof typeof KINDS;
export const UNIT_KINDS = Object.keys(KINDS) as FileKind[];

/** The settings file is the unit of the `extension` that it names. */
export type UnitKind = FileKind | "extension";

export function unitKindOf(path: string): FileKind | undefined {
  return UNIT_KINDS.find((kind) => KINDS[kind].test(path));
}

/** A file, or an entry of a YAML file, that gave some actions. */
export interface Source {
  readonly unit: Unit;
  readonly span?: Span;
  /** Its actions are stand-ins, for this reason. */
  readonly failure?: CompiledAction["failure"];
  /** What its action is, where core was asked for a table in its place. */
  readonly type?: CompiledAction["type"];
  readonly graph?: PropertyGraph;
}

export interface Member extends Registered {
  readonly source: Source;
}

export class Unit {
  readonly members: Member[] = [];
  readonly loadProblems: CompileProblem[] = [];
  mayLackActions = false;
  /** A file that is required runs only once, so the actions that it defines would not come again. */
  hasActionsOfRequiredFile = false;
  lostNames: UnitResult["lostNames"];
  /** The names that its actions looked up. */
  readonly lookups = new Set<string>();
  private compiled = nothingCompiled();

  constructor(
    readonly path: string,
    readonly kind: UnitKind,
  ) {}

  get isCompiled(): boolean {
    return this.compiled.actions.length === this.members.length + this.compiled.nested;
  }

  /** `nested` counts the actions that its code defined, which are still to come. */
  addCompiled(action: UnitAction, problems: readonly CompileProblem[], nested: number): void {
    this.compiled.nested += nested;
    this.compiled.actions.push(action);
    this.compiled.problems.push(...problems);
  }

  /** The compiled actions leave with the result, as only the parent needs them. */
  takeResult(): UnitResult {
    const { actions, problems } = this.compiled;
    this.compiled = nothingCompiled();
    return {
      path: this.path,
      actions,
      problems: [...this.loadProblems, ...problems],
      mayLackActions: this.mayLackActions,
      lostNames: this.lostNames,
    };
  }
}

function nothingCompiled(): { actions: UnitAction[]; problems: CompileProblem[]; nested: number } {
  return { actions: [], problems: [], nested: 0 };
}

export function failureOf(problem: CompileProblem, unit: Unit): NonNullable<CompiledAction["failure"]> {
  const elsewhere = problem.file !== unit.path && problem.kind !== "missing_package";
  return {
    reason: problem.kind === "limit" ? "limit" : "compile",
    message: elsewhere ? `${problem.file}: ${problem.message}` : problem.message,
  };
}
