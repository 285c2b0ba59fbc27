// Actions that are missing only because their file failed to load.
import type { Snapshot } from "../../analysis/snapshot";
import { mayLackActions } from "../../semantics/actions";
import { about, type Aspect } from "../../semantics/aspects";

const [NONE_LOST, ANY_LOST] = [{}, {}];
const losses: Aspect = ({ compiled }) => (compiled.mayLackActions ? (compiled.lostNames ?? ANY_LOST) : NONE_LOST);

/** Whether a file that failed to load may define an action of this name. */
export const mayBeLost = about(losses, (snapshot: Snapshot, name: string): boolean => {
  if (!mayLackActions(snapshot)) return false;
  // Dataform makes up the names of built-in assertions, so no file spells them.
  return name.includes("_assertions_") || (snapshot.compiled.lostNames?.has(name) ?? true);
});
