import type { AnalyzedAction } from "../analysis/analyzed-action";
import type { Snapshot } from "../analysis/snapshot";
import { schemaFileOf } from "../sources/schema-file";
import { START_OF_FILE, type Location } from "../text/span";
import { configOf, ownNameOf } from "./action-sites";
import { actionsAmong } from "./actions";
import { locate, locateAction } from "./locate";

/** The action; for any other table, the statements that create it, or else its schema file. */
export function definitionOfTable(snapshot: Snapshot, id: string): Location[] {
  const action = snapshot.anyAction(id);
  if (action) return [definitionOfAction(snapshot, action)];
  const creations = actionsAmong(snapshot, snapshot.graph.jobs.writersOf(id)).flatMap((writer) => {
    const write = writer.resolution.writes.find(({ table, how }) => table === id && how === "create");
    return write ? locate(writer, write.at) : [];
  });
  const file = schemaFileOf(id);
  return creations.length === 0 && snapshot.files.get(file) ? [{ file, span: START_OF_FILE }] : creations;
}

/** In a file of many actions, the name; in a file of its own, the top. */
export function definitionOfAction(snapshot: Snapshot, action: AnalyzedAction): Location {
  const name = action.compiled.definedAt && ownNameOf(configOf(snapshot, action));
  return name ? { file: action.file.path, span: name.content } : locateAction(action);
}
