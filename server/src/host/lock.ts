import { access, constants } from "node:fs/promises";
import { join } from "node:path";
import { lock } from "proper-lockfile";
import { messageOf, UserError } from "../text/errors";

const LOCK_FOLDER = ".sqlx-lineage.lock";
/** The work is synchronous, so its holder cannot show that it is alive. A crashed one holds the others up this long. */
const STALE_MS = 60_000;
const POLL_MS = 50;

// The library ends the process on any signal that nothing else heeds. This one must stay a failed write, as in Node.
process.on("SIGXFSZ", () => undefined);

/** Runs work that reads and then rewrites a project's stored files, while no other process does. */
export async function withLock<T>(root: string, work: () => T): Promise<T> {
  const retries = { retries: (2 * STALE_MS) / POLL_MS, factor: 1, minTimeout: POLL_MS };
  const release = await access(root, constants.W_OK)
    .then(() => lock(root, { lockfilePath: join(root, LOCK_FOLDER), stale: STALE_MS, retries }))
    .catch((error: unknown) => {
      throw new UserError(`The project cannot be locked for writing: ${messageOf(error)}`);
    });
  try {
    return work();
  } finally {
    await release();
  }
}
