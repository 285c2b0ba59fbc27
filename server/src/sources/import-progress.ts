// What every import has in common.

/** How an import keeps the shell that runs it informed. */
export interface ImportObserver {
  readonly signal?: AbortSignal;
  /** Where the work has got to. Each replaces the one before. */
  progress(message: string): void;
  /** Something that was left out, and why. */
  skipped(message: string): void;
}

/** A time in the fixed form that imports store: UTC, to the microsecond. One without a zone is taken to be in UTC. */
export function storedTime(text: string): string | undefined {
  const [, day, clock, fraction = "", zone = "Z"] =
    /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d(?::\d\d)?)(?:[.,](\d+))?\s*(Z|[+-]\d\d:?\d\d)?(?:\[.*\])?$/i.exec(text) ?? [];
  const date = new Date(`${day}T${clock}${zone.toUpperCase()}`);
  if (Number.isNaN(date.getTime())) return undefined;
  return `${date.toISOString().slice(0, -"000Z".length)}${fraction.padEnd(6, "0").slice(0, 6)}Z`;
}

const PROGRESS_INTERVAL_MS = 200;

/** Passes on no more messages than a person can read. */
export function throttled(show: (message: string) => void): ImportObserver["progress"] {
  let shownAt = -Infinity;
  return (message) => {
    if (performance.now() - shownAt < PROGRESS_INTERVAL_MS) return;
    shownAt = performance.now();
    show(message);
  };
}
