// How much of a project's column lineage is known, and what would make it more.
import type { AnalyzedAction } from "../analysis/analyzed-action";
import type { Snapshot } from "../analysis/snapshot";
import { breadthFirstIds } from "../text/breadth-first";
import { getOrCreate } from "../text/maps";
import { compareText } from "../text/order";

export interface Coverage {
  /** Top-level columns that the actions' own SQL names. */
  readonly columns: number;
  readonly unknownColumns: number;
  readonly openStars: number;
  readonly actionsWithGaps: readonly AnalyzedAction[];
  /** The most useful first. */
  readonly wantedSchemas: readonly WantedSchema[];
}

/** A source table whose schema bears on this many unknown columns and open stars. */
export interface WantedSchema {
  readonly table: string;
  unknownColumns: number;
  openStars: number;
}

export function coverageOf(snapshot: Snapshot, actions: readonly AnalyzedAction[]): Coverage {
  const outputs = actions.flatMap(({ job }) => job.own ?? []);
  const unknown = outputs.flatMap(({ columns }) => columns.filter((column) => column.unknown));
  const stars = outputs.flatMap((output) => output.stars);

  const wanted = new Map<string, WantedSchema>();
  const rootsOf = openRoots(snapshot);
  const count = (refs: readonly { table: string }[], what: "unknownColumns" | "openStars"): void => {
    for (const table of new Set(refs.flatMap((ref) => rootsOf(ref.table)))) {
      getOrCreate(wanted, table, () => ({ table, unknownColumns: 0, openStars: 0 }))[what]++;
    }
  };
  for (const { candidates = [] } of unknown) count(candidates, "unknownColumns");
  for (const { from, pairedWith = [] } of stars) count([...from, ...pairedWith], "openStars");

  return {
    columns: outputs.reduce((sum, { columns }) => sum + columns.length, 0),
    unknownColumns: unknown.length,
    openStars: stars.length,
    actionsWithGaps: actions.filter(({ job }) => job.gaps.length > 0),
    wantedSchemas: [...wanted.values()].sort(
      (a, b) => b.unknownColumns - a.unknownColumns || b.openStars - a.openStars || compareText(a.table, b.table),
    ),
  };
}

/** Follows a table's open stars back to the tables of unknown schema where they begin. */
function openRoots(snapshot: Snapshot): (table: string) => readonly string[] {
  const roots = new Map<string, readonly string[]>();
  const behindStarsOf = (table: string): string[] =>
    (snapshot.anyDefinerOf(table)?.job.own?.stars ?? []).flatMap(({ from }) => from.map((source) => source.table));
  return (start) =>
    getOrCreate(roots, start, () => {
      const found = new Set<string>();
      for (const visit of breadthFirstIds([start], behindStarsOf)) {
        const settled = roots.get(visit.node);
        if (settled) visit.prune();
        if (visit.links.length === 0 && snapshot.schemaOf(visit.node).open)
          for (const root of settled ?? [visit.node]) found.add(root);
      }
      return [...found];
    });
}
