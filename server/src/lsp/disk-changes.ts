import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import {
  DidChangeWatchedFilesNotification,
  FileChangeType,
  type FileEvent,
  type WorkspaceFolder,
} from "vscode-languageserver/node";
import { realPathOf } from "../host/discover";
import { isProjectFile } from "../host/disk";
import { FolderWatcher } from "../host/folder-watcher";
import { isFolder } from "../host/walk-files";
import { DATAFORM_JSON, WORKFLOW_SETTINGS } from "../project/settings";
import { pathWithin } from "../protocol/paths";
import { messageOf } from "../text/errors";
import { addTo } from "../text/maps";
import type { Registration } from "./context";
import type { LiveProject } from "./live-project";
import { diskPathOf, uriOfPath } from "./paths";
import type { Workspace } from "./workspace";

/** A branch switch or an install arrives as many events. */
const SETTLE_MS = 50;

/** Follows files and folders that are created, changed, deleted or renamed outside the editor's buffers. */
export const registerDiskChanges: Registration = ({ connection, workspace, client, initialized }) => {
  const pending: FileEvent[] = [];
  let timer: NodeJS.Timeout | undefined;
  const clientWatches = client.workspace?.didChangeWatchedFiles?.dynamicRegistration === true;
  // Such a watcher does not say what happened, and a creation covers a change as well.
  const ownWatcher = new FolderWatcher((path) =>
    note({ uri: uriOfPath(path), type: existsSync(path) ? FileChangeType.Created : FileChangeType.Deleted }),
  );
  /** A root stays watched when its project goes, since a branch switch may bring it back. */
  const roots = new Set<string>();
  /** On Linux, VS Code never watches folders that were made together with their parent, as by a copy or `mkdir -p`. */
  const withNewFolders = new Set<string>();
  const watchFolders = (): void => {
    // A client watches only its own folders.
    const unseen = [...roots].filter((root) => withNewFolders.has(root) || !workspace.holds(realPathOf(root)));
    ownWatcher.watch(clientWatches ? unseen : [...roots, ...workspace.folders]);
  };
  const flush = (): void => {
    const events = pending.splice(0);
    try {
      if (events.some(mayChangeProjects)) {
        watchFolders();
        workspace.discover();
        const { size } = withNewFolders;
        if (clientWatches && process.platform === "linux")
          for (const root of rootsWithNewFolders(workspace, events)) withNewFolders.add(root);
        if (withNewFolders.size > size) watchFolders();
      }
      applyEvents(workspace, events);
    } catch (error) {
      connection.console.warn(messageOf(error));
    }
  };
  const note = (event: FileEvent): void => {
    if (/\/\.git(\/|$)/.test(event.uri)) return;
    pending.push(event);
    timer = timer?.refresh() ?? setTimeout(flush, SETTLE_MS);
  };
  connection.onDidChangeWatchedFiles(({ changes }) => changes.forEach(note));
  workspace.on("added", ({ root }) => {
    roots.add(root);
    watchFolders();
  });
  watchFolders();

  void initialized.then(async () => {
    if (client.workspace?.workspaceFolders) {
      const paths = (folders: WorkspaceFolder[]): string[] => folders.flatMap(({ uri }) => diskPathOf(uri) ?? []);
      connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
        workspace.changeFolders(paths(added), paths(removed));
        watchFolders();
      });
    }
    if (clientWatches) {
      // Everything, because a folder that is deleted or renamed gives one event, under its own name.
      const watchers = [{ globPattern: "**/*" }];
      await connection.client.register(DidChangeWatchedFilesNotification.type, { watchers }).catch(() => undefined);
    }
  });
  return { workspace: { workspaceFolders: { supported: true, changeNotifications: true } } };
};

function applyEvents(workspace: Workspace, events: FileEvent[]): void {
  const pathsByProject = new Map<LiveProject, string[]>();
  for (const { uri, type } of events) {
    const place = workspace.locate(uri);
    // A folder counts as changed whenever something in it does, and that has its own event.
    if (!place || (type === FileChangeType.Changed && isFolder(join(place.project.root, place.path)))) continue;
    addTo(pathsByProject, place.project, place.path);
  }
  for (const [project, paths] of pathsByProject) applyToProject(project, paths);
}

function applyToProject(project: LiveProject, paths: string[]): void {
  const own = paths.filter((path) => !isInPackages(path));
  const files = own.filter(isProjectFile);
  const others = new Set(own.filter((path) => !isProjectFile(path)));
  const wasInChangedFolder = (path: string): boolean =>
    [...path.matchAll(/\//g)].some(({ index }) => others.has(path.slice(0, index)));
  const foldersChanged =
    [...others].some((path) => isFolder(join(project.root, path))) ||
    (others.size > 0 && project.files.current.all().some((file) => wasInChangedFolder(file.path)));

  if (foldersChanged) project.files.rereadAll();
  else project.files.reread(files);
  if (own.length < paths.length) project.restartCompiler();
  else project.update(files.length === 1 ? files[0] : undefined);
}

function rootsWithNewFolders({ projects }: Workspace, events: readonly FileEvent[]): string[] {
  const folders = events
    .flatMap(({ uri, type }) => (type === FileChangeType.Created && !isInPackages(uri) ? (diskPathOf(uri) ?? []) : []))
    .filter(isFolder);
  return projects
    .map(({ root }) => root)
    .filter((root) => folders.some((folder) => (pathWithin(root, folder) ?? pathWithin(folder, root)) !== undefined));
}

function mayChangeProjects({ uri, type }: FileEvent): boolean {
  const path = diskPathOf(uri);
  if (type === FileChangeType.Changed || path === undefined || isInPackages(uri)) return false;
  const name = basename(path);
  if (name === WORKFLOW_SETTINGS || name === DATAFORM_JSON) return true;
  // What was deleted cannot be asked whether it was a folder.
  return type === FileChangeType.Created ? isFolder(path) : !isProjectFile(name);
}

function isInPackages(path: string): boolean {
  return /(^|\/)node_modules(\/|$)/.test(path);
}
