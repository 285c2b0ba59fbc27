// Answers the parent's requests, with no more work than each one needs.
import { isDeepStrictEqual } from "node:util";
import type { CompileOptions } from "../../project/compiler";
import { Compilation } from "./compilation";
import { coresFor, extensionOf, likelyCore, settingsOf, setupFor, type CoreChoice } from "./core-choice";
import { FullCompile } from "./full-compile";
import type { BlockedStep, Reply, Request } from "./messages";
import { Sandbox } from "./sandbox";
import { Sources } from "./sources";
import { StartOver, Steps } from "./steps";
import type { Unit } from "./unit";
import { UnitSender } from "./unit-sender";

export class CompileService {
  /** The newest. Each sandbox has its own, as they were when its code ran. */
  private readonly sources: Sources;
  /** Made while the parent reads the project. */
  private spare: Sandbox | undefined;
  /** It answers edits until the next is complete. */
  private current: Compilation | undefined;
  private next: FullCompile | undefined;
  private options: CompileOptions | undefined;
  private partial = false;
  private isInterrupted = false;
  private readonly slowFiles = new Set<string>();
  private readonly sender: UnitSender;
  /** Since the last summary. */
  private readonly blockedSteps: BlockedStep[] = [];

  constructor(
    root: string,
    private readonly send: (reply: Reply) => void,
  ) {
    this.sources = new Sources(root);
    this.sender = new UnitSender(send);
    try {
      this.spare = new Sandbox(new Sources(root), likelyCore(this.sources));
    } catch {
      // `start` deals with a damaged core.
    }
  }

  async answer(request: Request): Promise<void> {
    this.accept(request);
    this.isInterrupted = false;
    const compilation = await this.compile(request);
    if (!compilation) return this.send({ kind: "interrupted" });
    const { version, bundled } = compilation.sandbox.core;
    const facts = { ...compilation.started, core: { version, bundled }, partial: this.partial };
    this.send({ kind: "done", summary: { ...facts, blockedSteps: this.blockedSteps.splice(0) } });
  }

  /** Only a full compile takes long enough to need it. */
  interrupt(): void {
    this.isInterrupted = true;
    this.next?.interrupt();
  }

  private accept({ texts, unreadable, options }: Request): void {
    for (const [path, text] of texts) {
      this.slowFiles.delete(path);
      this.sources.set(path, text);
    }
    this.sources.unreadable = new Map(unreadable);
    if (!isDeepStrictEqual(options, this.options)) this.current = this.next = undefined;
    this.options = options;
  }

  /** Gives nothing if it was interrupted, or if it could not do `only` that file. */
  private async compile(request: Request): Promise<Compilation | undefined> {
    const steps = new Steps(request, this.slowFiles);
    for (let { full } = request; ;) {
      if (this.slowFiles.size > 0) this.send({ kind: "slow" });
      try {
        if (!full && (await this.update(steps, request.only))) return this.current;
        if (request.only !== undefined || !(await this.compileInFull(request, steps))) return undefined;
        // What was edited while it was set aside comes next.
        full = false;
      } catch (error) {
        if (!(error instanceof StartOver)) throw error;
        this.current = this.next = undefined;
      } finally {
        this.blockedSteps.push(...steps.newlyBlocked.splice(0));
      }
    }
  }

  private async update(steps: Steps, only: string | undefined): Promise<boolean> {
    const { current, sources } = this;
    const changed = current?.sandbox.sources.changedIn(sources).filter((path) => path === (only ?? path));
    const reruns = changed && current?.rerunsFor(changed, sources);
    if (!current || !reruns) return false;
    if (only === undefined) this.next = undefined;
    current.sandbox.sources.take(sources, reruns);
    const units = await current.update(reruns, steps);
    this.partial ||= units.length > 0;
    this.report(current, units, reruns);
    return true;
  }

  private async compileInFull(request: Request, steps: Steps): Promise<boolean> {
    if (this.isInterrupted) return false;
    const changed = this.next?.compilation.sandbox.sources.changedIn(this.sources);
    if (!this.next || !changed?.every((path) => !request.full && path.endsWith(".sqlx"))) {
      const compilation = this.start(request.options);
      // With nothing to fall back on, the parent may as well start on each unit at once.
      const early = this.current ? undefined : (unit: Unit): void => this.sender.add(unit, compilation);
      this.next = new FullCompile(compilation, steps, early);
    }
    const { next } = this;
    const units = await next.finish();
    if (!units) return false;
    [this.current, this.next, this.partial] = [next.compilation, undefined, false];
    this.blockedSteps.push(...next.steps.newlyBlocked.splice(0));
    this.report(next.compilation, units);
    return true;
  }

  private report(compilation: Compilation, units: readonly Unit[], mayBeGone?: readonly string[]): void {
    for (const unit of units) this.sender.add(unit, compilation);
    this.sender.finish(compilation, mayBeGone);
  }

  private start(options: CompileOptions): Compilation {
    const settings = settingsOf(this.sources);
    const startWith = (core: CoreChoice): Compilation =>
      new Compilation(this.sandboxFor(core), setupFor(core, settings, options), extensionOf(settings));
    const { installed, bundled } = coresFor(this.sources, settings);
    try {
      if (installed) return startWith(installed);
    } catch {
      // It is damaged, or lacks the internals that the guest needs. `core` in the result tells which one ran.
    }
    return startWith(bundled);
  }

  private sandboxFor(core: CoreChoice): Sandbox {
    const { spare, sources } = this;
    this.spare = undefined;
    const fits = spare?.core.version === core.version && spare.core.bundled === core.bundled;
    const sandbox = fits ? spare : new Sandbox(new Sources(sources.root), core);
    sandbox.sources.copy(sources);
    return sandbox;
  }
}
