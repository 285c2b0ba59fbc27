import type { Snapshot } from "../analysis/snapshot";
import { coverageOf, type Coverage, type WantedSchema } from "../semantics/coverage";
import { selectedActions, type Selection } from "../semantics/selectors";
import { SCHEMAS_FOLDER } from "../sources/schema-file";
import { counted, withCommas } from "../text/plural";
import { capped } from "../text/wording";
import { section, terminalText } from "./terminal";

const MAX_LISTED = 3;

/** The summary that ends `graph`. */
export function coverageText(snapshot: Snapshot, selection?: Selection): string {
  const actions = selectedActions(snapshot, selection);
  const coverage = coverageOf(snapshot, actions);
  return terminalText([
    `${counted(actions.length, "action")}. ${resolvedShare(coverage)}; ${counted(coverage.openStars, "open star")}.`,
    ...listing(
      `Schemas in ${SCHEMAS_FOLDER} would tell more (\`sqlx-lineage import bigquery\` fetches them):`,
      coverage.wantedSchemas.map((wanted) => wantedText(wanted, snapshot)),
    ),
    ...listing(
      `The lineage of ${counted(coverage.actionsWithGaps.length, "action")} has gaps:`,
      coverage.actionsWithGaps.map(({ id, job }) => `${id}: ${job.gaps[0]?.message}`),
    ),
  ]);
}

function resolvedShare({ columns, unknownColumns }: Coverage): string {
  if (columns === 0) return "No columns are named";
  const resolved = columns - unknownColumns;
  // Rounded down, so that 100% means all.
  const percent = Math.floor((resolved / columns) * 1000) / 10;
  return `Column coverage: ${withCommas(resolved)} of ${counted(columns, "column")} resolved (${percent}%)`;
}

function wantedText({ table, unknownColumns, openStars }: WantedSchema, snapshot: Snapshot): string {
  const gains = [
    unknownColumns && counted(unknownColumns, "unknown column"),
    openStars && counted(openStars, "open star"),
  ];
  const isSource = (snapshot.anyDefinerOf(table)?.compiled.type ?? "declaration") === "declaration";
  const remedy = isSource ? "" : " (not fetched, as an action makes it: save its `bq show --schema`)";
  return `${table}: ${gains.filter(Boolean).join(", ")}${remedy}`;
}

function listing(heading: string, items: string[]): string[] {
  const others = (count: number): string => `and ${counted(count, "other")}`;
  return section(heading, capped(items, MAX_LISTED, others));
}
