import pLimit from "p-limit";
import type { AnalyzeOptions } from "../analysis/engine";
import type { TextCache } from "../host/disk";
import { readLinkedFiles, type DiskOptions } from "./linked-projects";
import type { Analysis, Project } from "./project";

/** Files can share JavaScript state, which only a full compile shows. */
const FULL_COMPILE_AFTER_IDLE_MS = 10_000;

/** Keeps an analysis for a caller that asks now and then. It looks at the disk each time, since a watcher comes late. */
export class WarmProject {
  private readonly cache: TextCache = new Map();
  private latest: Analysis | undefined;
  private readonly inTurn = pLimit(1);
  private idleTimer: NodeJS.Timeout | undefined;
  private idleCompile: AbortController | undefined;

  constructor(
    readonly project: Project,
    private readonly isAllowed?: DiskOptions["isAllowed"],
  ) {}

  /** Calls take turns, and each gets the project as the disk has it then. */
  use<T>(work: (analysis: Analysis) => T | Promise<T>): Promise<T> {
    this.idleCompile?.abort();
    return this.inTurn(async () => work(await this.refresh()));
  }

  private compileInFull(): void {
    const { signal } = (this.idleCompile = new AbortController());
    this.inTurn(() => this.refresh({ full: true, signal })).catch(() => undefined);
  }

  private async refresh(options: AnalyzeOptions = {}): Promise<Analysis> {
    const { project, latest, cache, isAllowed } = this;
    const read = readLinkedFiles(project.root, { cache, isAllowed });
    const files = latest ? read.reusingAll(latest.snapshot.files) : read;
    const isCurrent = latest?.snapshot.files === files && !options.full;
    const analysis = (this.latest = isCurrent
      ? latest
      : await project.lint(await project.analyze(files, options), options.signal));
    clearTimeout(this.idleTimer);
    if (analysis.snapshot.compiled.partial)
      this.idleTimer = setTimeout(() => this.compileInFull(), FULL_COMPILE_AFTER_IDLE_MS).unref();
    return analysis;
  }
}
