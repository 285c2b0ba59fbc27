import { EventEmitter } from "node:events";
import { basename, resolve } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { editedSqlxFiles } from "../analysis/basis";
import { realPathOf } from "../host/discover";
import type { LinkedProject, ProjectFiles } from "../project/files";
import { messageOf } from "../text/errors";
import type { Compilers } from "../workspace/compilers";
import type { Analysis } from "../workspace/project";
import { Project } from "../workspace/project";
import { EditedFiles } from "./edited-files";
import { uriOfPath } from "./paths";

/** While a longer compile is behind, more edits to anything but SQLX wait for a pause, as each would start it again. */
const FULL_COMPILE_DEBOUNCE_MS = 200;
/** The full compile that follows a pause in the typing is kept to a small share of the time. */
const IDLE_COMPILE = { afterAtLeastMs: 3000, afterCompileTimes: 10 };

interface Events {
  /** Its files changed, with the path if it was just one. */
  changed: [string | undefined];
  /** A long analysis has begun. */
  busy: [];
  analyzed: [Analysis];
  failed: [unknown];
}

interface Run {
  readonly debounceMs?: number;
  readonly announce?: boolean;
  readonly full?: boolean;
  /** A SQLX file whose edit is to be answered first. */
  readonly previewed?: string | undefined;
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
    const isBehind = this.isBehind(this.analyzing);
    if (changedPath?.endsWith(".sqlx")) {
      this.start({ previewed: isBehind ? changedPath : undefined });
    } else {
      const startsAtOnce = !this.latest || (changedPath?.endsWith(".js") && !isBehind);
      this.start({ debounceMs: startsAtOnce ? 0 : FULL_COMPILE_DEBOUNCE_MS, announce: true });
    }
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

  /** Whether the last analysis lacks more of these files than edits to SQLX. */
  private isBehind(files: ProjectFiles | undefined): boolean {
    return Boolean(files && this.latest && !editedSqlxFiles(this.latest.snapshot.files, files));
  }

  private start({ debounceMs = 0, announce = false, full = false, previewed }: Run): void {
    this.abort.abort();
    clearTimeout(this.idleTimer);
    const { signal } = (this.abort = new AbortController());
    const files = (this.analyzing = this.files.current);
    const pause = debounceMs > 0 ? delay(debounceMs, undefined, { signal }).catch(() => undefined) : undefined;
    this.newestRun = Promise.all([this.newestRun, pause])
      .then(() => (previewed === undefined ? undefined : this.preview(files, previewed, signal)))
      .then(() => this.run(files, signal, full))
      .catch((error: unknown) => {
        if (signal.aborted) return;
        this.failure = messageOf(error);
        this.emit("failed", error);
      });
    if (announce) this.emit("busy");
  }

  /** Answers an edit from what is already compiled, so that it does not wait for the rest. */
  private async preview(files: ProjectFiles, path: string, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    const snapshot = this.latest && (await this.source.preview(this.latest.snapshot, files, path, signal));
    if (!snapshot) return;
    this.publish(await this.source.lint(snapshot, signal));
    this.emit("busy");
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
    this.publish(analysis);
  }

  private publish(analysis: Analysis): void {
    this.failure = undefined;
    this.latest = analysis;
    this.emit("analyzed", analysis);
  }
}
