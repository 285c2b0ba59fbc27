// Completion reads the present text, and takes only what it knows of the rest of the project from the snapshot.
// So it need not wait for the analysis of each keystroke, and it works while the file does not compile.
import { DATAFORM_JSON, WORKFLOW_SETTINGS } from "../../project/settings";
import type { Cursor } from "../../semantics/cursor";
import { completeColumn } from "./columns";
import { completeConfig } from "./config";
import { completeConfigColumn } from "./config-columns";
import { completeMember } from "./members";
import type { Completions } from "./model";
import { completeRef } from "./refs";
import { completeScript } from "./script";
import { completeJsonSetting, completeYamlSetting } from "./settings";
import { completeEmptyFile } from "./snippets";

/** The cursor's file may be newer than the snapshot. Without an answer, a newer snapshot may have one. */
export function completionsAt(cursor: Cursor): Completions | undefined {
  const { path } = cursor.file;
  if (path === WORKFLOW_SETTINGS) return completeYamlSetting(cursor);
  if (path === DATAFORM_JSON) return completeJsonSetting(cursor);
  return (
    completeRef(cursor) ??
    completeMember(cursor) ??
    completeConfigColumn(cursor) ??
    completeConfig(cursor) ??
    completeScript(cursor) ??
    completeEmptyFile(cursor) ??
    completeColumn(cursor)
  );
}
