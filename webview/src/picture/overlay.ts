// Adds a set of changes to a focused view.
import { group, least, sort } from "d3";
import type { ChangeOverlay, ViewChange } from "../../../server/src/protocol/changes";
import { ROWS, type Focus, type FocusNode } from "../../../server/src/protocol/view";
import { withPaths } from "../../../server/src/protocol/view-model/columns";
import { cardMarkOf, GRAVITY, isEffect } from "../../../server/src/protocol/view-model/marks";
import { keyOf, splitId } from "../../../server/src/protocol/view-model/model";

const MAX_CHANGED_CARDS = 60;

export class Overlay {
  /** The nodes that there is room for, those where a change starts or breaks something first. */
  readonly shown: readonly string[];
  private readonly byNode: Map<string, ViewChange[]>;
  private readonly byColumn: Map<string, ViewChange[]>;

  constructor(readonly source: ChangeOverlay) {
    this.byNode = group(sort(source.changes, mildness), ({ node }) => node);
    const ofColumns = source.changes.filter(({ column }) => column !== undefined);
    this.byColumn = group(ofColumns, ({ node, column = "" }) => keyOf({ table: node, column }));
    this.shown = [...this.byNode.keys()].slice(0, MAX_CHANGED_CARDS);
  }

  /** Every node with a mark, also those that there is no room for. */
  get nodes(): string[] {
    return [...this.byNode.keys()];
  }

  get omitted(): number {
    return this.byNode.size - this.shown.length;
  }

  changesOf(node: string): readonly ViewChange[] {
    return this.byNode.get(node) ?? [];
  }

  columnsOf(node: string): string[] {
    return this.changesOf(node).flatMap(({ column }) => column ?? []);
  }

  ofCard(node: string): ViewChange | undefined {
    return cardMarkOf(this.changesOf(node));
  }

  ofColumn(table: string, column: string): ViewChange | undefined {
    return least(this.byColumn.get(keyOf({ table, column })) ?? [], mildness);
  }

  /** The view with ghosts for the nodes and columns that are gone, and the edges by which changes spread. */
  appliedTo(focus: Focus): Focus {
    const present = new Set(focus.nodes.map(({ id }) => id));
    const ghosts = this.shown.filter((id) => !present.has(id)).map((id) => this.ghostOf(id));
    const nodes = [...focus.nodes, ...ghosts].map((node) =>
      node.columns ? { ...node, columns: withPaths(node.columns, this.columnsOf(node.id)) } : node,
    );
    const spread = (this.source.links ?? []).flatMap(({ from, to }) => {
      if (from.column === undefined) return [];
      const ends = {
        from: { table: from.table, column: from.column },
        to: { table: to.table, column: to.column ?? ROWS },
      };
      return { ...ends, job: to.table, kind: to.column === undefined ? "indirect" : "direct", how: "" } as const;
    });
    const isChanged = ({ table, column }: Focus["edges"][number]["from"]): boolean =>
      this.ofColumn(table, column) !== undefined;
    const edges = focus.edges.filter(({ from, to }) => isChanged(from) && isChanged(to));
    return { ...focus, nodes, edges: focus.path ? [] : [...spread, ...edges] };
  }

  private ghostOf(id: string): FocusNode {
    const columns = this.columnsOf(id).length > 0 ? [] : undefined;
    return { id, ...splitId(id), kind: "table", hidden: { upstream: 0, downstream: 0 }, hasColumns: false, columns };
  }
}

/** What breaks comes before the changes that break nothing, and those before all that is merely affected. */
function mildness(change: ViewChange): number {
  return GRAVITY.indexOf(change.kind) + (change.breaking ? 0 : 20) + (isEffect(change) ? 10 : 0);
}
