// The one graph search. Columns, tables and the page's cards differ only in what their links are.

export interface Search<Node, Link> {
  readonly keyOf: (node: Node) => unknown;
  readonly linksOf: (node: Node) => readonly Link[];
  readonly endOf: (link: Link) => Node;
  readonly maxDepth?: number;
  readonly maxVisits?: number;
}

export class Visit<Node, Link> {
  readonly depth: number;
  private found: readonly Link[] | undefined;

  /** `link` and `previous` say how the node was first reached, which is by a shortest way. A start has neither. */
  constructor(
    private readonly search: Search<Node, Link>,
    readonly node: Node,
    readonly link?: Link,
    readonly previous?: Visit<Node, Link>,
  ) {
    this.depth = previous ? previous.depth + 1 : 0;
  }

  /** Those that lead on from here. None at the greatest depth. */
  get links(): readonly Link[] {
    const { linksOf, maxDepth = Infinity } = this.search;
    return (this.found ??= this.depth < maxDepth ? linksOf(this.node) : []);
  }

  /** From a start to here. */
  get path(): Visit<Node, Link>[] {
    const path: Visit<Node, Link>[] = [this];
    for (let step = this.previous; step; step = step.previous) path.push(step);
    return path.reverse();
  }

  /** Keeps the search from going on from here, except along the first `kept` links. */
  prune(kept = 0): void {
    this.found = kept > 0 ? this.links.slice(0, kept) : [];
  }
}

/** Visits each node once, the nearest first. It does no more work than the caller asks for. */
export function* breadthFirst<Node, Link>(
  starts: readonly Node[],
  search: Search<Node, Link>,
): Generator<Visit<Node, Link>> {
  const { keyOf, endOf, maxVisits = Infinity } = search;
  const visits = new Map(starts.map((node) => [keyOf(node), new Visit(search, node)]));
  let count = 0;
  for (const visit of visits.values()) {
    if (count++ >= maxVisits) return;
    yield visit;
    for (const link of visit.links) {
      const node = endOf(link);
      const key = keyOf(node);
      if (!visits.has(key)) visits.set(key, new Visit(search, node, link, visit));
    }
  }
}

/** For nodes that are plain ids. */
export function breadthFirstIds(
  starts: readonly string[],
  linksOf: (id: string) => readonly string[],
): Generator<Visit<string, string>> {
  return breadthFirst(starts, { keyOf: String, linksOf, endOf: String });
}
