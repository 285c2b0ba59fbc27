// Joins the results of the units into one project, and settles what takes more than one unit to know.
import { isDeepStrictEqual } from "node:util";
import type { CompiledAction } from "../../project/action";
import type { CompiledProject, CompileProblem } from "../../project/compiler";
import type { ProjectFiles } from "../../project/files";
import { addTo, groupBy } from "../../text/maps";
import { compareText, sortedUnique, sortedUniqueBy } from "../../text/order";
import { counted } from "../../text/plural";
import { START_OF_FILE } from "../../text/span";
import type { UnitAction, UnitResult } from "./messages";
import { sqlxPlace } from "./places";
import { TargetIndex } from "./target-index";

interface Entry extends UnitAction {
  readonly unit: string;
}

type Linked = Pick<CompiledProject, "actions" | "problems" | "mayLackActions" | "lostNames">;

export class Linker {
  private readonly byUnit = new Map<string, Entry[]>();
  private readonly byId = new Map<string, Entry[]>();
  private readonly withLinks = new Set<Entry>();
  private readonly troubled = new Map<string, Omit<UnitResult, "actions">>();
  private readonly duplicated = new Set<string>();
  private readonly touched = new Set<string>();
  private added = new Map<string, string[]>();
  private actions: readonly CompiledAction[] = [];

  get unitPaths(): string[] {
    return [...this.byUnit.keys()];
  }

  /** Only the actions of the units that came or went since the last call are linked again. */
  link(files: ProjectFiles): Linked {
    const { touched } = this;
    const added = this.addedDependencies();
    for (const id of [...added.keys(), ...this.added.keys()]) {
      if (added.get(id)?.join() !== this.added.get(id)?.join()) touched.add(id);
    }
    this.added = added;
    this.actions = this.patched([...touched].sort());
    touched.clear();
    const troubled = [...this.troubled.values()].sort((a, b) => compareText(a.path, b.path));
    const duplicates = [...this.duplicated].sort().flatMap((id) => duplicateProblems(this.definitionsOf(id), files));
    const problems = [...distinctProblems(troubled), ...duplicates];
    const lacking = troubled.filter((unit) => unit.mayLackActions);
    const areNamed = lacking.every((unit) => unit.lostNames);
    return {
      actions: this.actions,
      problems: problems.sort((a, b) => compareText(a.file, b.file) || a.span.start - b.span.start),
      mayLackActions: lacking.length > 0,
      lostNames: areNamed ? new Set(lacking.flatMap((unit) => unit.lostNames ?? [])) : undefined,
    };
  }

  remove(path: string): void {
    for (const entry of this.byUnit.get(path) ?? []) {
      const { id } = entry.action;
      const others = this.byId.get(id)?.filter(({ unit }) => unit !== path) ?? [];
      if (others.length > 0) this.byId.set(id, others);
      else this.byId.delete(id);
      this.withLinks.delete(entry);
      this.touched.add(id);
    }
    this.byUnit.delete(path);
    this.troubled.delete(path);
  }

  put({ actions, ...unit }: UnitResult): void {
    this.remove(unit.path);
    const entries = actions.map(({ action, links }) => ({ action, links, unit: unit.path }));
    this.byUnit.set(unit.path, entries);
    if (unit.problems.length > 0 || unit.mayLackActions) this.troubled.set(unit.path, unit);
    for (const entry of entries) {
      addTo(this.byId, entry.action.id, entry);
      if (entry.links) this.withLinks.add(entry);
      this.touched.add(entry.action.id);
    }
  }

  /** The sorted actions, with those of these sorted ids made anew. One that comes out the same keeps its object. */
  private patched(ids: readonly string[]): CompiledAction[] {
    const actions: CompiledAction[] = [];
    const pending = ids.values();
    let id = pending.next().value;
    const take = (before?: CompiledAction): void => {
      const action = this.linked(id ?? "");
      if (action) actions.push(before && isDeepStrictEqual(before, action) ? before : action);
      id = pending.next().value;
    };
    for (const before of this.actions) {
      while (id !== undefined && id < before.id) take();
      if (id !== undefined && id === before.id) take(before);
      else actions.push(before);
    }
    while (id !== undefined) take();
    return actions;
  }

