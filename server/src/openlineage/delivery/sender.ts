import { RetryPolicy, type RetryOptions } from "../../sources/retry";
import { isParentRun, isStaticAnalysis, type LineageEvent, type Sequence } from "../spec";
import { Failure, throwAsFailure, type Transport } from "../transports/transport";

export interface SenderOptions extends Omit<RetryOptions, "signal"> {
  readonly cancel?: AbortSignal;
  /** Asked before every request, since another process may have newer lineage at any time. */
  readonly isSuperseded: (sequence: Sequence) => boolean;
  /** An event needs no more sending. Both numbers are positions in what `deliver` was given. */
  readonly onSettled: (sequence: number, event: number) => void;
}

interface Progress {
  readonly events: Sequence;
  readonly index: number;
  /** How many of the events need no more sending. */
  settled: number;
}

/** Takes events to one transport, a few runs at a time and each run's events in order. Use it once. */
export class EventSender {
  sent = 0;
  /** The runs that a cancellation closed with ABORT, each with its START and the end that it was to have. */
  readonly aborted: Sequence[] = [];
  /** Why single events were given up, and how many for each reason. */
  readonly failures = new Map<string, number>();
  /** Why everything was given up. */
  stoppedBy: Failure | undefined;
  private readonly stopped = new AbortController();
  private readonly halted: AbortSignal;
  private readonly retry: RetryPolicy;
  private givenUpInARow = 0;

  constructor(
    private readonly transport: Transport,
    private readonly options: SenderOptions,
  ) {
    this.halted = AbortSignal.any([this.stopped.signal, ...(options.cancel ? [options.cancel] : [])]);
    this.retry = new RetryPolicy({ ...options, signal: this.halted });
  }

  /** Gives what is left of each sequence. A parent run starts before the others, and ends after them. */
  async deliver(sequences: readonly Sequence[]): Promise<Sequence[]> {
    const runs = sequences.map((events, index): Progress => ({ events, index, settled: 0 }));
    const parents = runs.filter(({ events }) => isParentRun(events));
    for (const parent of parents) if (parent.events[0]?.eventType === "START") await this.advance(parent, 1);
    const queue = runs.filter((run) => !parents.includes(run)).values();
    const worker = async (): Promise<void> => {
      for (const run of queue) await this.advance(run);
    };
    await Promise.all(Array.from({ length: this.transport.concurrency }, worker));
    for (const parent of parents) if (parent.events[parent.settled]?.eventType !== "START") await this.advance(parent);
    return runs.map(({ events, settled }) => events.slice(settled));
  }

  /** Sends a sequence's next events, until one fails. */
  private async advance(run: Progress, until = run.events.length): Promise<void> {
    const { events, index } = run;
    for (const event of events.slice(run.settled, until)) {
      if (!(await this.sendWithRetries(event, events))) return this.closeIfCancelled(run, event);
      this.options.onSettled(index, run.settled++);
    }
  }

  private async sendWithRetries(event: LineageEvent, sequence: Sequence): Promise<boolean> {
    if (this.halted.aborted) return false;
    try {
      return await this.retry.run(async () => {
        if (this.options.isSuperseded(sequence)) return false;
        await this.transport.send(event, this.halted).catch(throwAsFailure);
        this.sent++;
        this.givenUpInARow = 0;
        return true;
      });
    } catch (failure) {
      if (this.halted.aborted) return false;
      if (!(failure instanceof Failure)) throw failure;
      // Runs that arrived before their parent's START would leave it running in Marquez.
      const blocksOthers = failure.scope === "retry" && (this.retry.isWaitTooLong || isParentRun(sequence));
      return failure.scope === "all" || blocksOthers ? this.stop(failure) : this.giveUp(failure);
    }
  }

  /** A started run must not stay open in the catalog. A static run gets ABORT, and a real run its true end. */
  private async closeIfCancelled(run: Progress, end: LineageEvent): Promise<void> {
    const { cancel, isSuperseded, onSettled } = this.options;
    const start = run.events[run.settled - 1];
    if (!cancel?.aborted || this.stoppedBy || start?.eventType !== "START" || isSuperseded(run.events)) return;
    const isStatic = isStaticAnalysis(end);
    try {
      await this.transport.send(isStatic ? { ...end, eventType: "ABORT" } : end, this.halted);
    } catch {
      // The end event is kept, so a resend closes the run.
      return;
    }
    this.sent++;
    if (isStatic) this.aborted.push([start, end]);
    else onSettled(run.index, run.settled);
    run.settled++;
  }

  /** When every worker has run out of retries, the server is down, so the other events are not tried. */
  private giveUp(failure: Failure): false {
    if (failure.scope === "retry" && ++this.givenUpInARow >= this.transport.concurrency) return this.stop(failure);
    this.failures.set(failure.message, (this.failures.get(failure.message) ?? 0) + 1);
    return false;
  }

  private stop(failure: Failure): false {
    this.stoppedBy = failure;
    this.failures.delete(failure.message);
    this.stopped.abort();
    return false;
  }
}
