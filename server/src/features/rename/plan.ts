// What a rename would do. Nothing is applied here, and a rename that cannot be done throws a `UserError`.
import type { Snapshot } from "../../analysis/snapshot";
import type { FileChanges } from "../../project/files";
import { placeKey } from "../../semantics/action-references";
import type { TextEdit } from "../../text/edit";
import { sortedUniqueBy } from "../../text/order";
import { encloses, type Location } from "../../text/span";

export interface RenamePlan extends FileChanges {
  /** What the user must see before anything is applied. */
  readonly notices: readonly Notice[];
  /** Where a JavaScript literal is edited: the SQL that each action must then have. It may be used as more than SQL. */
  readonly expectedSql?: ReadonlyMap<string, readonly string[]>;
}

export interface Notice extends Location {
  /** `generated` and `uncertain` are places that are left as they are. A `warning` is a consequence. */
  readonly kind: "generated" | "uncertain" | "warning";
  readonly message: string;
}

export interface Renaming {
  readonly snapshot: Snapshot;
  readonly oldName: string;
  readonly newName: string;
}

export function notice(kind: Notice["kind"], { file, span }: Location, message: string): Notice {
  return { kind, file, span, message };
}

/** In the order of the text. Both runs of an incremental table ask for the same edits. */
export function distinctEdits(edits: readonly TextEdit[]): TextEdit[] {
  return sortedUniqueBy(edits, placeKey);
}

export function isWithin({ file, span }: Location, places: readonly Location[]): boolean {
  return places.some((place) => place.file === file && encloses(place.span, span));
}

/** A linked project is edited only where it is open in the same editor. */
export function isEditable({ files }: Snapshot, path: string): boolean {
  const link = files.linkOf(path);
  return !link || link.isEditable === true;
}
