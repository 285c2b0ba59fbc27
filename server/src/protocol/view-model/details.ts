import { groupBy } from "../../text/maps";
import type {
  ColumnDetails,
  Direction,
  Neighbour,
  NodeDetails,
  ViewColumnRef,
  ViewDerivation,
  ViewEdge,
} from "../view";
import { farEnd, keyOf, unfoldedLinks, type ViewModel } from "./model";
import { exists } from "./path";

export function nodeDetails(model: ViewModel, id: string): NodeDetails | null {
  const node = model.node(id);
  if (!node) return null;
  const neighbours = (direction: Direction): Neighbour[] =>
    unfoldedLinks(model, id, direction).flatMap((link) => {
      const far = model.node(farEnd(link, direction));
      return far ? { node: far, link: link.kind, beyond: unfoldedLinks(model, far.id, direction).length } : [];
    });
  return {
    ...model.facts(id),
    node,
    upstream: neighbours("upstream"),
    downstream: neighbours("downstream"),
    absent: model.absent?.(id),
  };
}

/** `limit` caps the outgoing derivations, since each costs a close reading of one action's SQL. */
export function columnDetails(model: ViewModel, ref: ViewColumnRef, limit: number): ColumnDetails | null {
  if (!model.node(ref.table) || !exists(model, ref)) return null;
  const listed = model.columns(ref.table).find(({ path }) => path.toLowerCase() === ref.column.toLowerCase());
  const uses = usesOf(model, ref);
  const absent = model.absent?.(ref.table, ref.column);
  return {
    column: listed ?? { path: ref.column },
    incoming: incoming(model, ref),
    outgoing: uses.slice(0, limit).flatMap((use) => outgoing(model, ref, use)),
    uses: uses.length + (absent?.downstream ?? 0),
    absent,
  };
}

/** The edges out of a column, grouped by what they make. */
export function usesOf(model: ViewModel, ref: ViewColumnRef): ViewEdge[][] {
  const edges = model.edges(ref, "downstream");
  const isCheck = ({ job }: ViewEdge): boolean => model.node(job)?.foldedInto !== undefined;
  // An assertion shows every column of the rows that fail, which is no use of any.
  const checks = edges.filter((edge) => isCheck(edge) && edge.how !== "IDENTITY");
  const all = [...edges.filter((edge) => !isCheck(edge)), ...checks];
  return [...groupBy(all, ({ job, to }) => `${job}\n${keyOf(to)}`).values()];
}

function incoming(model: ViewModel, result: ViewColumnRef): ViewDerivation[] {
  const edgesByJob = groupBy(model.edges(result, "upstream"), ({ job }) => job);
  return [...new Set([...model.writers(result), ...edgesByJob.keys()])]
    .map((job) => ({ job, result, edges: edgesByJob.get(job) ?? [], steps: model.steps(job, result) }))
    .filter(({ edges, steps }) => edges.length + steps.length > 0);
}

function outgoing(model: ViewModel, source: ViewColumnRef, edges: readonly ViewEdge[]): ViewDerivation[] {
  return edges.slice(0, 1).map(({ job, to: result }) => {
    const steps = model.steps(job, result);
    const reading = steps.filter(({ reads }) => reads.some((read) => overlap(read, source)));
    return { job, result, edges, steps: reading.length > 0 ? reading : steps.slice(0, 1) };
  });
}

/** Whether one is the other or a field of it. */
function overlap(a: ViewColumnRef, b: ViewColumnRef): boolean {
  const [first, second] = [`${keyOf(a)}.`, `${keyOf(b)}.`];
  return first.startsWith(second) || second.startsWith(first);
}
