// `-- sqlx-lineage: ignore CODE` silences a rule on its own line and on the next.
import type { SourceFile } from "../project/files";
import { memoize } from "../text/memoize";
import type { Diagnostic } from "./diagnostic";

const COMMENT = /(?:--|#|\/\/|\/\*)[ \t]*sqlx-lineage:[ \t]*ignore[ \t]+([\w, \t-]+)/g;

const silenced = memoize(silencedIn);

export function isIgnored({ rule, span }: Diagnostic, file: SourceFile): boolean {
  const entries = silenced(file);
  return entries.size > 0 && entries.has(`${file.lines.positionAt(span.start).line} ${rule}`);
}

function silencedIn(file: SourceFile): Set<string> {
  const entries = new Set<string>();
  if (!file.text.includes("sqlx-lineage:")) return entries;
  for (const { 1: codes = "", index } of file.text.matchAll(COMMENT)) {
    const { line } = file.lines.positionAt(index);
    for (const code of codes.split(/[, \t]+/)) entries.add(`${line} ${code}`).add(`${line + 1} ${code}`);
  }
  return entries;
}
