import type { JobIndex } from "../graph/job-index";
import type { CompiledProject, CompileOptions, Compiler } from "../project/compiler";
import { readConfig } from "../project/config";
import type { LinkedProject, ProjectFiles } from "../project/files";
import { readSettings, yamlOf } from "../project/settings";
import { AnalysisPass } from "./analysis-pass";
import type { AnalyzedAction } from "./analyzed-action";
import { ProjectJoiner } from "./linked-actions";
import { Pacer } from "./pacer";
import { Snapshot } from "./snapshot";

const NOT_COMPILED: CompiledProject = {
  actions: [],
  problems: [],
  mayLackActions: true,
  partial: false,
  warehouse: "bigquery",
  defaults: {},
};

export interface AnalyzeOptions {
  readonly signal?: AbortSignal;
  /** Evaluate every file again, even those that did not change. */
  readonly full?: boolean;
}

/** Turns one project's files into snapshots, redoing only what a change invalidates. One call at a time. */
export class Engine {
  private readonly cache = new Map<string, AnalyzedAction>();
  private readonly newest: { jobs?: JobIndex } = {};
  private readonly joiner = new ProjectJoiner();
  private last: AnalysisPass | undefined;

  constructor(
    /** None where the project's code is not trusted to run. */
    private readonly compiler: Compiler | undefined,
    /** They override those of sqlx-lineage.yaml. */
    private readonly flags: CompileOptions = {},
    private readonly compilerOf: (link: LinkedProject) => Compiler | undefined = () => undefined,
  ) {}

  async analyze(files: ProjectFiles, { signal, full }: AnalyzeOptions = {}): Promise<Snapshot> {
    const [compiled, ...linked] = await Promise.all([
      this.compiler?.compile(files, optionsFor(files, this.flags), full ? "full" : undefined),
      ...files.linked.map(async (link) => ({ link, compiled: await this.compileLinked(link, files) })),
    ]);
    signal?.throwIfAborted();
    const project = this.joiner.join(files, compiled ?? NOT_COMPILED, compiled ? linked : []);
    const pacer = new Pacer(signal);
    const revised = full ? undefined : await this.last?.revise(files, project, this.cache, pacer);
    this.last = revised ?? (await AnalysisPass.run(files, project, this.cache, pacer));
    return new Snapshot(this.last, compiled !== undefined, this.newest);
  }

  /** With its own options: the flags are meant for the project that was asked for. */
  private async compileLinked(link: LinkedProject, own: ProjectFiles): Promise<CompiledProject | string> {
    const { files } = link;
    if (typeof files === "string") return files;
    const fault = whyNotLinked(files, own);
    if (fault !== undefined) return fault;
    const options = optionsFor(files, { sourceMaps: this.flags.sourceMaps });
    return (await this.compilerOf(link)?.compile(files, options)) ?? "Its code may not run.";
  }
}

function optionsFor(files: ProjectFiles, flags: CompileOptions): CompileOptions {
  const configured = readConfig(files).values.compile;
  return { ...configured, ...flags, vars: { ...configured?.vars, ...flags.vars } };
}

/** The compiler goes on without settings that it cannot read, and its names could then be those of other tables. */
function whyNotLinked(files: ProjectFiles, own: ProjectFiles): string | undefined {
  const { file, values } = readSettings(files);
  const [syntaxError] = file ? yamlOf(file).errors : [];
  const [problem] = readConfig(files).problems;
  if (!file) return "Its settings cannot be read.";
  if (syntaxError) return `${file.path}: ${syntaxError.message}`;
  if (problem) return `${problem.file}: ${problem.message}`;
  const warehouses = new Set([values, readSettings(own).values].map(({ warehouse = "bigquery" }) => warehouse));
  return warehouses.size > 1 ? "It is for another warehouse." : undefined;
}
