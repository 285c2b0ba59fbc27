// The paths from a value back to the columns where it begins.
import type { Snapshot } from "../../analysis/snapshot";
import { columnKey } from "../../graph/column-path";
import type { ColumnLink } from "../../graph/links";
import type { ColumnEdge, ColumnRef, Source, Subtype } from "../../graph/model";
import { MAX_COLUMNS_WALKED } from "../../semantics/column-notes";
import { columnName, originName } from "../../semantics/display-names";
import { walk } from "../../semantics/flow";
import { Visit } from "../../text/breadth-first";
import { groupBy } from "../../text/maps";
import { counted } from "../../text/plural";
import { code, someOf } from "./markdown";

export type Hop = Pick<ColumnEdge, "from" | "possible"> & { readonly job?: string };

const MOST = { paths: 6, originsOnPath: 3, firstHops: 3, searched: 400 };

const HOW: Partial<Record<Subtype, string>> = {
  AGGREGATION: "aggregated",
  CONDITIONAL: "in a condition",
  WINDOW: "in a window",
  JOIN: "in a join",
  FILTER: "in a filter",
  GROUP_BY: "as a group key",
  SORT: "as a sort key",
};

const VALUES_UPSTREAM = { direction: "upstream", along: "values" } as const;

type ColumnVisit = Visit<ColumnRef, ColumnLink>;

interface Line {
  readonly path: readonly ColumnVisit[];
  readonly ends: readonly ColumnVisit[];
}

/** A list in which each line is a path to an origin. Origins that differ only in the last hop share a line. */
export function originsList(snapshot: Snapshot, hops: readonly Hop[]): string | undefined {
  const directFirst = hops.toSorted((a, b) => Number(b.from.type === "DIRECT") - Number(a.from.type === "DIRECT"));
  const firstHops = new Map(
    [...groupBy(directFirst, ({ from }) => columnKey(from))].map(([key, [hop]]) => [key, hop as Hop]),
  );
  const starts = [...firstHops.values()].map(({ from }) => from);
  const visits = [...walk(snapshot, starts, { ...VALUES_UPSTREAM, maxVisits: MOST.searched })];
  const origins = visits.filter(({ links }) => links.length === 0);
  const byReader = [...groupBy(origins, (origin) => origin.previous ?? origin).values()];
  const found = byReader.map((ends): Line => ({ path: ends[0]?.previous?.path ?? [], ends }));
  const bySource = groupBy(found, ({ path, ends }) => (path[0] ?? ends[0])?.node);

  // Each source gets a line before any gets a second, even if its origins were all reached by other ways.
  let spare = MOST.paths - starts.length;
  const groups = starts.slice(0, MOST.paths).map((start) => {
    const shown = bySource.get(start)?.slice(0, 1 + Math.max(spare, 0)) ?? [onePathFrom(snapshot, start)];
    spare -= shown.length - 1;
    return shown;
  });
  const show = ({ node, link }: ColumnVisit): string =>
    hopText(snapshot, link?.edge ?? (firstHops.get(columnKey(node)) as Hop), !link);
  const items = groups.map((lines) => groupText(lines, show));
  const more = found.length + starts.length - bySource.size - groups.flat().length;
  if (more > 0) items.push(`… and ${visits.length < MOST.searched ? "" : "at least "}${counted(more, "more path")}`);
  return items.map((item) => `- ${item}`).join("\n") || undefined;
}

/** Follows one input after another, which gets to an origin where a search of all would have too many columns to see. */
function onePathFrom(snapshot: Snapshot, start: ColumnRef): Line {
  const path: ColumnVisit[] = [];
  for (const visit of walk(snapshot, [start], { ...VALUES_UPSTREAM, maxVisits: MAX_COLUMNS_WALKED })) {
    visit.prune(1);
    path.push(visit);
  }
  return { path: path.slice(0, -1), ends: path.slice(-1) };
}

/** The paths through one source are listed under it. */
function groupText(lines: readonly Line[], show: (visit: ColumnVisit) => string): string {
  const source = lines[0]?.path[0];
  if (!source || lines.length === 1) return lines.map((line) => lineText(line, show)).join();
  const branches = lines.map(({ path, ends }) => `  - ← ${lineText({ path: path.slice(1), ends }, show)}`);
  return [show(source), ...branches].join("\n");
}

function lineText({ path, ends }: Line, show: (visit: ColumnVisit) => string): string {
  const skipped = path.length - MOST.firstHops;
  const hops =
    skipped > 1 ? [...path.slice(0, MOST.firstHops).map(show), `${counted(skipped, "more step")}`] : path.map(show);
  const goesOn = ends.some(({ links }) => links.length > 0) ? ["…"] : [];
  return [...hops, someOf(ends, MOST.originsOnPath, show), ...goesOn].join(" ← ");
}

function hopText(snapshot: Snapshot, hop: Hop, isFirst: boolean): string {
  const job = hop.job === undefined ? undefined : snapshot.graph.jobs.get(hop.job);
  const remarks = [
    hop.possible && "possibly",
    isFirst && howOf(hop.from),
    hop.from.keys && someOf(hop.from.keys, MOST.originsOnPath, (key) => code(`$.${key}`)),
    job && job.origin !== "dataform" && originName(job),
  ].filter(Boolean);
  const name = code(columnName(snapshot, hop.from));
  return remarks.length > 0 ? `${name} *(${remarks.join(", ")})*` : name;
}

function howOf({ subtype, masking }: Source): string | undefined {
  return masking && subtype !== "AGGREGATION" ? "masked" : HOW[subtype];
}
