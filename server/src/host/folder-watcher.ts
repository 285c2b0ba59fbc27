import { watch, type FSWatcher } from "node:fs";
import { join } from "node:path";
import { walkFiles } from "./walk-files";

/** Watches each folder below some roots by itself. Node's recursive watch would take in every file of node_modules. */
export class FolderWatcher {
  private watchers = new Map<string, FSWatcher>();

  constructor(private readonly onChange: (path: string) => void) {}

  /** Call again after folders came or went. Should the system run out of watches, the first roots have theirs. */
  watch(roots: Iterable<string>): void {
    const earlier = this.watchers;
    this.watchers = new Map();
    for (const root of roots) {
      if (!this.add(root)) continue;
      walkFiles(root, {
        enters: (path, name) =>
          name !== "node_modules" && (!name.startsWith(".") || name === ".sqlx-lineage") && this.add(join(root, path)),
        visit: () => undefined,
      });
    }
    // Last, so that no change falls between the two.
    for (const watcher of earlier.values()) watcher.close();
  }

  private add(folder: string): boolean {
    if (this.watchers.has(folder)) return false;
    try {
      const watcher = watch(folder, { persistent: false }, (_, name) => this.onChange(join(folder, name ?? "")));
      this.watchers.set(
        folder,
        watcher.on("error", () => watcher.close()),
      );
      return true;
    } catch {
      // The folder is gone, or the system has no watches left.
      return false;
    }
  }
}
