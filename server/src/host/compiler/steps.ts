// Runs project code in steps, each under a time limit.
import { writeSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { getHeapStatistics } from "node:v8";
import { createContext, Script } from "node:vm";
import { counted } from "../../text/plural";
import { SLOW_FILE_FACTOR, type BlockedStep, type Request, type Step } from "./messages";

export interface Task extends Step {
  run(): void;
  /** Whether it was still defining actions when it was cut short. */
  wasProductive?(): boolean;
  /** Called in place of `run`, or after it was cut short. */
  stopped(message: string): void;
}

/** The compile must start again in a new sandbox, with what the steps have learnt. */
export class StartOver extends Error {}

/** A timeout costs a thread, so one covers all the steps that start within this time. */
const SLICE_MILLISECONDS = 15;
const SHORTEST_ALLOWANCE = 100;

const timed = { context: createContext({}), script: new Script("slice()") };

export class Steps {
  readonly newlyBlocked: BlockedStep[] = [];
  private readonly banned: Map<string, string>;
  private readonly deadline: number;
  private timeouts = 0;
  private suspension: { readonly ended: Promise<void>; readonly end: () => void } | undefined;

  constructor(
    private readonly request: Pick<Request, "limits" | "blockedSteps" | "traced">,
    private readonly slowFiles: Set<string>,
  ) {
    this.banned = new Map(request.blockedSteps.map((blocked) => [keyOf(blocked), blocked.message]));
    this.deadline = now() + request.limits.totalMilliseconds;
  }

  /** `after` is called outside the time limit, which can stop code anywhere. */
  async run(tasks: readonly Task[], after?: (task: Task) => void): Promise<void> {
    let next = 0;
    for (let first = tasks[0]; first; first = tasks[next]) {
      const from = next;
      const allowance = this.allowanceFor(first);
      const usage = process.cpuUsage();
      const finished = within(allowance + SLICE_MILLISECONDS, () => {
        const end = now() + SLICE_MILLISECONDS;
        for (let task = tasks[next]; task && this.allowanceFor(task) === allowance; task = tasks[++next]) {
          if (task !== first && now() > end) return;
          this.start(task);
        }
      });
      const running = finished ? undefined : tasks[next++];
      if (running) this.timedOut(running, allowance, process.cpuUsage(usage).user / 1000);
      if (after) tasks.slice(from, next).forEach(after);
      if (next >= tasks.length) return;
      // The parent takes any output for a sign of life.
      writeSync(1, "\n");
      await setImmediate();
      await this.suspension?.ended;
    }
  }

  /** From the end of the running slice. */
  suspend(): void {
    let end = (): void => undefined;
    const ended = new Promise<void>((resolve) => (end = resolve));
    this.suspension ??= { ended, end };
  }

  resume(): void {
    this.suspension?.end();
    this.suspension = undefined;
  }

  /** One endless function may have hundreds of callers, so each timeout after the first halves the time. */
  private allowanceFor(task: Task): number {
    const limit = this.request.limits.stepMilliseconds;
    if (task.wasProductive && this.slowFiles.has(task.unit)) return limit * SLOW_FILE_FACTOR;
    return this.timeouts < 2 ? limit : Math.max(Math.ceil(limit / 2 ** (this.timeouts - 1)), SHORTEST_ALLOWANCE);
  }

  private start(task: Task): void {
    const blocked = this.banned.size > 0 ? this.banned.get(keyOf(task)) : undefined;
    if (blocked !== undefined) return task.stopped(blocked);
    if (now() > this.deadline) {
      const limit = seconds(this.request.limits.totalMilliseconds);
      return task.stopped(`The compile passed its time limit of ${limit} before it got here.`);
    }
    if (this.request.traced) writeSync(1, `${keyOf(task)}\n`);
    task.run();
  }

  private timedOut(task: Task, allowance: number, cpuMilliseconds: number): void {
    // A file that defines thousands of actions is no endless loop.
    if (task.wasProductive?.() && !this.slowFiles.has(task.unit)) {
      this.slowFiles.add(task.unit);
      throw new StartOver();
    }
    const message = `JavaScript passed the time limit of ${seconds(allowance)} and was stopped. It may loop for ever.`;
    // A step that hardly ran, as when the computer slept, gets another chance in the next compile.
    if (cpuMilliseconds > allowance / 10) this.newlyBlocked.push({ unit: task.unit, part: task.part, message });
    this.timeouts++;
    // What the loop piled up may be held by the sandbox, and would then make an innocent step run out of memory.
    if (getHeapStatistics().used_heap_size > this.request.limits.heapMegabytes * 2 ** 19) {
      this.banned.set(keyOf(task), message);
      throw new StartOver();
    }
    task.stopped(message);
  }
}

function within(timeout: number, slice: () => void): boolean {
  timed.context.slice = slice;
  try {
    timed.script.runInContext(timed.context, { timeout });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return false;
    throw error;
  } finally {
    timed.context.slice = undefined;
  }
}

/** In milliseconds. `performance` would load nine modules of Node's first. */
function now(): number {
  return process.uptime() * 1000;
}

function keyOf({ unit, part }: Step): string {
  return JSON.stringify({ unit, part });
}

function seconds(milliseconds: number): string {
  return counted(milliseconds / 1000, "second");
}
