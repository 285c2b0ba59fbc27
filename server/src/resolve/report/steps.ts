// The chain of expressions behind a value.
import type { Step } from "../detail";
import { Budget } from "../limits";
import { inputsOf, projectField, UNKNOWN_FIELDS } from "../model/fields";
import type { PassThrough, StepMark, Stored, Value } from "../model/value";
import { compareSpans, distinctColumns } from "./summary";

/** A step costs more memory than a link. */
const STEP_WORK = 4;

const CLAUSES = ["FILTER", "JOIN", "GROUP_BY", "SORT"] as const;

type Marked = PassThrough & { readonly step: StepMark };

interface Neighbours {
  readonly marked: Marked[];
  readonly reads: Stored[];
}

export class StepFinder {
  private readonly budget = new Budget();
  private readonly steps = new Map<Marked, Step>();
  private readonly entered = new Map<Marked, Neighbours>();

  /** The steps nearest to the value, in the order of the text. */
  lastSteps(value: Value): Step[] {
    const { marked } = nearest([value], this.budget);
    const pending = [...marked];
    for (let next = pending.at(-1); next; next = pending.at(-1)) {
      const neighbours = this.entered.get(next);
      if (neighbours) this.finish(pending.pop() ?? next, neighbours);
      else for (const input of this.enter(next)) pending.push(input);
    }
    return this.finished(marked);
  }

  /** Gives the inputs that have yet to be looked at. */
  private enter(value: Marked): Marked[] {
    const neighbours = nearest(partsOf(value), this.budget);
    this.entered.set(value, neighbours);
    return neighbours.marked.filter((input) => !this.entered.has(input));
  }

  private finish(value: Marked, { marked, reads }: Neighbours): void {
    if (this.steps.has(value)) return;
    const { at, name } = value.step;
    const columns = distinctColumns(reads.filter(({ column }) => column !== ""));
    const clause = clauseOf(value);
    // An input that is unfinished by now closes a cycle, and is left out.
    this.steps.set(value, {
      at,
      ...(name && { name }),
      ...(clause && { clause }),
      reads: columns,
      inputs: this.finished(marked),
    });
  }

  private finished(marked: readonly Marked[]): Step[] {
    return marked.flatMap((value) => this.steps.get(value) ?? []).sort((a, b) => compareSpans(a.at, b.at));
  }
}

/** The marked values and the table columns that are reached without passing a mark. */
function nearest(values: readonly Value[], budget: Budget): Neighbours {
  const found: Neighbours = { marked: [], reads: [] };
  const seen = new Set(values);
  for (const value of seen) {
    budget.spend(STEP_WORK);
    if (value.kind === "stored") found.reads.push(value);
    else if (isMarked(value)) found.marked.push(value);
    else for (const part of partsOf(value)) seen.add(part);
  }
  return found;
}

function clauseOf({ inputs: [marked] = [] }: Marked): Step["clause"] {
  return marked?.kind === "computed" ? CLAUSES.find((clause) => clause === marked.via) : undefined;
}

function isMarked(value: Value): value is Marked {
  return value.kind === "passed" && value.step !== undefined;
}

function partsOf(value: Value): readonly Value[] {
  switch (value.kind) {
    case "passed":
      return value.chooser ? [...inputsOf(value), value.chooser] : inputsOf(value);
    case "computed":
      return value.inputs;
    case "struct":
      return value.row.entries.map((entry) =>
        entry.kind === "column" ? entry.value : projectField(entry.of, UNKNOWN_FIELDS),
      );
    case "unknown":
      // A change to any of the candidates may be a change to the value, but none of them is surely read.
      return value.candidates.filter((candidate) => candidate.kind !== "stored");
    default:
      return [];
  }
}
