// Compiles one action at a time, and watches which names it asks core for.
import { targetId, UNRESOLVED_DATASET, type ActionRef, type Target } from "../../../project/action";
import { sortedUnique } from "../../../text/order";
import { targetKey } from "../target-index";
import type { Evaluation, Fault, Links } from "./api";
import { configOf, isInline, plainTarget, type CoreAction, type CoreTarget, type Session } from "./core";
import { actionConfigOf, sqlLength, sqlOf } from "./describe";
import { faultOf, limitError } from "./faults";
import { rewind, type Entry, type Registry } from "./registry";
import { sqlTag, takeRenderings } from "./renderings";
import { runPastAssignments } from "./undeclared";

const MOST_SQL_MEGABYTES = 32;
const JIT_MESSAGE = "Its SQL is compiled just in time, when the action runs.";

interface Lookup {
  readonly written: Target;
  readonly matches: readonly Entry[];
}

/** What one action did while it compiled. */
class Trace {
  readonly lookups: Lookup[] = [];
  readonly refs = new Map<string, ActionRef>();
  /** The places in `dependencyTargets` that `ref()` filled. */
  readonly referenced = new Set<number>();
  dependencyCount: number;

  constructor(readonly entry: Entry) {
    this.dependencyCount = this.dependencies.length;
  }

  get dependencies(): readonly (CoreTarget | undefined)[] {
    return this.entry.action.proto.dependencyTargets ?? [];
  }

  addRef(via: ActionRef["via"], { written, matches }: Lookup): void {
    this.refs.set(via + targetKey(written), { via, written, matches: matches.map(({ id }) => id) });
  }

  /** Every way to a name ends in `session.resolve`. Only `ref()` adds a dependency on the way. */
  viaOf(argument: unknown, written: Target, registry: Registry): ActionRef["via"] {
    const count = this.dependencies.length;
    const added = count > this.dependencyCount;
    this.dependencyCount = count;
    if (added && targetKey(registry.normalized(this.dependencies[count - 1])) === targetKey(written)) {
      this.referenced.add(count - 1);
      return "ref";
    }
    return typeof argument === "object" && targetKey(written) === targetKey(this.entry.refTarget) ? "self" : "resolve";
  }
}

export class Evaluator {
  readonly index = { find: (target: CoreTarget | string): CoreAction[] => this.find(target).matches.map(actionOf) };
  private trace: Trace | undefined;

  /** `faults` is the list to which the session adds those that it survives. */
  constructor(
    private readonly session: Session,
    private readonly registry: Registry,
    private readonly faults: Fault[],
  ) {
    const resolve = session.resolve.bind(session);
    session.resolve = (...parameters) => this.resolve(parameters[0], () => resolve(...parameters));
  }

  compile(entry: Entry, runsCode: boolean): Evaluation {
    const { action, id, type, target, refTarget, nested } = entry;
    const { proto } = action;
    sqlTag.strings?.startAction();
    const since = sqlTag.strings?.now ?? 0;
    const trace = this.run(entry, runsCode);
    const pieces =
      runsCode && this.faults.every(({ survived }) => survived) ? sqlOf(proto, type, takeRenderings(), since) : [];
    const tested = type === "test" ? trace.lookups[0]?.matches[0]?.id : undefined;
    const { ids, assertionsOf } = this.dependenciesOf(trace);
    const links: Links = {
      assertionsOf: assertionsOf.length > 0 ? assertionsOf : undefined,
      tested: configOf(this.session).includeTestsInCompiledGraph ? tested : undefined,
    };
    return {
      action: {
        id,
        type,
        file: String(proto.fileName),
        target,
        refTarget,
        nested,
        dependencies: sortedUnique(ids),
        refs: [...trace.refs.values()],
        sql: pieces.map(({ role, run, text, origin }) => ({ role, run, text, origin })),
        config: actionConfigOf(proto, type),
        parent: proto.parentAction ? targetId(this.registry.finalTarget(plainTarget(proto.parentAction))) : undefined,
        failure: proto.jitCode ? { reason: "dynamic_sql", message: JIT_MESSAGE } : undefined,
      },
      faults: this.faults,
      stringOrigins: sqlTag.strings && pieces.map(({ origins = [] }) => origins),
      lookups: [...new Set(trace.lookups.map(({ written }) => written.name))],
      links: links.assertionsOf || links.tested ? links : undefined,
      dataPreparationYaml: proto.dataPreparationYaml || undefined,
    };
  }

  private run(entry: Entry, runsCode: boolean): Trace {
    rewind(entry);
    takeRenderings();
    let trace = (this.trace = new Trace(entry));
    if (!runsCode) return trace;
    const [actionCount, faultCount] = [this.session.actions.length, this.faults.length];
    const reset = (): void => {
      rewind(entry);
      takeRenderings();
      this.session.actions.length = actionCount;
      this.faults.length = faultCount;
      trace = this.trace = new Trace(entry);
    };
    try {
      const survived = runPastAssignments(() => void entry.action.compile(), reset);
      this.faults.push(...survived);
      if (sqlLength(entry.action.proto) > MOST_SQL_MEGABYTES * 2 ** 20) {
        throw limitError(`The SQL of this action is over the size limit of ${MOST_SQL_MEGABYTES} MB.`);
      }
      if ("preOps" in entry.action.proto) this.session.checkTableConfigValidity?.([entry.action.proto]);
    } catch (thrown) {
      this.faults.push(faultOf(thrown));
    }
    return trace;
  }

  private find(target: CoreTarget | string): Lookup {
    const written = this.registry.normalized(target);
    const lookup = { written, matches: this.registry.find(written) };
    this.trace?.lookups.push(lookup);
    return lookup;
  }

  private resolve(argument: unknown, resolveInCore: () => string): string {
    const faultCount = this.faults.length;
    const text = resolveInCore();
    const lookup = this.trace?.lookups.at(-1);
    if (!lookup) return text;
    this.trace?.addRef(this.trace.viaOf(argument, lookup.written, this.registry), lookup);
    // A rule reports the failed name, from `refs`, with more to offer than core's message.
    const failed = this.faults.splice(faultCount).length > 0;
    return failed ? `\`${UNRESOLVED_DATASET}.${lookup.written.name.replace(/[`\\\r\n]/g, "_") || "_"}\`` : text;
  }

  private dependenciesOf(trace: Trace): { ids: string[]; assertionsOf: Target[] } {
    const ids: string[] = [];
    const assertionsOf: Target[] = [];
    const pending = new Set(trace.dependencies);
    const stated = new Set(trace.dependencies.filter((_, place) => !trace.referenced.has(place)));
    for (const dependency of pending) {
      if (!dependency) continue;
      const lookup = this.find(dependency);
      if (stated.has(dependency)) trace.addRef("dependency", lookup);
      const [match, other] = lookup.matches;
      if (!match || other) continue;
      const { proto } = match.action;
      if (isInline(proto)) proto.dependencyTargets?.forEach((inherited) => pending.add(inherited));
      else ids.push(match.id);
      if (dependency.includeDependentAssertions) assertionsOf.push(lookup.written);
    }
    return { ids, assertionsOf };
  }
}

function actionOf({ action }: Entry): CoreAction {
  return action;
}
