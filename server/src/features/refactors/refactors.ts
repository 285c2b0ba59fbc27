// The edits that are offered at a cursor though no finding asks for them.
import { mentionAt, type Cursor } from "../../semantics/cursor";
import type { TextEdit } from "../../text/edit";
import { describeColumns } from "./describe-columns";
import { expandStar } from "./expand-star";
import { handDownDescriptions } from "./hand-down-descriptions";
import { qualifyName } from "./qualify-name";

export interface Refactor {
  readonly title: string;
  readonly edits: readonly TextEdit[];
  /** It settles something that is wrong or unknown, and does not merely rewrite. */
  readonly isFix?: boolean;
}

export function refactorsAt(cursor: Cursor): Refactor[] {
  const mention = mentionAt(cursor);
  if (mention?.kind === "star") return expandStar(cursor, mention);
  if (mention?.kind === "name") return qualifyName(cursor, mention);
  return [...handDownDescriptions(cursor), ...describeColumns(cursor)];
}
