// A column for the walkthrough to show: renaming it by hand breaks another action, and nothing in its own.
import type { AnalyzedAction } from "../analysis/analyzed-action";
import type { Snapshot } from "../analysis/snapshot";
import { sameName } from "../graph/column-path";
import type { ColumnRef } from "../graph/model";
import { NameSearch } from "../semantics/column-references";
import { locate } from "../semantics/locate";
import type { Location } from "../text/span";

/** Each needs its readers resolved again, which would be slow for all of a large project. */
const MAX_COLUMNS_TRIED = 200;

export interface Sample extends ColumnRef {
  readonly alias: Location;
}

/** From the action with the most neighbours on both sides, which makes the most telling picture. */
export function sampleColumn(snapshot: Snapshot): Sample | undefined {
  const { jobs } = snapshot.graph;
  const weightOf = ({ id }: AnalyzedAction): number => (jobs.upstreamOf(id).length + 1) * jobs.downstreamOf(id).length;
  const actions = snapshot.actions
    .filter((action) => weightOf(action) > 0 && !snapshot.schemaOf(action.id).open)
    .sort((a, b) => weightOf(b) - weightOf(a));
  let tried = 0;
  for (const action of actions) {
    for (const sample of aliasesOf(snapshot, action)) {
      if (isNamedElsewhere(snapshot, sample)) return sample;
      if (++tried >= MAX_COLUMNS_TRIED) return undefined;
    }
  }
  return undefined;
}

/** The aliases of output columns that the action's own SQL names nowhere else, last first: measures follow keys. */
function aliasesOf(snapshot: Snapshot, action: AnalyzedAction): Sample[] {
  const { columns, names } = snapshot.detailOf(action);
  return columns.toReversed().flatMap(({ table, column }) => {
    const places = names
      .filter(({ name }) => sameName(name, column))
      .map((use) => ({ use, ...locate(action, use.at) }));
    const [first] = places;
    if (!first?.use.defines || first.generated || table !== action.id) return [];
    // Both runs of an incremental table come from the same text.
    const isAlone = places.every(({ file, span }) => file === first.file && span.start === first.span.start);
    return isAlone ? { table, column, alias: { file: first.file, span: first.span } } : [];
  });
}

function isNamedElsewhere(snapshot: Snapshot, { table, column }: ColumnRef): boolean {
  const search = new NameSearch(snapshot);
  search.follow([{ table, column }]);
  return search.sqlPlaces().some(({ action, uncertain }) => action.id !== table && !uncertain);
}
