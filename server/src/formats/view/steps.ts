// The SQL that makes a column, for the details pane.
import type { AnalyzedAction } from "../../analysis/analyzed-action";
import type { Snapshot } from "../../analysis/snapshot";
import type { Job } from "../../graph/model";
import { ROWS, type Place, type ViewColumnRef, type ViewStep } from "../../protocol/view";
import type { Step } from "../../resolve/detail";
import { lastStepsOf } from "../../semantics/edge-expressions";
import { locate, sqlTextAt } from "../../semantics/locate";
import { importedExpressions } from "../../sources/outside-job";
import { dedented } from "../../text/code-snippet";
import { getOrCreate, groupBy } from "../../text/maps";
import { START_OF_FILE, type Location } from "../../text/span";

const MAX_STEPS = 40;
/** Each field of a struct has its own copy of a step, so many may show the same text. */
const MAX_STEPS_READ = 400;
const MAX_SQL_LENGTH = 600;

const described = new WeakMap<Step, ViewStep>();

export function stepsOf(snapshot: Snapshot, action: AnalyzedAction, result: ViewColumnRef): ViewStep[] {
  const column = result.column === ROWS ? undefined : result.column;
  const reached = new Set(lastStepsOf(snapshot.detailOf(action), { table: result.table, column }));
  const steps = new Map<string, ViewStep>();
  for (const step of reached) {
    if (steps.size === MAX_STEPS) break;
    const view = getOrCreate(described, step, () => describe(snapshot, action, step));
    // The full and the incremental run repeat the same text.
    const key = `${view.place.line}:${view.place.column}:${view.sql}`;
    if (!steps.has(key)) steps.set(key, view);
    if (reached.size < MAX_STEPS_READ) for (const input of step.inputs) reached.add(input);
  }
  // A bare name only passes a value on, so the steps that do something come first.
  const isBare = ({ sql }: ViewStep): number => Number(/^[\p{L}_`][\p{L}\p{N}_`.]*$/u.test(sql));
  return [...steps.values()].sort((a, b) => isBare(a) - isBare(b));
}

/** An import has no SQL of ours to point into, only what its producer said of each edge. */
export function describedSteps(snapshot: Snapshot, job: Job, { table, column }: ViewColumnRef): ViewStep[] {
  const edges = snapshot.graph
    .edgesInto(table, column === ROWS ? undefined : column)
    .filter((edge) => edge.job === job.id);
  const said = edges.flatMap((edge) => importedExpressions(job, edge).map((sql) => ({ sql, from: edge.from })));
  return [...groupBy(said, ({ sql }) => sql)].map(([sql, same]) => ({
    sql,
    place: placeOf(snapshot, { file: job.file, span: START_OF_FILE }),
    reads: same.map(({ from }) => ({ table: from.table, column: from.column })),
  }));
}

export function placeOf({ files }: Snapshot, location: Location): Place {
  const { line, character } = files.rangeOf(location).start;
  return { file: location.file, line: line + 1, column: character + 1 };
}

function describe(snapshot: Snapshot, action: AnalyzedAction, { at, reads }: Step): ViewStep {
  const text = sqlTextAt(action, { ...at, end: Math.min(at.end, at.start + MAX_SQL_LENGTH) });
  const lines = text.split(/\r\n?|\n/).filter((line) => line.trim() !== "");
  return {
    sql: dedented(lines) + (at.end - at.start > MAX_SQL_LENGTH ? " …" : ""),
    place: placeOf(snapshot, locate(action, at)),
    reads: reads.map(({ table, column }) => ({ table, column })),
  };
}
