import type { Snapshot } from "../../analysis/snapshot";
import { mentionAt, type Cursor, type IncludeMention, type Mention } from "../../semantics/cursor";
import { wordAt } from "../../semantics/cursor-in-sql";
import { exportOf } from "../../semantics/module-exports";
import type { Span } from "../../text/span";
import { columnHover, nameHover } from "./column";
import { configHover, functionHover } from "./language";
import { code, codeBlock, paragraphs } from "./markdown";
import { starHover, tableHover } from "./table";

export interface Hover {
  readonly span: Span;
  readonly markdown: string;
}

export function hoverAt(cursor: Cursor): Hover | undefined {
  const mention = mentionAt(cursor);
  const markdown = mention && describe(cursor.snapshot, mention);
  if (mention && markdown) return { span: mention.span, markdown };
  const help = configHover(cursor) ?? functionHover(cursor);
  return help ? { span: wordAt(cursor.file.text, cursor.offset), markdown: help } : undefined;
}

function describe(snapshot: Snapshot, mention: Mention): string | undefined {
  switch (mention.kind) {
    case "name":
      return nameHover(snapshot, mention);
    case "config_column":
      return columnHover(snapshot, mention.column);
    case "table":
      return tableHover(snapshot, mention);
    case "star":
      return starHover(snapshot, mention);
    case "include":
      return includeHover(snapshot, mention);
    case "relation":
      return undefined;
  }
}

function includeHover({ files }: Snapshot, mention: IncludeMention): string | undefined {
  const found = mention.members.length > 0 ? exportOf(files, mention) : undefined;
  if (!found) return undefined;
  const { file, whole } = found;
  return paragraphs([codeBlock("javascript", file.text.slice(whole.start, whole.end)), code(file.path)]);
}
