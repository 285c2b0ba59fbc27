// Streams the lines of event files and logs, however they were saved.
import { createReadStream } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { decodeChunks } from "../../text/decode";
import { messageOf, UserError } from "../../text/errors";

const MAX_LINE_MEGABYTES = 256;
/** Older clients end the file of each event with the time alone. */
const EVENT_FILE = /(\.(json|jsonl|ndjson|log|txt)(\.gz)?|-\d{8}-\d{6}\.\d+)$/;

/** A folder stands for the event files and logs below it. */
export async function eventFiles(paths: readonly string[]): Promise<string[]> {
  const lists = paths.map(async (path) => {
    try {
      if (!(await stat(path)).isDirectory()) return [path];
      const entries = await readdir(path, { recursive: true, withFileTypes: true });
      const files = entries.filter((entry) => entry.isFile() && EVENT_FILE.test(entry.name));
      return files.map(({ parentPath, name }) => join(parentPath, name)).sort();
    } catch (error) {
      throw cannotRead(path, error);
    }
  });
  return [...new Set((await Promise.all(lists)).flat())];
}

/** Takes gzip too. */
export async function* linesOf(path: string): AsyncGenerator<string> {
  const file = createReadStream(path);
  // Reading the stream reports an error of either part.
  const bytes = path.endsWith(".gz") ? pipeline(file, createGunzip(), () => undefined) : file;
  try {
    yield* createInterface({ input: Readable.from(guarded(decodeChunks(bytes))), crlfDelay: Infinity });
  } catch (error) {
    throw cannotRead(path, error);
  } finally {
    file.destroy();
  }
}

async function* guarded(chunks: AsyncIterable<string>): AsyncGenerator<string> {
  let lineLength = 0;
  for await (const chunk of chunks) {
    lineLength = /[\r\n]/.test(chunk) ? 0 : lineLength + chunk.length;
    if (lineLength > MAX_LINE_MEGABYTES * 2 ** 20)
      throw new Error(`a line is over the limit of ${MAX_LINE_MEGABYTES} MB. Save one event a line`);
    // From Node 22 on these two would end a line, though JSON allows them in a string.
    yield chunk.replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029");
  }
}

function cannotRead(path: string, error: unknown): UserError {
  const isAbsent = (error as NodeJS.ErrnoException).code === "ENOENT";
  return new UserError(`${path} cannot be read: ${isAbsent ? "there is no such file" : messageOf(error)}.`);
}
