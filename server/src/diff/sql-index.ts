// An action's syntax trees by position, with numbers for its parts that do not depend on their names or the order of CTEs.
import type { AnalyzedAction } from "../analysis/analyzed-action";
import { columnKey } from "../graph/column-path";
import type { Detail, LocalRelation, NameUse } from "../resolve/detail";
import type { SqlSpan } from "../resolve/resolution";
import { statementsIn } from "../semantics/syntax";
import type { CommonTable, FromItem, Node } from "../sql/tree";
import { visit } from "../sql/visit";
import { getOrCreate } from "../text/maps";
import type { Span } from "../text/span";

/** A statement, a CTE or a subquery, with how often each array is unnested in the queries round it. */
type Block = readonly [root: Node, unnested: ReadonlyMap<string, number>];

export class SqlIndex {
  /** By `startKey`. */
  readonly names = new Map<string, NameUse>();
  /** By `startKey`, the number of each CTE or temporary table, wherever its name stands. */
  readonly localNumbers = new Map<string, number>();
  /** By `startKey`, the number of each UNNEST alias. */
  readonly aliasNumbers = new Map<string, number>();
  /**
   * By `spanKey`, for an unnested array, its alias and its offset: how many of the same came before it in its query.
   * Only that tells `x` from `y` in `UNNEST(a) x, UNNEST(a) y`.
   */
  readonly repeats = new Map<string, number>();

  private readonly ranks = new Map<Node | undefined, number>();
  private readonly nodes = new Map<string, Node>();
  private readonly locals = new Map<string, LocalRelation>();
  private readonly numbers = new Map<LocalRelation, number>();

  constructor(action: AnalyzedAction, { names, relations }: Detail) {
    for (const name of names) this.names.set(startKey(name.at.piece, name.at), name);
    for (const relation of relations.filter(({ kind }) => kind !== "routine")) {
      for (const at of [relation.at, ...relation.uses]) this.locals.set(startKey(at.piece, at), relation);
    }
    statementsIn(action).forEach((statements, piece) => statements.forEach((root) => this.addStatement(piece, root)));
  }

  /** The node with this span, or the join, star or renamed column that starts with it. */
  nodeAt(at: SqlSpan): Node | undefined {
    return this.nodes.get(spanKey(at.piece, at)) ?? this.nodes.get(startKey(at.piece, at));
  }

  /** The node's place in an order that reaches a CTE through its first use. One that is never used has none. */
  rankOf(node: Node | undefined): number | undefined {
    return this.ranks.get(node);
  }

  private addStatement(piece: number, statement: Node): void {
    const blocks: Block[] = [[statement, new Map()]];
    const unused = new Map<LocalRelation, CommonTable>();
    for (const [root, outer] of blocks) {
      const unnested = new Map(outer);
      visit(root, (node) => {
        const local = this.locals.get(startKey(piece, node));
        if (node !== root && node.kind === "common_table" && local) {
          unused.set(local, node);
          return false;
        }
        if (node !== root && node.kind === "subquery") {
          blocks.push([node, unnested]);
          return false;
        }
        const table = local && unused.get(local);
        if (table && unused.delete(local)) blocks.push([table, new Map()]);
        if (local)
          this.localNumbers.set(
            startKey(piece, node),
            getOrCreate(this.numbers, local, () => this.numbers.size),
          );
        if (node.kind === "from_item") this.addArray(piece, node, unnested);
        this.add(piece, node);
        return true;
      });
    }
  }

  private add(piece: number, node: Node): void {
    this.ranks.set(node, this.ranks.size);
    getOrCreate(this.nodes, spanKey(piece, node), () => node);
    if (node.kind === "join" || node.kind === "star" || node.kind === "identifier")
      getOrCreate(this.nodes, startKey(piece, node), () => node);
  }

  private addArray(piece: number, { source, alias, offset }: FromItem, unnested: Map<string, number>): void {
    const array = source.kind === "unnest" ? source.array : source;
    const last = array.kind === "path" ? array.parts.at(-1) : undefined;
    const name = last && this.names.get(startKey(piece, last));
    if (source.kind !== "unnest" && !name) return;
    const count = (group: string, nodes: (Node | undefined)[]): void => {
      const earlier = unnested.get(group) ?? 0;
      unnested.set(group, earlier + 1);
      for (const node of nodes) if (node && earlier > 0) this.repeats.set(spanKey(piece, node), earlier);
    };
    count(name?.sources.map(columnKey).join() ?? "", [array, alias]);
    if (offset) count("offset", [offset]);
    for (const each of [alias, offset?.alias])
      if (each) this.aliasNumbers.set(startKey(piece, each), this.aliasNumbers.size);
  }
}

export function startKey(piece: number, { start }: Span): string {
  return `${piece}:${start}`;
}

export function spanKey(piece: number, { start, end }: Span): string {
  return `${piece}:${start}:${end}`;
}
