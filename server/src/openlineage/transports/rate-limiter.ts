import type { Clock } from "../../sources/retry";

const MINUTE_MS = 60_000;

/** Lets no more than so many calls start in any minute. A project with fewer events never waits. */
export class RateLimiter {
  private readonly starts: number[] = [];

  constructor(
    private readonly perMinute: number,
    private readonly clock: Clock,
    private onFirstWait?: () => void,
  ) {}

  async take(cancel?: AbortSignal): Promise<void> {
    while (this.starts.length >= this.perMinute) {
      const wait = (this.starts[0] ?? 0) + MINUTE_MS - this.clock.now();
      if (wait <= 0) {
        this.starts.shift();
        continue;
      }
      this.onFirstWait?.();
      this.onFirstWait = undefined;
      await this.clock.sleep(wait, cancel);
    }
    this.starts.push(this.clock.now());
  }
}
