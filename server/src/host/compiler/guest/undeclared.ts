// Strict mode refuses `f(x, size = 3)`, which is written for a named argument. The SQL that it would give is not in doubt.
import { undeclaredName, type Fault } from "./api";
import { faultOf } from "./faults";
import { globals } from "./globals";

/** Each costs another run. */
const MOST_NAMES = 5;

/**
 * Runs some code, and again with each undeclared name that stops it made assignable. Gives the faults that it thus got
 * past, or throws the first fault. `reset` undoes a run.
 */
export function runPastAssignments(run: () => void, reset: () => void): Fault[] {
  const refused = new Map<string, unknown>();
  try {
    for (;;) {
      try {
        run();
        return [...refused.values()].map((thrown) => ({ ...faultOf(thrown), survived: true }));
      } catch (thrown) {
        const name = thrown instanceof ReferenceError ? undeclaredName(thrown.message) : undefined;
        if (name === undefined || name in globals || refused.size === MOST_NAMES)
          throw refused.size > 0 ? refused.values().next().value : thrown;
        refused.set(name, thrown);
        allowAssignment(name, thrown);
        reset();
      }
    }
  } finally {
    for (const name of refused.keys()) delete globals[name];
  }
}

/** Reading it before that still fails. */
function allowAssignment(name: string, refusal: unknown): void {
  Reflect.defineProperty(globals, name, {
    configurable: true,
    get() {
      throw refusal;
    },
    set: (value: unknown) => Reflect.defineProperty(globals, name, { value, writable: true, configurable: true }),
  });
}
