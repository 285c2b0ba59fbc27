// Links the projects of the editor to each other, unsaved text included, and asks before it runs one from elsewhere.
import { MessageType, ShowMessageRequest } from "vscode-languageserver/node";
import { readConfig } from "../project/config";
import { pathWithin } from "../protocol/paths";
import { PROJECT_ALLOWED_NOTIFICATION } from "../protocol/status";
import { breadthFirstIds } from "../text/breadth-first";
import { getOrCreate } from "../text/maps";
import { linkedProjectsOf, namedRoots, whyNoProject, type ProjectSource } from "../workspace/linked-projects";
import type { Registration, ServerContext } from "./context";
import type { LiveProject } from "./live-project";
import { uriOfPath } from "./paths";

const ALLOW = "Link It";
const NOT_ALLOWED =
  "It is outside the workspace, and its JavaScript runs only if you agree. Restart the language server to be asked again.";

export const registerProjectLinks: Registration = (context) => {
  if (!context.workspace.trusted) return {};
  const links = new ProjectLinks(context);
  context.workspace.on("added", (project) => links.follow(project));
  context.workspace.on("removed", () => links.update());
  return {};
};

class ProjectLinks {
  /** By real root. One that is being asked about counts as refused. */
  private readonly allowed: Map<string, boolean>;
  private isUpdating = false;

  constructor(private readonly context: ServerContext) {
    this.allowed = new Map(context.allowedProjects.map((root) => [root, true]));
  }

  follow(project: LiveProject): void {
    project.on("changed", (path) => this.update(path));
    project.linkedUriOf = (path) => {
      const [holder] = this.context.workspace.projects
        .flatMap((each) => {
          const inside = pathWithin(each.realRoot, path);
          return inside === undefined ? [] : { each, inside };
        })
        .sort((a, b) => a.inside.length - b.inside.length);
      return holder ? holder.each.uriOf(holder.inside) : uriOfPath(path);
    };
  }

  update(changedPath?: string): void {
    const { workspace } = this.context;
    const [first, second] = workspace.projects;
    const hasLinks =
      second ?? first?.files.current.linked[0] ?? (first && readConfig(first.files.current).values.projects);
    // Loading or linking a project changes it, which leads here again.
    if (this.isUpdating || !hasLinks) return;
    this.isUpdating = true;
    try {
      this.loadNamedProjects();
      const source = this.source();
      for (const project of workspace.projects)
        project.link(linkedProjectsOf(project.realRoot, project.files.own, source), changedPath);
    } finally {
      this.isUpdating = false;
    }
  }

  private projectAt(root: string): LiveProject | undefined {
    return this.context.workspace.projects.find(({ realRoot }) => realRoot === root);
  }

  private namedBy(root: string): string[] {
    const project = this.projectAt(root);
    return project ? namedRoots(root, project.files.current) : [];
  }

  /** A project's own `projects` are known only once it is loaded. */
  private loadNamedProjects(): void {
    const { workspace } = this.context;
    for (let count = -1; count !== workspace.projects.length;) {
      count = workspace.projects.length;
      const opened = workspace.projects.filter(
        (each) => workspace.holds(each.realRoot) || each.files.documents.size > 0,
      );
      const mayLoad = (root: string): string[] => this.namedBy(root).filter((named) => this.mayRun(named, root));
      const reached = [
        ...breadthFirstIds(
          opened.map(({ realRoot }) => realRoot),
          mayLoad,
        ),
      ];
      workspace.loadLinked([...new Set(reached.flatMap(({ node }) => mayLoad(node)))]);
    }
  }

  private source(): ProjectSource {
    const { workspace } = this.context;
    const roots = workspace.projects.map(({ realRoot }) => realRoot);
    const held = roots.filter((root) => workspace.holds(root));
    const namers = new Map(roots.map((root) => [root, this.namedBy(root)]));
    return {
      filesAt: (root) => this.projectAt(root)?.files.own ?? whyNoProject(root) ?? NOT_ALLOWED,
      neighboursOf: (root) => [
        ...(held.includes(root) ? held : []),
        ...(namers.has(root) ? roots.filter((other) => namers.get(other)?.includes(root)) : []),
      ],
      isEditable: (root) => held.includes(root),
    };
  }

  private mayRun(root: string, namer: string): boolean {
    if (whyNoProject(root) !== undefined) return false;
    if (this.context.workspace.holds(root)) return true;
    return getOrCreate(this.allowed, root, () => {
      void this.ask(root, namer);
      return false;
    });
  }

  private async ask(root: string, namer: string): Promise<void> {
    const { connection, extended } = this.context;
    const message = `${this.projectAt(namer)?.name} names the Dataform project at ${root}, outside this workspace. Linking it runs its JavaScript.`;
    const answer = await connection
      .sendRequest(ShowMessageRequest.type, {
        type: MessageType.Warning,
        message,
        actions: [{ title: ALLOW }, { title: "Not Now" }],
      })
      .catch(() => undefined);
    if (answer?.title !== ALLOW) return;
    this.allowed.set(root, true);
    if (extended) void connection.sendNotification(PROJECT_ALLOWED_NOTIFICATION, { root });
    this.update();
  }
}
