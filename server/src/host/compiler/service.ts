// Answers the parent's requests, with no more work and no more words than each one needs.
import { isDeepStrictEqual } from "node:util";
import type { CompileOptions } from "../../project/compiler";
import { Compilation } from "./compilation";
import {
  bundledCore,
  coresFor,
  extensionOf,
  SETTINGS_PATHS,
  settingsOf,
  setupFor,
  type CoreChoice,
} from "./core-choice";
import type { Reply, Request } from "./messages";
import { Sandbox } from "./sandbox";
import { Sources } from "./sources";
import { StartOver, Steps } from "./steps";
import type { Unit } from "./unit";

/** A change to one of these may mean that other packages are installed now. */
const GLOBAL_INPUTS = [...SETTINGS_PATHS, "package-lock.json"];
/** Small enough that reading one does not keep the parent from its editor. */
const MESSAGE_CHARACTERS = 250_000;

interface Outcome {
  readonly compilation: Compilation;
  readonly compiled: readonly Unit[];
  readonly inFull: boolean;
}

export class CompileService {
  private readonly sources: Sources;
  /** Made while the parent reads the project. */
  private spare: Sandbox | undefined;
  private current: { compilation: Compilation; options: CompileOptions } | undefined;
  private partial = false;
  private readonly slowFiles = new Set<string>();
  /** What the parent has of each unit. */
  private readonly sent = new Map<string, string>();

  constructor(
    root: string,
    private readonly send: (reply: Reply) => void,
  ) {
    this.sources = new Sources(root);
    this.spare = new Sandbox(this.sources, bundledCore(3));
  }

  async answer(request: Request): Promise<void> {
    const changed = this.accept(request);
    const steps = new Steps(request, this.slowFiles);
    const { compilation, compiled, inFull } = await this.compile(request, changed, steps);
    const { units, started, sandbox } = compilation;
    this.partial = !inFull && (this.partial || compiled.length > 0);
    this.sendUnits(compiled);
    const removed = (inFull ? [...this.sent.keys()] : changed).filter(
      (path) => !units.has(path) && this.sent.delete(path),
    );
    const core = { version: sandbox.core.version, bundled: sandbox.core.bundled };
    this.send({
      kind: "done",
      summary: { ...started, core, partial: this.partial, removed, blockedSteps: steps.newlyBlocked },
    });
  }

  private async compile(request: Request, changed: readonly string[], steps: Steps): Promise<Outcome> {
    for (;;) {
      const updatable = this.updatable(request, changed);
      const compilation = updatable ?? this.start(request.options);
      if (this.slowFiles.size > 0) this.send({ kind: "slow" });
      try {
        const compiled = await (updatable ? compilation.update(changed, steps) : compilation.compileAll(steps));
        return { compilation, compiled, inFull: !updatable };
      } catch (error) {
        if (!(error instanceof StartOver)) throw error;
        this.current = undefined;
      }
    }
  }

  /** Gives the paths that changed. */
  private accept({ texts, unreadable }: Request): string[] {
    const { sources } = this;
    for (const [path, text] of texts) {
      this.slowFiles.delete(path);
      if (text === undefined) sources.texts.delete(path);
      else sources.texts.set(path, text);
    }
    const causes = [...sources.unreadable.keys(), ...unreadable.keys()].filter(
      (path) => sources.unreadable.get(path) !== unreadable.get(path),
    );
    sources.unreadable = unreadable;
    return [...new Set([...texts.map(([path]) => path), ...causes])].sort();
  }

  private updatable({ full, options }: Request, changed: readonly string[]): Compilation | undefined {
    if (full || !this.current || !isDeepStrictEqual(options, this.current.options)) return undefined;
    const { compilation } = this.current;
    return changed.every((path) => !GLOBAL_INPUTS.includes(path) && compilation.canUpdate(path))
      ? compilation
      : undefined;
  }

  private start(options: CompileOptions): Compilation {
    this.current = undefined;
    this.sources.consulted.clear();
    const settings = settingsOf(this.sources);
    const startWith = (core: CoreChoice): Compilation =>
      new Compilation(this.sources, this.sandboxFor(core), setupFor(core, settings, options), extensionOf(settings));
    const { installed, bundled } = coresFor(this.sources, settings);
    let compilation: Compilation | undefined;
    try {
      compilation = installed && startWith(installed);
    } catch {
      // It is damaged, or lacks the internals that the guest needs. `core` in the result tells which one ran.
    }
    compilation ??= startWith(bundled);
    this.current = { compilation, options };
    return compilation;
  }

  private sandboxFor(core: CoreChoice): Sandbox {
    const { spare } = this;
    this.spare = undefined;
    return core.bundled && spare?.core.version === core.version ? spare : new Sandbox(this.sources, core);
  }

  private sendUnits(units: readonly Unit[]): void {
    let batch: string[] = [];
    let characters = 0;
    for (const unit of units) {
      const json = JSON.stringify(unit.takeResult());
      if (this.sent.get(unit.path) === json) continue;
      this.sent.set(unit.path, json);
      batch.push(json);
      characters += json.length;
      if (characters < MESSAGE_CHARACTERS) continue;
      this.send({ kind: "units", units: batch });
      [batch, characters] = [[], 0];
    }
    if (batch.length > 0) this.send({ kind: "units", units: batch });
  }
}
