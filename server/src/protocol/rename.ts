// The requests behind the Rename Column command. They say more than the standard ones can.
import type { TextDocumentPositionParams } from "vscode-languageserver/node";

/** With `TextDocumentPositionParams`. Gives a `RenameSubject`, or null. */
export const RENAME_SUBJECT_REQUEST = "sqlxLineage/renameSubject";
/** With `RenamePreviewParams`. Gives a `WorkspaceEdit` that always needs confirmation. */
export const RENAME_PREVIEW_REQUEST = "sqlxLineage/renamePreview";

/** Where a column's rename starts: in the closest action that selects it by name, or in the one furthest upstream. */
export type Reach = "nearest" | "first";

export interface RenameSubject {
  readonly kind: "column" | "action";
  readonly name: string;
  /** For a column that has its name from further upstream: the ids of the two actions where a rename can start. */
  readonly starts?: Readonly<Record<Reach, string>>;
}

export interface RenamePreviewParams extends TextDocumentPositionParams {
  readonly newName: string;
  readonly reach?: Reach;
}
