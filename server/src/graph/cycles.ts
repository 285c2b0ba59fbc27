// Cycles in a directed graph, found without recursion: a chain of actions can be thousands long.
import { breadthFirstIds } from "../text/breadth-first";

export type Successors = (node: string) => readonly string[];

interface Frame {
  readonly node: string;
  readonly successors: readonly string[];
  readonly order: number;
  /** The earliest open visit that can be reached from it. */
  low: number;
  next: number;
  open: boolean;
}

/** For each node on a cycle, the nodes that it reaches and that reach it. */
export function findCycles(starts: Iterable<string>, successorsOf: Successors): Map<string, ReadonlySet<string>> {
  const groups = new Map<string, ReadonlySet<string>>();
  for (const { nodes, isCycle } of components(starts, successorsOf)) {
    if (!isCycle) continue;
    const group = new Set(nodes);
    for (const node of group) groups.set(node, group);
  }
  return groups;
}

/** The groups of nodes that all reach one another, each after those that it reaches (Tarjan's algorithm). */
export function* components(
  starts: Iterable<string>,
  successorsOf: Successors,
): Generator<{ nodes: string[]; isCycle: boolean }> {
  const visits = new Map<string, Frame>();
  const open: Frame[] = [];
  const path: Frame[] = [];
  const enter = (node: string): void => {
    const visit = { node, successors: successorsOf(node), order: visits.size, low: visits.size, next: 0, open: true };
    visits.set(node, visit);
    open.push(visit);
    path.push(visit);
  };

  for (const start of starts) {
    if (!visits.has(start)) enter(start);
    for (let visit = path.at(-1); visit; visit = path.at(-1)) {
      const successor = visit.successors[visit.next++];
      if (successor !== undefined) {
        const seen = visits.get(successor);
        if (!seen) enter(successor);
        else if (seen.open) visit.low = Math.min(visit.low, seen.order);
        continue;
      }
      path.pop();
      const parent = path.at(-1);
      if (parent) parent.low = Math.min(parent.low, visit.low);
      if (visit.low < visit.order) continue;
      const members = open.splice(open.lastIndexOf(visit));
      for (const member of members) member.open = false;
      const isCycle = members.length > 1 || visit.successors.includes(visit.node);
      yield { nodes: members.map(({ node }) => node), isCycle };
    }
  }
}

/** The nodes on a shortest way from one to another, both included. Empty when there is none. */
export function shortestPath(from: string, to: string, successorsOf: Successors): string[] {
  for (const visit of breadthFirstIds([from], successorsOf)) {
    if (visit.node === to) return visit.path.map(({ node }) => node);
  }
  return [];
}
