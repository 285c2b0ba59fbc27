// One compiler process, from its start to its end.
import type { ChildProcess } from "node:child_process";
import type { CompileCall } from "../../project/compiler";
import { parseJsonOrUndefined } from "../../text/json";
import { INTERRUPT, PREPARE, SLOW_FILE_FACTOR } from "./messages";
import type { CompilerLimits, Reply, Request, Step, Summary, UnitChanges } from "./messages";
import { CAN_CONFINE, takeProcess } from "./spawn";

const TICK_MILLISECONDS = 250;
/** A busy machine is slow to start a process, and no project code has run yet. */
const STARTING_TICK = 0.25;

export type Outcome = Summary | Crash | "interrupted";

export interface Crash {
  readonly cause: "memory" | "silence" | "other";
  readonly detail: string;
  /** Whether the process had got as far as taking requests. */
  readonly started: boolean;
  /** What it was doing, if the request was traced. */
  readonly step?: Step;
}

export class Connection {
  /** Whether the process was started under Node's permission model. */
  readonly confined: boolean;
  private readonly child: ChildProcess;
  private started = false;
  private output = "";
  private errorOutput = "";
  private silentTicks = 0;
  private patience = 0;
  private crash: Crash | undefined;
  private settle: ((outcome: Outcome) => void) | undefined;

  constructor(
    root: string,
    limits: CompilerLimits,
    restricted: boolean,
    private readonly onUnits: (changes: UnitChanges) => void,
  ) {
    this.confined = restricted && CAN_CONFINE;
    const child = (this.child = takeProcess({ root, heapMegabytes: limits.heapMegabytes, confined: this.confined }));
    child.on("message", (reply: Reply) => this.receive(reply));
    child.on("error", (error) => child.pid === undefined && this.end("other", error.message));
    child.on("close", (code, signal) => {
      const cause = /out of memory|invalid (array|table|size)/i.test(this.errorOutput) ? "memory" : "other";
      this.end(cause, signal ?? `exit code ${code}`);
    });
    child.stdout?.setEncoding("utf8").on("data", (text: string) => {
      this.silentTicks = 0;
      this.output = `${this.output}${text}`.replace(/\n+/g, "\n").slice(-10_000);
    });
    child.stderr
      ?.setEncoding("utf8")
      .on("data", (text: string) => (this.errorOutput = (this.errorOutput + text).slice(-20_000)));
    child.send(PREPARE);
  }

  get ended(): boolean {
    return this.crash !== undefined;
  }

  async ask(request: Request, { signal, onSent }: CompileCall = {}): Promise<Outcome> {
    if (this.crash) return this.crash;
    // Ticks are counted, rather than time, so that a pause of this process is not taken for silence of that one.
    this.patience = (3 * request.limits.stepMilliseconds) / TICK_MILLISECONDS;
    const watchdog = setInterval(
      () => (this.silentTicks += this.started ? 1 : STARTING_TICK) > this.patience && this.end("silence", "no answer"),
      TICK_MILLISECONDS,
    );
    this.silentTicks = 0;
    this.output = "";
    const interrupt = (): void => void (this.crash ?? this.child.send(INTERRUPT));
    signal?.addEventListener("abort", interrupt);
    const outcome = await new Promise<Outcome>((settle) => {
      this.settle = settle;
      this.child.send(request, () => onSent?.());
    });
    clearInterval(watchdog);
    signal?.removeEventListener("abort", interrupt);
    return outcome;
  }

  close(): void {
    this.end("other", "closed");
  }

  private receive(reply: Reply): void {
    this.silentTicks = 0;
    if (reply.kind === "ready") this.started = true;
    else if (reply.kind === "slow") this.patience *= SLOW_FILE_FACTOR;
    else if (reply.kind === "failed") this.end("other", reply.message);
    else if (reply.kind === "done") this.settle?.(reply.summary);
    else if (reply.kind === "interrupted") this.settle?.("interrupted");
    else if (!this.crash) this.onUnits(reply);
  }

  private end(cause: Crash["cause"], detail: string): void {
    const step = parseJsonOrUndefined(this.output.trimEnd().split("\n").at(-1) ?? "") as Step | undefined;
    this.crash ??= { cause, detail, started: this.started, step };
    this.child.kill("SIGKILL");
    this.settle?.(this.crash);
  }
}
