// Time slicing and cancellation for long work.
import { setImmediate } from "node:timers/promises";

/** A request takes about four turns of the event loop to be read and answered, and waits for a slice in each. */
const SLICE_MS = 3;

/** Cuts long work into slices, so that requests are answered in between and stale work can be dropped. */
export class Pacer {
  private sliceEnd = performance.now() + SLICE_MS;

  constructor(private readonly signal?: AbortSignal) {}

  /** For hot loops: `if (pacer.due) await pacer.pause()`. */
  get due(): boolean {
    return performance.now() > this.sliceEnd;
  }

  /** Rejects with the signal's reason once the work is cancelled. */
  async pause(): Promise<void> {
    await setImmediate();
    this.signal?.throwIfAborted();
    this.sliceEnd = performance.now() + SLICE_MS;
  }
}
