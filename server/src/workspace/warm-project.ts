import type { TextCache } from "../host/disk";
import { readLinkedFiles, type DiskOptions } from "./linked-projects";
import type { Analysis, Project } from "./project";

/** Files can share JavaScript state, which only a full compile shows. */
const FULL_COMPILE_AFTER_IDLE_MS = 10_000;

/** Keeps an analysis for a caller that asks now and then. It looks at the disk each time, since a watcher comes late. */
export class WarmProject {
  private readonly cache: TextCache = new Map();
  private latest: Analysis | undefined;
  private turn: Promise<unknown> = Promise.resolve();
  private idleTimer: NodeJS.Timeout | undefined;

  constructor(
    readonly project: Project,
    private readonly isAllowed?: DiskOptions["isAllowed"],
  ) {}

  /** Calls take turns, and each gets the project as the disk has it then. */
  use<T>(work: (analysis: Analysis) => T | Promise<T>, full = false): Promise<T> {
    const result = this.turn.then(async () => work(await this.refresh(full)));
    this.turn = result.catch(() => undefined);
    return result;
  }

  private async refresh(full: boolean): Promise<Analysis> {
    const { project, latest, cache, isAllowed } = this;
    const read = readLinkedFiles(project.root, { cache, isAllowed });
    const files = latest ? read.reusingAll(latest.snapshot.files) : read;
    const isCurrent = latest?.snapshot.files === files && !full;
    const analysis = (this.latest = isCurrent ? latest : await project.lint(await project.analyze(files, { full })));
    clearTimeout(this.idleTimer);
    if (analysis.snapshot.compiled.partial)
      this.idleTimer = setTimeout(
        () => void this.use(() => undefined, true).catch(() => undefined),
        FULL_COMPILE_AFTER_IDLE_MS,
      ).unref();
    return analysis;
  }
}
