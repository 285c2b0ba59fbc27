// The compiler as a child process, which is started again whenever it dies.
import type { CompiledProject, CompileOptions, Compiler } from "../../project/compiler";
import { ProjectFiles } from "../../project/files";
import { DATAFORM_JSON, WORKFLOW_SETTINGS } from "../../project/settings";
import type { FileProblem } from "../../text/errors";
import { START_OF_FILE } from "../../text/span";
import { Connection, type Answer, type Crash } from "./connection";
import { Linker } from "./linker";
import type { BlockedStep, CompilerLimits, Request } from "./messages";

const DEFAULT_LIMITS: CompilerLimits = { stepMilliseconds: 5000, totalMilliseconds: 180_000, heapMegabytes: 768 };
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

  constructor(
    private readonly root: string,
    private readonly limits: CompilerLimits,
  ) {
    this.connection = new Connection(root, limits, this.restricted);
  }

  async compile(files: ProjectFiles, options: CompileOptions, mode?: "full"): Promise<CompiledProject> {
    const blockedSteps = [...this.bansFor(files, options)];
    let crash: Crash | undefined;
    let isBlameDoubtful = false;
    for (let crashes = 0; crashes <= MOST_CRASHES && !this.disposed; crashes++) {
      if (this.connection.ended) this.restart();
      const { limits, known } = this;
      const texts = differences(known, files);
      const request = { texts, unreadable: files.unreadable, options, full: mode === "full", limits, blockedSteps };
      const outcome = await this.connection.ask({ ...request, traced: crash !== undefined });
      if ("summary" in outcome) {
        const project = this.accept(outcome, files, known === NO_FILES);
        return isBlameDoubtful && mode !== "full" ? { ...project, partial: true } : project;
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

  dispose(): void {
    this.disposed = true;
    this.connection.close();
  }

  private restart(): void {
    this.connection = new Connection(this.root, this.limits, this.restricted);
    this.known = NO_FILES;
  }

  private accept({ units, summary }: Answer, files: ProjectFiles, fromScratch: boolean): CompiledProject {
    const { removed, blockedSteps, ...facts } = summary;
    this.known = files;
    this.blockedSteps.steps.push(...blockedSteps);
    const linked = this.linker.update(units, fromScratch ? this.linker.unitPaths : removed, files);
    return { ...linked, ...facts, warning: this.connection.confined ? undefined : aboutProject(files, UNCONFINED) };
  }

  /** A blocked lasts until its own file changes, or anything but another SQLX file. */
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
