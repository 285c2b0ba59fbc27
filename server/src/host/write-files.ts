// Replaces files so that a full disk, a size limit or Ctrl+C leaves all of them changed or none.
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { messageOf, UserError } from "../text/errors";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export interface FileText {
  readonly path: string;
  /** What an error calls the file. */
  readonly label: string;
  readonly text: string;
}

interface StagedFile {
  readonly label: string;
  readonly target: string;
  readonly temporary: string;
  readonly backup?: string;
}

/** Every text is first written beside its file. Only then are they renamed into place, which needs no room. */
export function writeFiles(files: readonly FileText[]): void {
  const transaction = new Transaction();
  // With a listener, a signal waits for the event loop instead of ending the process between two renames.
  const hold = (): void => undefined;
  for (const signal of SIGNALS) process.on(signal, hold);
  try {
    const staged = files.map((file) => naming(file, () => transaction.stage(file, files.length > 1)));
    for (const file of staged) naming(file, () => transaction.replace(file));
  } catch (error) {
    transaction.rollBack();
    throw error;
  } finally {
    for (const signal of SIGNALS) process.off(signal, hold);
  }
  transaction.removeScratchFiles();
}

class Transaction {
  private readonly scratchFiles: string[] = [];
  private readonly newFolders: string[] = [];
  private readonly replaced: StagedFile[] = [];

  stage({ path, label, text }: FileText, keepsBackup: boolean): StagedFile {
    this.makeFolder(dirname(path));
    const old = fs.statSync(path, { throwIfNoEntry: false });
    // A link stays a link.
    const target = old ? fs.realpathSync(path) : path;
    const temporary = this.scratchFileBeside(target);
    fs.writeFileSync(temporary, text, { flag: "wx", flush: true });
    if (!old) return { label, target, temporary };

    fs.accessSync(target, fs.constants.W_OK);
    fs.chmodSync(temporary, old.mode);
    if (process.getuid?.() === 0) fs.chownSync(temporary, old.uid, old.gid);
    const backup = keepsBackup ? this.scratchFileBeside(target) : undefined;
    if (backup) fs.copyFileSync(target, backup);
    return { label, target, temporary, backup };
  }

  replace(file: StagedFile): void {
    fs.renameSync(file.temporary, file.target);
    this.replaced.push(file);
  }

  rollBack(): void {
    for (const { target, backup } of this.replaced) {
      if (backup) fs.renameSync(backup, target);
      else fs.rmSync(target);
    }
    this.removeScratchFiles();
    for (const folder of this.newFolders.toReversed()) fs.rmdirSync(folder);
  }

  removeScratchFiles(): void {
    for (const file of this.scratchFiles.filter((path) => fs.existsSync(path))) fs.rmSync(file);
  }

  private makeFolder(folder: string): void {
    if (fs.existsSync(folder)) return;
    // A drive that does not exist is its own parent.
    if (dirname(folder) !== folder) this.makeFolder(dirname(folder));
    if (fs.mkdirSync(folder, { recursive: true })) this.newFolders.push(folder);
  }

  /** Hidden, and with an ending that Dataform does not load. */
  private scratchFileBeside(file: string): string {
    const path = join(dirname(file), `.sqlx-lineage-${randomUUID()}.tmp`);
    this.scratchFiles.push(path);
    return path;
  }
}

function naming<T>({ label }: { label: string }, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw new UserError(`${label} cannot be written, so no file was changed: ${messageOf(error)}`);
  }
}
