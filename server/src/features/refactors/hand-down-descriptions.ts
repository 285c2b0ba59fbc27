import { actionSitesAt } from "../../semantics/action-sites";
import { MAX_COLUMNS_WALKED } from "../../semantics/column-notes";
import type { Cursor } from "../../semantics/cursor";
import { walk } from "../../semantics/flow";
import { counted } from "../../text/plural";
import { touches } from "../../text/span";
import { planDescriptions } from "../descriptions";
import type { Refactor } from "./refactors";

/** In a config: take the descriptions from upstream, or give its own to the actions downstream. */
export function handDownDescriptions({ snapshot, file, offset }: Cursor): Refactor[] {
  const [site, other] = actionSitesAt(snapshot, file, offset);
  if (!site?.config.object || other || !touches(site.config.object, offset)) return [];
  const { action } = site;
  const own = action.compiled.config.columns.flatMap(({ path, description }) =>
    description ? { table: action.id, column: path.join(".") } : [],
  );
  const copies = walk(snapshot, own, { direction: "downstream", along: "copies", maxVisits: MAX_COLUMNS_WALKED });
  const readers = new Set([...copies].map(({ node }) => node.table).filter((table) => table !== action.id));
  const taken = planDescriptions(snapshot, [action]).actions;
  const downstream = [...readers].flatMap((id) => snapshot.action(id) ?? []);
  const given = planDescriptions(snapshot, downstream).actions;
  const count = counted(taken[0]?.columns.length ?? 0, "description");
  return [
    { title: `Add ${count} from upstream to columns`, edits: taken.flatMap(({ edits }) => edits) },
    {
      title: `Hand descriptions down to ${counted(given.length, "action")}`,
      edits: given.flatMap(({ edits }) => edits),
    },
  ].filter(({ edits }) => edits.length > 0);
}
