// The paths from a value back to the columns where it begins.
import type { Snapshot } from "../../analysis/snapshot";
import { columnKey } from "../../graph/column-path";
import type { ColumnEdge, Source, Subtype } from "../../graph/model";
import { getOrCreate, groupBy } from "../../text/maps";
import { counted } from "../../text/plural";
import { MAX_COLUMNS_WALKED } from "../../semantics/column-notes";
import { columnName, originName } from "../../semantics/display-names";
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

interface Node {
  readonly hop: Hop;
  /** The node that it was first reached from. */
  readonly reader?: Node;
  /** Absent when the walk stopped short of it. */
  inputs?: Node[];
}

interface Line {
  readonly path: readonly Node[];
  readonly ends: readonly Node[];
}

/** A list in which each line is a path to an origin. Origins that differ only in the last hop share a line. */
export function originsList(snapshot: Snapshot, firstHops: readonly Hop[]): string | undefined {
  const ancestry = new Ancestry(snapshot);
  const firsts = [...new Set(ancestry.reach(firstHops))];
  const isWhole = ancestry.search();
  const origins = [...ancestry.nodes.values()].filter(({ inputs }) => inputs?.length === 0);
  const byReader = [...groupBy(origins, (origin) => origin.reader ?? origin).values()];
  const found = byReader.map((ends): Line => ({ path: pathTo(ends[0]?.reader), ends }));
  const bySource = groupBy(found, ({ path, ends }) => path[0] ?? ends[0]);

  // Each source gets a line before any gets a second, even if its origins were all reached by other ways.
  let spare = MOST.paths - firsts.length;
  const groups = firsts.slice(0, MOST.paths).map((first) => {
    const shown = bySource.get(first)?.slice(0, 1 + Math.max(spare, 0)) ?? [ancestry.onwardFrom(first)];
    spare -= shown.length - 1;
    return shown;
  });
  const items = groups.map((lines) => groupText(snapshot, lines));
  const more = found.length + firsts.length - bySource.size - groups.flat().length;
  if (more > 0) items.push(`… and ${isWhole ? "" : "at least "}${counted(more, "more path")}`);
  return items.map((item) => `- ${item}`).join("\n") || undefined;
}

/** The columns upstream of a value, as far as they have been looked at. */
class Ancestry {
  readonly nodes = new Map<string, Node>();

  constructor(private readonly snapshot: Snapshot) {}

  reach(hops: readonly Hop[], reader?: Node): Node[] {
    return hops
      .toSorted(directFirst)
      .map((hop) => getOrCreate(this.nodes, columnKey(hop.from), () => ({ hop, reader })));
  }

  /** Breadth first, so that each path is a shortest one. Gives whether it saw everything. */
  search(): boolean {
    for (const node of this.nodes.values()) {
      if (this.nodes.size > MOST.searched) return false;
      this.expand(node);
    }
    return true;
  }

  /** Follows one input after another, which gets to an origin where the search would have too many columns to see. */
  onwardFrom(first: Node): Line {
    const path = new Set([first]);
    for (const node of path) {
      if (this.nodes.size <= MOST.searched + MAX_COLUMNS_WALKED) this.expand(node);
      const next = node.inputs?.find((input) => !path.has(input));
      if (next) path.add(next);
    }
    return { path: [...path].slice(0, -1), ends: [...path].slice(-1) };
  }

  private expand(node: Node): void {
    const { table, column } = node.hop.from;
    node.inputs ??= this.reach(this.snapshot.graph.edgesInto(table, column), node).filter((input) => input !== node);
  }
}

function directFirst(a: Hop, b: Hop): number {
  return Number(b.from.type === "DIRECT") - Number(a.from.type === "DIRECT");
}

function pathTo(last: Node | undefined): Node[] {
  const path: Node[] = [];
  for (let node = last; node; node = node.reader) path.push(node);
  return path.reverse();
}

/** The paths through one source are listed under it. */
function groupText(snapshot: Snapshot, lines: readonly Line[]): string {
  const source = lines[0]?.path[0];
  if (!source || lines.length === 1) return lines.map((line) => lineText(snapshot, line)).join();
  const branches = lines.map(({ path, ends }) => `  - ← ${lineText(snapshot, { path: path.slice(1), ends })}`);
  return [hopText(snapshot, source), ...branches].join("\n");
}

function lineText(snapshot: Snapshot, { path, ends }: Line): string {
  const show = (node: Node): string => hopText(snapshot, node);
  const skipped = path.length - MOST.firstHops;
  const hops =
    skipped > 1 ? [...path.slice(0, MOST.firstHops).map(show), `${counted(skipped, "more step")}`] : path.map(show);
  const goesOn = ends.some(({ inputs }) => !inputs) ? ["…"] : [];
  return [...hops, someOf(ends, MOST.originsOnPath, show), ...goesOn].join(" ← ");
}

function hopText(snapshot: Snapshot, { hop, reader }: Node): string {
  const job = hop.job === undefined ? undefined : snapshot.graph.jobs.get(hop.job);
  const remarks = [
    hop.possible && "possibly",
    !reader && howOf(hop.from),
    job && job.origin !== "dataform" && originName(job),
  ].filter(Boolean);
  const name = code(columnName(snapshot, hop.from));
  return remarks.length > 0 ? `${name} *(${remarks.join(", ")})*` : name;
}

function howOf({ subtype, masking }: Source): string | undefined {
  return masking && subtype !== "AGGREGATION" ? "masked" : HOW[subtype];
}
