// The steps of an action that one column flows through. One expression can have thousands of sources, and one source
// thousands of outputs, so each question costs only as much as the paths between the two.
import { columnKey, pathsOverlap, topLevelKey } from "../graph/column-path";
import type { ColumnRef } from "../graph/model";
import type { Detail, Step } from "../resolve/detail";
import { breadthFirst, type Visit } from "../text/breadth-first";
import { addTo, getOrCreate } from "../text/maps";
import { memoize } from "../text/memoize";

interface StepIndex {
  readonly consumers: Map<Step, Step[]>;
  readonly readers: Map<string, { step: Step; column: string }[]>;
  readonly bySource: Map<string, StepPaths>;
}

const indexOf = memoize(({ columns, rows }: Detail): StepIndex => {
  const index: StepIndex = { consumers: new Map(), readers: new Map(), bySource: new Map() };
  const steps = new Set([...columns, ...rows].flatMap((made) => made.steps));
  for (const step of steps) {
    for (const read of step.reads) addTo(index.readers, topLevelKey(read), { step, column: read.column });
    for (const input of step.inputs) {
      steps.add(input);
      addTo(index.consumers, input, step);
    }
  }
  return index;
});

const placesIn = memoize((steps: readonly Step[]) => new Map(steps.map((step, at) => [step, at])));

export function stepPathsFrom(detail: Detail, source: ColumnRef): StepPaths {
  const { readers, consumers, bySource } = indexOf(detail);
  return getOrCreate(bySource, columnKey(source), () => {
    const reading = (readers.get(topLevelKey(source)) ?? []).filter(({ column }) =>
      pathsOverlap(column, source.column),
    );
    const reached = new Set(reading.map(({ step }) => step));
    for (const step of reached) for (const consumer of consumers.get(step) ?? []) reached.add(consumer);
    return new StepPaths(reached);
  });
}

export class StepPaths {
  constructor(private readonly reached: ReadonlySet<Step>) {}

  /** Nearest first, starting with those of `last`. Found as they are asked for. */
  *stepsBehind(last: readonly Step[]): Iterable<Step> {
    for (const { node } of this.search(last, ({ inputs }) => inputs)) yield node;
  }

  /** The steps that choose rows, nearest first and as far as the clauses. Those of a CTE lie behind the step that names it. */
  rowStepsBehind(last: readonly Step[]): Iterable<Visit<Step, Step>> {
    return this.search(last, ({ clause, inputs }) => (clause ? [] : inputs));
  }

  private search(last: readonly Step[], inputsOf: (step: Step) => readonly Step[]): Iterable<Visit<Step, Step>> {
    const itself = (step: Step): Step => step;
    const linksOf = (step: Step): Step[] => this.among(inputsOf(step));
    return breadthFirst(this.among(last), { keyOf: itself, linksOf, endOf: itself });
  }

  /** Those of the steps that the column reaches, in their order. It goes through the smaller of the two lists. */
  among(steps: readonly Step[]): Step[] {
    if (steps.length <= this.reached.size) return steps.filter((step) => this.reached.has(step));
    const places = placesIn(steps);
    const found = [...this.reached].flatMap((step) => places.get(step) ?? []);
    return found.sort((a, b) => a - b).map((at) => steps[at] as Step);
  }
}
