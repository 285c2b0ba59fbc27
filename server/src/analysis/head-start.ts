// Resolves actions while the compiler is still at work on the rest, so that both processes are busy.
import { Pacer } from "./pacer";

/** Runs the newest of the passes that it is offered, one at a time. They count only for what they leave in the cache. */
export class HeadStart {
  private readonly abort = new AbortController();
  private newest: ((pacer: Pacer) => Promise<unknown>) | undefined;
  private running: Promise<void> | undefined;

  /** Takes these steps until a pass is offered. */
  meanwhile(steps: Iterator<unknown>): void {
    this.offer(async (pacer) => {
      while (!this.newest && !steps.next().done) if (pacer.due) await pacer.pause();
    });
  }

  offer(pass: (pacer: Pacer) => Promise<unknown>): void {
    this.newest = pass;
    this.running ??= this.run();
  }

  async stop(): Promise<void> {
    this.abort.abort();
    await this.running;
  }

  private async run(): Promise<void> {
    const pacer = new Pacer(this.abort.signal);
    try {
      do {
        // Lets in whatever else has arrived.
        await pacer.pause();
        const { newest } = this;
        this.newest = undefined;
        await newest?.(pacer);
      } while (this.newest);
      this.running = undefined;
    } catch {
      // It was stopped. Any other fault will show in the real pass.
    }
  }
}
