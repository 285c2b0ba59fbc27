import { fstatSync, statSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { writeFiles } from "../host/write-files";
import { messageOf, UserError } from "../text/errors";

const STANDARD_OUTPUT = 1;
const BATCH_CHARACTERS = 64_000;

/** Writes a command's result to a file or, without one, to standard output. */
export function writeResult(result: string | Iterable<string>, file?: string): void {
  const pieces = typeof result === "string" ? [result] : result;
  if (file === undefined) for (const batch of batchesOf(pieces)) write(batch);
  else write([...pieces].join(""), file);
}

function* batchesOf(pieces: Iterable<string>): Iterable<string> {
  let batch = "";
  for (const piece of pieces) {
    batch += piece;
    if (batch.length < BATCH_CHARACTERS) continue;
    yield batch;
    batch = "";
  }
  yield batch;
}

function write(text: string, file?: string): void {
  try {
    if (file !== undefined && canBeReplaced(file)) writeFiles([{ path: resolve(file), label: file, text }]);
    // Node's stream takes a short write to a redirected file for a whole one.
    else if (file !== undefined || fstatSync(STANDARD_OUTPUT).isFile()) writeFileSync(file ?? STANDARD_OUTPUT, text);
    else process.stdout.write(text);
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw new UserError(`${file ?? "The output"} cannot be written: ${messageOf(error)}`);
  }
}

/** A device or a pipe, such as /dev/stdout, has to be written in place. */
function canBeReplaced(file: string): boolean {
  return !file.startsWith("/dev/") && (statSync(file, { throwIfNoEntry: false })?.isFile() ?? true);
}
