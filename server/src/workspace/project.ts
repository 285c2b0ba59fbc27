// A project on disk with its compiler: what every shell opens, and where other versions of it are analysed.
import { resolve } from "node:path";
import pLimit from "p-limit";
import { Engine, type AnalyzeOptions } from "../analysis/engine";
import { Pacer } from "../analysis/pacer";
import type { Snapshot } from "../analysis/snapshot";
import { realPathOf } from "../host/discover";
import { isSameRepository, readRevision } from "../host/git-revision";
import type { CompileOptions, Compiler } from "../project/compiler";
import type { FileChanges, LinkedProject, ProjectFiles } from "../project/files";
import type { Diagnostic, DiagnosticsByFile } from "../rules/diagnostic";
import { Linter } from "../rules/linter";
import { newFindings, type Version } from "../rules/new-findings";
import { memoize } from "../text/memoize";
import { Compilers } from "./compilers";
import { readLinkedFiles } from "./linked-projects";

export interface ProjectOptions {
  readonly flags?: CompileOptions;
  /** Without trust no project code runs, so there are settings but no actions. */
  readonly trusted?: boolean;
  /** Off for work that shows no place in a file. */
  readonly sourceMaps?: boolean;
  /** For projects that share them. Otherwise it has its own, which end with it. */
  readonly compilers?: Compilers;
}

export interface Analysis {
  readonly snapshot: Snapshot;
  readonly diagnostics: DiagnosticsByFile;
}

/** What some edits would lead to. */
export interface Trial {
  readonly snapshot: Snapshot;
  readonly gained: readonly Diagnostic[];
}

export class Project {
  readonly dispose: () => void;
  private readonly engine: Engine;
  private readonly linter = new Linter();
  /** Turning a rule down or off must not make a harmful edit look harmless. */
  private readonly strictLinter = new Linter({ defaultSeverities: true, linked: true });
  private readonly allFindings = memoize((snapshot: Snapshot) => findingsBy(this.strictLinter, snapshot));
  /** Not `linter`, which would forget the working version each time that it checked another. */
  private readonly comparingLinter = new Linter({ linked: true });
  private readonly configuredFindings = memoize((snapshot: Snapshot) =>
    snapshot.config.values.rules ? findingsBy(this.comparingLinter, snapshot) : this.allFindings(snapshot),
  );
  /** Each analysis starts from the result of the last. */
  private readonly inTurn = pLimit(1);
  private lastCommit: { readonly commit: string; readonly snapshot: Snapshot } | undefined;

  constructor(
    readonly root: string,
    { flags, trusted = true, sourceMaps = true, compilers }: ProjectOptions = {},
  ) {
    const pool = compilers ?? new Compilers();
    const realRoot = realPathOf(root);
    const compilerAt = (each: string): Compiler | undefined => (trusted ? pool.of(each) : undefined);
    this.engine = new Engine(compilerAt(realRoot), { ...flags, sourceMaps }, ({ folder }) =>
      compilerAt(resolve(realRoot, folder)),
    );
    this.dispose = () => (compilers ? pool.end(realRoot) : pool.dispose());
  }

  analyze(files: ProjectFiles = readLinkedFiles(this.root), options?: AnalyzeOptions): Promise<Snapshot> {
    return this.inTurn(() => this.engine.analyze(files, options));
  }

  /** For a project that is analysed no more: its compilers end early, and their memory is free for the rest. */
  analyzeLast(): Promise<Snapshot> {
    return this.analyze(undefined, { onCompiled: this.dispose });
  }

  preview(...parameters: Parameters<Engine["preview"]>): Promise<Snapshot | undefined> {
    return this.inTurn(() => this.engine.preview(...parameters));
  }

  async lint(snapshot: Snapshot, signal?: AbortSignal): Promise<Analysis> {
    return { snapshot, diagnostics: await this.linter.lint(snapshot, new Pacer(signal)) };
  }

  /** The findings of `after` that `before` lacks, each at its rule's default severity. */
  async gainedFindings(before: Snapshot, after: Snapshot): Promise<Diagnostic[]> {
    return newFindings(await this.allFindings(before), await this.allFindings(after));
  }

  /** The same, as the project's own `rules` rate them. */
  async gainedConfiguredFindings(before: Snapshot, after: Snapshot): Promise<Diagnostic[]> {
    return newFindings(await this.configuredFindings(before), await this.configuredFindings(after));
  }

  /** Nothing is written. */
  async tryChanges(base: Snapshot, changes: FileChanges, options?: AnalyzeOptions): Promise<Trial> {
    const snapshot = await this.analyze(base.files.edited(changes), options);
    return { snapshot, gained: await this.gainedFindings(base, snapshot) };
  }

  /** The last one is kept, since an editor compares with it after every edit. */
  async atCommit(commit: string, working: ProjectFiles): Promise<Snapshot> {
    if (this.lastCommit?.commit === commit) return this.lastCommit.snapshot;
    const files = await readRevision(this.root, commit, working);
    const linked = await Promise.all(working.linked.map((link) => this.linkAtCommit(link, commit)));
    const snapshot = await this.analyze(files.withLinked(linked).reusingAll(working), { full: true });
    this.lastCommit = { commit, snapshot };
    return snapshot;
  }

  /** A linked project in the same repository has that commit too. Any other stays as it is now. */
  private async linkAtCommit(link: LinkedProject, commit: string): Promise<LinkedProject> {
    const root = resolve(realPathOf(this.root), link.folder);
    if (typeof link.files === "string" || !(await isSameRepository(this.root, root))) return link;
    return { ...link, files: await readRevision(root, commit, link.files) };
  }
}

async function findingsBy(linter: Linter, snapshot: Snapshot): Promise<Version> {
  return { files: snapshot.files, findings: [...(await linter.lint(snapshot, new Pacer())).values()].flat() };
}
