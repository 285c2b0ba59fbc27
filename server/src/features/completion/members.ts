// What an include exports, after a dot.
import { includeAt } from "../../semantics/includes";
import { exportOf, membersOf } from "../../semantics/module-exports";
import { wordAt } from "../../semantics/cursor-in-sql";
import type { Cursor } from "../../semantics/cursor";
import type { Completion, Completions } from "./model";

export function completeMember(cursor: Cursor): Completions | undefined {
  const { snapshot, file, offset } = cursor;
  const span = wordAt(file.text, offset);
  if (file.text[span.start - 1] !== ".") return undefined;
  const owner = includeAt({ ...cursor, offset: span.start - 1 });
  const holder = owner?.span.end === span.start - 1 ? exportOf(snapshot.files, owner) : undefined;
  if (!holder) return undefined;
  const names = [...membersOf(snapshot.files, holder).keys()];
  return { span, items: names.map((label): Completion => ({ label, kind: "member", detail: holder.file.path })) };
}
