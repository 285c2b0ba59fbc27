import { EventEmitter } from "node:events";
import { basename, resolve } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { realPathOf } from "../host/discover";
import type { LinkedProject, ProjectFiles } from "../project/files";
import { messageOf } from "../text/errors";
import type { Compilers } from "../workspace/compilers";
import type { Analysis } from "../workspace/project";
import { Project } from "../workspace/project";
import { EditedFiles } from "./edited-files";
import { uriOfPath } from "./paths";

/** An edit to anything but SQLX compiles the whole project, so it waits for a pause in the typing. */
const FULL_COMPILE_DEBOUNCE_MS = 200;
/** An edit must wait for a compile under way, so the idle one is kept to a small share of the time. */
const IDLE_COMPILE = { afterAtLeastMs: 3000, afterCompileTimes: 10 };

interface Events {
  /** Its files changed, with the path if it was just one. */
  changed: [string | undefined];
  /** A long analysis has begun. */
  busy: [];
  analyzed: [Analysis];
  failed: [unknown];
}

/** One project in the editor. It keeps its analysis up with its files, one run at a time, dropping stale runs. */
export class LiveProject extends EventEmitter<Events> {
  readonly name: string;
  readonly rootUri: string;
  readonly files: EditedFiles;
  /** The last analysis that finished. It may be behind the text. */
  latest: Analysis | undefined;
  source: Project;
  readonly realRoot: string;
  /** For a real path in a linked project, which the editor may know by another. */
  linkedUriOf: (path: string) => string = uriOfPath;
  private newestRun: Promise<unknown> = Promise.resolve();
  private abort = new AbortController();
  private analyzing: ProjectFiles | undefined;
  private failure: string | undefined;
  private idleTimer: NodeJS.Timeout | undefined;
  private fullCompileMs = 0;

  constructor(
    readonly root: string,
    readonly trusted: boolean,
    private readonly compilers: Compilers,
  ) {
    super();
    this.name = basename(root);
    this.realRoot = realPathOf(root);
    this.rootUri = uriOfPath(root);
    this.source = new Project(root, { trusted, compilers });
    this.files = new EditedFiles(root);
  }

  uriOf(path: string): string {
    if (this.files.current.linkOf(path)) return this.linkedUriOf(resolve(this.realRoot, path));
    return this.files.documents.get(path)?.uri ?? uriOfPath(this.root, path);
  }

  /** The analysis of the text as it is now. */
  async fresh(): Promise<Analysis> {
    for (let awaited; awaited !== this.newestRun;) await (awaited = this.newestRun);
    if (this.failure !== undefined || !this.latest) throw new Error(this.failure ?? `${this.name} was closed.`);
    return this.latest;
  }

  /** An analysis that has this file's present text. It does not wait for edits elsewhere to compile. */
  async forFile(path: string): Promise<Analysis> {
    const { latest } = this;
    return latest && latest.snapshot.files.get(path) === this.files.current.get(path) ? latest : this.fresh();
  }

  /** Call after `files` changed, with the path if it was just one. */
  update(changedPath?: string): void {
    if (this.files.current === this.analyzing) return;
    const isQuick = changedPath?.endsWith(".sqlx") ?? false;
    this.start({ debounceMs: isQuick || !this.latest ? 0 : FULL_COMPILE_DEBOUNCE_MS, announce: !isQuick });
    this.emit("changed", changedPath);
  }

  /** `changedPath` is the one file, in any of them, whose change led to this. */
  link(linked: readonly LinkedProject[], changedPath?: string): void {
    this.files.current = this.files.current.withLinked(linked);
    this.update(changedPath);
  }

  /** Installed packages are read by the compiler itself, so a change to them needs a new one. */
  restartCompiler(): void {
    this.source.dispose();
    this.source = new Project(this.root, { trusted: this.trusted, compilers: this.compilers });
    this.start({ debounceMs: FULL_COMPILE_DEBOUNCE_MS, announce: true });
  }

  dispose(): void {
    this.abort.abort();
    clearTimeout(this.idleTimer);
    this.source.dispose();
    this.removeAllListeners();
  }

  private start({ debounceMs = 0, announce = false, full = false }): void {
    this.abort.abort();
    clearTimeout(this.idleTimer);
    const { signal } = (this.abort = new AbortController());
    const files = (this.analyzing = this.files.current);
    const pause = debounceMs > 0 ? delay(debounceMs) : undefined;
    this.newestRun = Promise.all([this.newestRun, pause])
      .then(() => this.run(files, signal, full))
      .catch((error: unknown) => {
        if (signal.aborted) return;
        this.failure = messageOf(error);
        this.emit("failed", error);
      });
    if (announce) this.emit("busy");
  }

  private async run(files: ProjectFiles, signal: AbortSignal, full: boolean): Promise<void> {
    signal.throwIfAborted();
    const started = performance.now();
    const snapshot = await this.source.analyze(files, { signal, full });
    const analysis = await this.source.lint(snapshot, signal);
    signal.throwIfAborted();

    if (snapshot.compiled.partial) {
      const idleMs = Math.max(IDLE_COMPILE.afterAtLeastMs, IDLE_COMPILE.afterCompileTimes * this.fullCompileMs);
      this.idleTimer = setTimeout(() => this.start({ full: true }), idleMs);
    } else {
      this.fullCompileMs = performance.now() - started;
    }
    this.failure = undefined;
    this.latest = analysis;
    this.emit("analyzed", this.latest);
  }
}
