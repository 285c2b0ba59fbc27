// Rename, from a cursor to a plan.
import type { Reach, RenameSubject } from "../../protocol/rename";
import { placeKey } from "../../semantics/action-references";
import { mentionAt, type Cursor } from "../../semantics/cursor";
import { UserError } from "../../text/errors";
import { sortedUniqueBy } from "../../text/order";
import type { Span } from "../../text/span";
import { renamableAction, renameAction } from "./action";
import { renameColumn } from "./column";
import { definitionsOf } from "./column-definition";
import { distinctEdits, isEditable, isWithin, notice, type RenamePlan } from "./plan";

export interface Renamable extends RenameSubject {
  readonly span: Span;
}

export interface RenameOptions {
  readonly reach?: Reach | undefined;
  /** The editor can rename files. */
  readonly mayMove?: boolean | undefined;
  /** False lists the names in JavaScript literals in place of editing them. */
  readonly editsLiterals?: boolean;
}

/** Nothing where the cursor is on no column or action. Throws where it is on one that cannot be renamed. */
export function renamableAt(cursor: Cursor): Renamable | undefined {
  const { snapshot } = cursor;
  const mention = mentionAt(cursor);
  if (mention?.kind === "table") {
    const { name } = renamableAction(snapshot, mention.ids).action.compiled.refTarget;
    return { kind: "action", name, span: mention.span };
  }
  if (mention?.kind !== "name" && mention?.kind !== "config_column") return undefined;
  const [nearest] = definitionsOf(snapshot, mention, "nearest");
  const [first] = definitionsOf(snapshot, mention, "first");
  if (!nearest || !first) return undefined;
  const starts = first.action === nearest.action ? undefined : { nearest: nearest.action.id, first: first.action.id };
  return { kind: "column", name: nearest.symbol.name, span: mention.span, starts };
}

export async function planRename(cursor: Cursor, newName: string, options: RenameOptions = {}): Promise<RenamePlan> {
  const { snapshot } = cursor;
  const plan = await planFor(cursor, newName, options);
  const elsewhere = plan.edits.filter(({ file }) => !isEditable(snapshot, file));
  const notices = [
    ...plan.notices,
    ...elsewhere.map((edit) =>
      notice("generated", edit, `The project ${snapshot.files.linkOf(edit.file)?.name} is not in this workspace.`),
    ),
  ];
  // A place that is surely left behind needs no second notice that it may be.
  const left = notices.filter(({ kind }) => kind === "generated");
  const needed = notices.filter((each) => each.kind !== "uncertain" || !isWithin(each, left));
  return {
    ...plan,
    edits: distinctEdits(plan.edits.filter(({ file }) => isEditable(snapshot, file))),
    notices: sortedUniqueBy(
      needed,
      (each) => each.kind + placeKey(each) + (each.kind === "warning" ? each.message : ""),
    ),
  };
}

async function planFor(cursor: Cursor, newName: string, options: RenameOptions): Promise<RenamePlan> {
  const { snapshot } = cursor;
  const { reach = "nearest", mayMove = false, editsLiterals = true } = options;
  const mention = mentionAt(cursor);
  switch (mention?.kind) {
    case "table":
      return renameAction(snapshot, renamableAction(snapshot, mention.ids), newName, mayMove);
    case "name":
    case "config_column":
      return renameColumn(snapshot, definitionsOf(snapshot, mention, reach), newName, editsLiterals);
    default:
      throw new UserError(
        "There is no column or action here to rename. Aliases of tables are not renamed: to name a whole row in a select list, add AS.",
      );
  }
}