  private linked(id: string): CompiledAction | undefined {
    const [first, second] = this.definitionsOf(id);
    if (second) this.duplicated.add(id);
    else this.duplicated.delete(id);
    if (!first) return undefined;
    const more = this.added.get(id);
    const action = more ? { ...first, dependencies: sortedUnique([...first.dependencies, ...more]) } : first;
    // Nothing tells which definition is meant, so the first keeps the name and none gives any lineage.
    return second
      ? { ...action, sql: [], failure: { reason: "compile", message: alsoDefined(first, second) } }
      : action;
  }

  private definitionsOf(id: string): CompiledAction[] {
    return (this.byId.get(id) ?? []).sort((a, b) => compareText(a.unit, b.unit)).map(({ action }) => action);
  }

  /** The assertions that `dependOnDependencyAssertions` brings in, and the tests that a table waits for. */
  private addedDependencies(): Map<string, string[]> {
    const added = new Map<string, string[]>();
    let assertions: TargetIndex<string> | undefined;
    for (const { action, links } of this.withLinks) {
      if (links?.tested !== undefined) addTo(added, links.tested, action.id);
      for (const target of links?.assertionsOf ?? []) {
        assertions ??= assertionsByDependency([...this.byUnit.values()].flat());
        for (const id of assertions.find(target)) addTo(added, action.id, id);
      }
    }
    return added;
  }
}

/** As in Dataform, the names are matched as they are written, and not by the action that they lead to. */
function assertionsByDependency(entries: readonly Entry[]): TargetIndex<string> {
  const index = new TargetIndex<string>();
  for (const { action } of entries) {
    if (action.type !== "assertion") continue;
    for (const { via, written } of action.refs)
      if (via === "ref" || via === "dependency") index.add(written, action.id);
  }
  return index;
}

function duplicateProblems(actions: readonly CompiledAction[], files: ProjectFiles): CompileProblem[] {
  const [first, second] = actions;
  // The built-in assertions of a duplicated table are no further fault.
  if (!first || !second || actions.every(({ parent }) => parent !== undefined && parent === first.parent)) return [];
  const problems = actions.map((action): CompileProblem => {
    const { file, definedAt } = action;
    const message = alsoDefined(action, file === first.file ? second : first);
    const span =
      definedAt ?? (file.endsWith(".sqlx") ? sqlxPlace(files.get(file)?.text ?? "", message) : START_OF_FILE);
    return { kind: "error", file, span, message };
  });
  return sortedUniqueBy(problems, ({ file, span }) => `${span.start} ${file}`);
}

function alsoDefined({ id, file }: CompiledAction, other: CompiledAction): string {
  const place = other.file === file ? "a second time in this file" : `in ${other.file}`;
  return `${id} is also defined ${place}. Action names must be unique.`;
}

/** One problem for each cause, however many units ran into it. */
function distinctProblems(units: readonly Omit<UnitResult, "actions">[]): CompileProblem[] {
  const all = units.flatMap(({ path, problems }) => problems.map((problem) => ({ path, problem })));
  const causes = groupBy(all, ({ problem: { kind, file, span, message } }) =>
    kind === "missing_package" ? message : `${file} ${span.start} ${message}`,
  );
  return [...causes.values()].map((group) => {
    const { problem } = group[0] as (typeof group)[number];
    const [caller, ...others] = sortedUnique(group.map(({ path }) => path));
    if (problem.kind === "missing_package" || group.some(({ path }) => path === problem.file)) return problem;
    const callers = others.length > 0 ? `${caller} and ${counted(others.length, "other file")}` : caller;
    return { ...problem, message: `${problem.message} (while compiling ${callers})` };
  });
}
