import { fstatSync, statSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { writeFiles } from "../host/write-files";
import { messageOf, UserError } from "../text/errors";

const STANDARD_OUTPUT = 1;

/** Writes a command's result to a file or, without one, to standard output. */
export function writeResult(text: string, file?: string): void {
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
