// Between the editor's URIs and a project's relative paths.
import { join } from "node:path";
import { URI } from "vscode-uri";

/** Undefined for anything but a file on disk, such as the old side of a git diff. */
export function diskPathOf(uri: string): string | undefined {
  const parsed = URI.parse(uri);
  return parsed.scheme === "file" ? parsed.fsPath : undefined;
}

export function uriOfPath(...parts: string[]): string {
  return URI.file(join(...parts)).toString();
}
