// A compile of everything in a new sandbox. It can be set aside between two steps, and taken up again.
import type { Compilation } from "./compilation";
import type { Steps } from "./steps";
import type { Unit } from "./unit";

export class FullCompile {
  private readonly result: Promise<Unit[]>;
  private interrupted: (() => void) | undefined;

  /** `onCompiled` gets each unit that is complete before the end. */
  constructor(
    readonly compilation: Compilation,
    readonly steps: Steps,
    onCompiled?: (unit: Unit) => void,
  ) {
    this.result = compilation.compileAll(steps, onCompiled);
  }

  /** The units that `onCompiled` did not get, or nothing if it is interrupted first. */
  finish(): Promise<Unit[] | undefined> {
    this.steps.resume();
    return Promise.race([this.result, new Promise<undefined>((end) => (this.interrupted = () => end(undefined)))]);
  }

  interrupt(): void {
    this.steps.suspend();
    this.interrupted?.();
  }
}
