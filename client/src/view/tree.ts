import * as vscode from "vscode";
import {
  DIRECTIONS,
  VIEW_QUERY,
  type Direction,
  type LinkKind,
  type Neighbour,
  type NodeDetails,
  type NodeKind,
  type ViewQueryParams,
} from "../../../server/src/protocol/view";
import type { Extension } from "../context";
import type { EditorFollower } from "./editor-follower";

/** A heading, or a neighbour below one. `trail` holds the ids from the current action down to it. */
interface Entry {
  readonly project: string;
  readonly direction: Direction;
  readonly trail: readonly string[];
  readonly count: number;
  readonly neighbour?: Neighbour;
}

const REFRESH_MS = 250;
const OPEN_COMMAND = "sqlxLineage.tree.open";

const ICONS: Record<NodeKind, string> = {
  table: "table",
  view: "eye",
  incremental: "diff-added",
  materialized_view: "layers",
  assertion: "shield",
  operations: "terminal",
  declaration: "database",
  notebook: "notebook",
  data_preparation: "wand",
  property_graph: "type-hierarchy",
  test: "beaker",
  external: "cloud",
  job: "gear",
  consumer: "graph",
};
const LINK_NOTES: Record<LinkKind, string> = {
  reported: "",
  sqlOnly: "only in the SQL",
  unread: "never read",
  imported: "imported",
};

/** The side bar's tree of what is upstream and downstream of the current action. */
export class LineageTree implements vscode.TreeDataProvider<Entry>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = vscode.window.createTreeView("sqlxLineage.tree", { treeDataProvider: this });
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly extension: Extension,
    private readonly follower: EditorFollower,
  ) {
    const refresh = (): void => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.changed.fire(), REFRESH_MS);
    };
    extension.context.subscriptions.push(
      this.changed,
      this.view,
      follower.onDidMove(refresh),
      extension.projects.onDidAnalyze(refresh),
      vscode.commands.registerCommand(OPEN_COMMAND, (entry: Entry) => this.open(entry)),
      vscode.commands.registerCommand("sqlxLineage.tree.showGraph", showInGraph),
    );
  }

  async getChildren(parent?: Entry): Promise<Entry[]> {
    if (!parent) return this.headings();
    const details = await this.detailsOf(parent.project, parent.trail.at(-1));
    return (details?.[parent.direction] ?? []).map((neighbour) => ({
      ...parent,
      neighbour,
      trail: [...parent.trail, neighbour.node.id],
      // A cycle ends where it first closes.
      count: parent.trail.includes(neighbour.node.id) ? 0 : neighbour.beyond,
    }));
  }

  getTreeItem(entry: Entry): vscode.TreeItem {
    const { direction, trail, count, neighbour } = entry;
    const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
    const id = JSON.stringify([direction, ...trail]);
    if (!neighbour) {
      const [label, icon] = direction === "upstream" ? ["Upstream", "arrow-left"] : ["Downstream", "arrow-right"];
      return {
        id,
        label,
        description: `${count}`,
        iconPath: new vscode.ThemeIcon(icon),
        collapsibleState: count > 0 ? Expanded : None,
      };
    }
    const { node, link } = neighbour;
    return {
      id,
      label: node.name,
      description: [node.dataset, LINK_NOTES[link]].filter(Boolean).join(" · "),
      tooltip: `${node.id} (${node.kind.replace("_", " ")})`,
      iconPath: new vscode.ThemeIcon(ICONS[node.kind]),
      collapsibleState: count > 0 ? Collapsed : None,
      contextValue: "node",
      command: { title: "Open", command: OPEN_COMMAND, arguments: [entry] },
    };
  }

  dispose(): void {
    clearTimeout(this.timer);
  }

  private async headings(): Promise<Entry[]> {
    const target = await this.follower.locate();
    const details = target && (await this.detailsOf(target.project, target.action));
    this.view.description = details?.node.name;
    if (!target || !details) return [];
    return DIRECTIONS.map((direction) => ({
      project: target.project,
      direction,
      trail: [details.node.id],
      count: details[direction].length,
    }));
  }

  private async detailsOf(uri: string, id: string | undefined): Promise<NodeDetails | null> {
    if (id === undefined) return null;
    const params: ViewQueryParams = { uri, query: { kind: "node", id } };
    return this.extension.client.sendRequest(VIEW_QUERY, params);
  }

  /** An outside table has no file, so the graph shows it. */
  private async open(entry: Entry): Promise<void> {
    const place = (await this.detailsOf(entry.project, entry.trail.at(-1)))?.place;
    await (place ? this.follower.open(entry.project, place, false) : showInGraph(entry));
  }
}

async function showInGraph({ project, trail }: Entry): Promise<void> {
  await vscode.commands.executeCommand("sqlxLineage.showGraph", { uri: project, action: trail.at(-1) });
}
