import type { Snapshot } from "../../analysis/snapshot";
import type { Span } from "../../text/span";
import { exportOf } from "../../semantics/module-exports";
import { targetAt, type Cursor, type IncludeTarget, type Target } from "../../semantics/cursor";
import { columnHover, nameHover } from "./column";
import { code, codeBlock, paragraphs } from "./markdown";
import { starHover, tableHover } from "./table";

export interface Hover {
  readonly span: Span;
  readonly markdown: string;
}

export function hoverAt(cursor: Cursor): Hover | undefined {
  const target = targetAt(cursor);
  const markdown = target && describe(cursor.snapshot, target);
  return target && markdown ? { span: target.span, markdown } : undefined;
}

function describe(snapshot: Snapshot, target: Target): string | undefined {
  switch (target.kind) {
    case "name":
      return nameHover(snapshot, target);
    case "config_column":
      return columnHover(snapshot, target.column);
    case "table":
      return tableHover(snapshot, target);
    case "star":
      return starHover(snapshot, target);
    case "include":
      return includeHover(snapshot, target);
    case "relation":
      return undefined;
  }
}

function includeHover({ files }: Snapshot, target: IncludeTarget): string | undefined {
  const found = target.members.length > 0 ? exportOf(files, target) : undefined;
  if (!found) return undefined;
  const { file, whole } = found;
  return paragraphs([codeBlock("javascript", file.text.slice(whole.start, whole.end)), code(file.path)]);
}
