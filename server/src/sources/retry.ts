// When and how often a failed request is repeated, for every server that we call.
import { setTimeout as delay } from "node:timers/promises";
import { UserError } from "../text/errors";

const MAX_BACKOFF_MS = 30_000;
/** A server that asks for a longer wait than this is better tried again later. */
const MAX_RETRY_AFTER_MS = 120_000;

export interface Clock {
  readonly now: () => number;
  /** Rejects when cancelled. */
  readonly sleep: (milliseconds: number, signal?: AbortSignal) => Promise<void>;
}

export const SYSTEM_CLOCK: Clock = { now: Date.now, sleep: (time, signal) => delay(time, undefined, { signal }) };

export interface RetryOptions {
  readonly retries?: number;
  /** The pause before the first repeat. */
  readonly backoffMs?: number;
  readonly clock?: Clock;
  readonly signal?: AbortSignal;
}

/** Only one that `isTransient` is retried. `retryAfter` is the header of that name. */
export class RequestError extends UserError {
  constructor(
    message: string,
    readonly isTransient: boolean,
    readonly retryAfter?: string,
  ) {
    super(message);
  }
}

/** Google's 409 ABORTED is a conflict with another write. */
export function isTransientReply({ status, text }: { readonly status: number; readonly text: string }): boolean {
  return (
    [408, 429].includes(status) || (status >= 500 && status !== 501) || (status === 409 && /\bABORTED\b/.test(text))
  );
}

/** Share one among the requests to a server, since its Retry-After is meant for them all. */
export class RetryPolicy {
  /** The server has asked for a longer wait than we keep to. */
  isWaitTooLong = false;
  private resumeAt = 0;

  constructor(private readonly options: RetryOptions) {}

  /** Rejects as the last attempt did, or when the signal aborts. */
  async run<T>(attempt: () => Promise<T>): Promise<T> {
    const { retries = 5, backoffMs = 300, clock = SYSTEM_CLOCK, signal } = this.options;
    for (let failures = 0, retryAt = 0; ; failures++) {
      const remaining = (): number => Math.max(retryAt, this.resumeAt) - clock.now();
      while (remaining() > 0) await clock.sleep(remaining(), signal);
      signal?.throwIfAborted();
      try {
        return await attempt();
      } catch (error) {
        if (!(error instanceof RequestError && error.isTransient)) throw error;
        const askedMs = retryAfterMs(error.retryAfter, clock.now());
        if (askedMs > MAX_RETRY_AFTER_MS) this.isWaitTooLong = true;
        else this.resumeAt = Math.max(this.resumeAt, clock.now() + askedMs);
        if (this.isWaitTooLong || failures >= retries) throw error;
        // Less a random part, so that concurrent requests do not all return at once.
        retryAt = clock.now() + Math.min(MAX_BACKOFF_MS, backoffMs * 2 ** failures) * (1 - Math.random() / 4);
      }
    }
  }
}

/** Retry-After holds seconds or a date. */
function retryAfterMs(header = "", now: number): number {
  return (/^\s*\d+(\.\d+)?\s*$/.test(header) ? Number(header) * 1000 : Date.parse(header) - now) || 0;
}
