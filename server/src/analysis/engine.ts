import { isDeepStrictEqual } from "node:util";
import type { CompiledAction } from "../project/action";
import type { CompileCall, CompiledProject, CompileOptions, Compiler } from "../project/compiler";
import { readConfig } from "../project/config";
import type { LinkedProject, ProjectFiles } from "../project/files";
import { readSettings, yamlOf } from "../project/settings";
import { AnalysisPass } from "./analysis-pass";
import type { AnalyzedAction } from "./analyzed-action";
import { HeadStart } from "./head-start";
import { ProjectJoiner } from "./linked-actions";
import { Pacer } from "./pacer";
import { Snapshot, type NewestIndexes } from "./snapshot";
import { warmUp } from "./warm-up";

const NOT_COMPILED: CompiledProject = {
  actions: [],
  problems: [],
  mayLackActions: true,
  partial: false,
  warehouse: "bigquery",
  defaults: {},
};

export interface AnalyzeOptions extends Pick<CompileCall, "signal" | "full"> {
  /** Called once the compilers have done their part. */
  readonly onCompiled?: () => void;
}

/** Turns one project's files into snapshots, redoing only what a change invalidates. One call at a time. */
export class Engine {
  private readonly cache = new Map<string, AnalyzedAction>();
  private readonly newest: NewestIndexes = {};
  private readonly joiner = new ProjectJoiner();
  private last: AnalysisPass | undefined;

  constructor(
    /** None where the project's code is not trusted to run. */
    private readonly compiler: Compiler | undefined,
    /** They override those of sqlx-lineage.yaml. */
    private readonly flags: CompileOptions = {},
    private readonly compilerOf: (link: LinkedProject) => Compiler | undefined = () => undefined,
  ) {}

  async analyze(files: ProjectFiles, { signal, full, onCompiled }: AnalyzeOptions = {}): Promise<Snapshot> {
    const [compiled, ...linked] = await Promise.all([
      this.compile(files, { signal, full }),
      ...files.linked.map(async (link) => ({ link, compiled: await this.compileLinked(link, files, signal) })),
    ]);
    onCompiled?.();
    signal?.throwIfAborted();
    const project = this.joiner.join(files, compiled ?? NOT_COMPILED, compiled ? linked : []);
    const pacer = new Pacer(signal);
    const revised = full ? undefined : await this.last?.revise(files, project, this.cache, pacer);
    this.last = revised ?? (await AnalysisPass.run(files, project, this.cache, pacer));
    return new Snapshot(this.last, compiled !== undefined, this.newest);
  }

  /**
   * `base` with the new text of one SQLX file and none of the other changes, whose compile may take long. Gives nothing
   * unless that file compiles to the same actions as before, without a fault: one might be due to what is left out.
   */
  async preview(
    base: Snapshot,
    files: ProjectFiles,
    path: string,
    signal?: AbortSignal,
  ): Promise<Snapshot | undefined> {
    const file = files.get(path);
    const compiled = file && (await this.compiler?.compileOnly(path, files, optionsFor(files, this.flags)));
    if (!compiled) return undefined;
    const isInFile = (each: { file: string }): boolean => each.file === path;
    const edited = new Map(compiled.actions.filter(isInFile).map((action) => [action.id, action]));
    const before = base.actionsIn(path).map((action) => action.compiled);
    const hasFault =
      [...compiled.problems, ...base.compiled.problems].some(isInFile) ||
      [...edited.values(), ...before].some(({ failure }) => failure);
    if (hasFault || edited.size !== before.length || !before.every(({ id }) => edited.has(id))) return undefined;
    if (!before.every((was) => linksHold(was, edited.get(was.id) ?? was, base))) return undefined;
    const change = (action: CompiledAction): CompiledAction => (isInFile(action) && edited.get(action.id)) || action;
    return base.withEdit(file, change, new Pacer(signal));
  }

  private async compile(files: ProjectFiles, call: AnalyzeOptions): Promise<CompiledProject | undefined> {
    const compile = (more?: CompileCall): Promise<CompiledProject> | undefined =>
      this.compiler?.compile(files, optionsFor(files, this.flags), { ...call, ...more });
    // A pass over some of the actions would drop the earlier results of the others.
    if (this.cache.size > 0) return compile();
    const headStart = new HeadStart();
    const onSent = (): void => headStart.meanwhile(warmUp(files));
    const onProgress = (soFar: () => CompiledProject): void =>
      headStart.offer((pacer) => AnalysisPass.run(files, this.joiner.join(files, soFar(), []), this.cache, pacer));
    try {
      return await compile({ onSent, onProgress });
    } finally {
      await headStart.stop();
    }
  }

  /** With its own options: the flags are meant for the project that was asked for. */
  private async compileLinked(
    link: LinkedProject,
    own: ProjectFiles,
    signal?: AbortSignal,
  ): Promise<CompiledProject | string> {
    const { files } = link;
    if (typeof files === "string") return files;
    const fault = whyNotLinked(files, own);
    if (fault !== undefined) return fault;
    const options = optionsFor(files, { sourceMaps: this.flags.sourceMaps });
    return (await this.compilerOf(link)?.compile(files, options, { signal })) ?? "Its code may not run.";
  }
}

/** The compiler may be ahead of `base`. And what an assertion depends on decides which other actions wait for it. */
function linksHold(was: CompiledAction, is: CompiledAction, base: Snapshot): boolean {
  const targets = [...is.dependencies, ...is.refs.flatMap(({ matches }) => matches)];
  const asserted = ({ type, dependencies }: CompiledAction): unknown => type === "assertion" && dependencies;
  return targets.every((id) => base.action(id)) && isDeepStrictEqual(asserted(was), asserted(is));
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
