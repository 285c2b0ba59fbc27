// The compiler as a child process, which is started again whenever it dies.
import type { CompileCall, CompiledProject, CompileOptions, Compiler } from "../../project/compiler";
import { ProjectFiles } from "../../project/files";
import { DATAFORM_JSON, WORKFLOW_SETTINGS } from "../../project/settings";
import type { FileProblem } from "../../text/errors";
import { START_OF_FILE } from "../../text/span";
import { Connection, type Crash, type Outcome } from "./connection";
import type { Started } from "./guest/api";
import { Linker } from "./linker";
import { DEFAULT_LIMITS } from "./messages";
import type { BlockedStep, CompilerLimits, Request, Summary, UnitResult } from "./messages";

/** Each file that crashes the process costs a start, so there must be an end to trying. */
const MOST_CRASHES = 10;
const UNCONFINED =
  "The compiler could not start under Node's permission model, so this project's code ran without that layer of confinement.";
const NO_FILES = ProjectFiles.of([]);

/** `root` supplies only node_modules: all text of the project comes from the files that `compile` is given. */
export function createCompiler(root: string, limits: Partial<CompilerLimits> = {}): Compiler {
  return new CompilerProcess(root, { ...DEFAULT_LIMITS, ...limits });
}

class CompilerProcess implements Compiler {
  private connection: Connection;
  private restricted = true;
  private disposed = false;
  /** What the process has been sent. */
  private known = NO_FILES;
  private blockedSteps: { files: ProjectFiles; options: string; steps: BlockedStep[] } = {
    files: NO_FILES,
    options: "",
    steps: [],
  };
  private readonly linker = new Linker();
  /** The units of a process that died, until the new one has sent them too. */
  private unconfirmed = new Set<string>();
  private onUnits: ((started: Started) => void) | undefined;

  constructor(
    private readonly root: string,
    private readonly limits: CompilerLimits,
  ) {
    this.connection = this.connect();
  }

  async compile(files: ProjectFiles, options: CompileOptions, call: CompileCall = {}): Promise<CompiledProject> {
    const { full = false, signal, onProgress } = call;
    const blockedSteps = [...this.bansFor(files, options)];
    let crash: Crash | undefined;
    let isBlameDoubtful = false;
    for (let crashes = 0; crashes <= MOST_CRASHES && !this.disposed; crashes++) {
      signal?.throwIfAborted();
      if (this.connection.ended) this.restart();
      this.onUnits = (started) => onProgress?.(() => ({ ...this.linker.link(files), ...started, partial: true }));
      const outcome = await this.ask(files, { options, full, blockedSteps, traced: crash !== undefined }, call);
      if (outcome === "interrupted") throw signal?.reason;
      if (!("cause" in outcome)) {
        const project = this.accept(outcome, files);
        return isBlameDoubtful && !full ? { ...project, partial: true } : project;
      }
      crash = outcome;
      // A Node that does not start under its permission flags, as some builds may not, must do without them.
      // The result says so. If that does not start either, the flags were not at fault.
      if (!crash.started && crashes > 0) this.restricted = !this.restricted;
      if (!crash.step && crashes > 1) break;
      const culprits = crash.step ? [{ ...crash.step, message: this.describe(crash) }] : [];
      blockedSteps.push(...culprits);
      // Something else may have killed the process, so such a step is tried again in the full compile that follows.
      if (crash.cause !== "other") this.blockedSteps.steps.push(...culprits);
      else if (crash.step) isBlameDoubtful = true;
    }
    return this.failure(files, crash);
  }

  async compileOnly(path: string, files: ProjectFiles, options: CompileOptions): Promise<CompiledProject | undefined> {
    const blockedSteps = this.bansFor(files, options);
    const outcome = await this.ask(files, { options, full: false, only: path, blockedSteps, traced: false });
    return outcome === "interrupted" || "cause" in outcome ? undefined : this.accept(outcome, files);
  }

  dispose(): void {
    this.disposed = true;
    this.connection.close();
  }

  private connect(): Connection {
    return new Connection(this.root, this.limits, this.restricted, ({ units, removed, started }) => {
      for (const json of units) {
        const unit = JSON.parse(json) as UnitResult;
        this.linker.put(unit);
        this.unconfirmed.delete(unit.path);
      }
      for (const path of removed) this.linker.remove(path);
      this.onUnits?.(started);
    });
  }

  private restart(): void {
    this.connection = this.connect();
    this.known = NO_FILES;
    this.unconfirmed = new Set(this.linker.unitPaths);
  }

  private async ask(
    files: ProjectFiles,
    request: Omit<Request, "texts" | "unreadable" | "limits">,
    call?: CompileCall,
  ): Promise<Outcome> {
    const texts = differences(this.known, files);
    this.known = files;
    const outcome = await this.connection.ask(
      { ...request, texts, unreadable: files.unreadable, limits: this.limits },
      call,
    );
    this.onUnits = undefined;
    return outcome;
  }

  private accept({ blockedSteps, ...facts }: Summary, files: ProjectFiles): CompiledProject {
    this.blockedSteps.steps.push(...blockedSteps);
    for (const path of this.unconfirmed) this.linker.remove(path);
    this.unconfirmed.clear();
    const warning = this.connection.confined ? undefined : aboutProject(files, UNCONFINED);
    return { ...this.linker.link(files), ...facts, warning };
  }

  /** A step stays blocked until its own file changes, or anything but another SQLX file. */
  private bansFor(files: ProjectFiles, compileOptions: CompileOptions): BlockedStep[] {
    const options = JSON.stringify(compileOptions);
    const earlier = options === this.blockedSteps.options ? this.blockedSteps.steps : [];
    const changed = earlier.length > 0 ? differences(this.blockedSteps.files, files).map(([path]) => path) : [];
    const steps = earlier.filter(({ unit }) => changed.every((path) => path !== unit && path.endsWith(".sqlx")));
    this.blockedSteps = { files, options, steps };
    return steps;
  }

  private describe({ cause, detail }: Crash): string {
    if (cause === "memory")
      return `JavaScript passed the memory limit of ${this.limits.heapMegabytes} MB and was stopped.`;
    if (cause === "silence") return "JavaScript ran into the time limit and was stopped. It may loop for ever.";
    return `JavaScript made the compiler stop (${detail}).`;
  }

  private failure(files: ProjectFiles, crash: Crash | undefined): CompiledProject {
    const reason = crash?.started ? this.describe(crash) : `The compiler did not start (${crash?.detail ?? "closed"}).`;
    return {
      actions: [],
      problems: [{ kind: "limit", ...aboutProject(files, `The project could not be compiled. ${reason}`) }],
      mayLackActions: true,
      partial: false,
      warehouse: "bigquery",
      defaults: {},
    };
  }
}

function aboutProject(files: ProjectFiles, message: string): FileProblem {
  const file = files.get(WORKFLOW_SETTINGS) || !files.get(DATAFORM_JSON) ? WORKFLOW_SETTINGS : DATAFORM_JSON;
  return { file, span: START_OF_FILE, message };
}

/** Our own folder of schemas and imports is nothing to Dataform. */
function differences(before: ProjectFiles, after: ProjectFiles): Request["texts"] {
  return after
    .changedSince(before)
    .filter((path) => !path.startsWith(".sqlx-lineage/"))
    .map((path) => [path, after.get(path)?.text]);
}
