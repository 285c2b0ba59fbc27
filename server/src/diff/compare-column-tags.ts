// The differences between two versions of the tags and policy tags of a table's columns.
import { isDeepStrictEqual } from "node:util";
import { schemaColumnAt } from "../analysis/schema-columns";
import { topLevelName } from "../graph/column-path";
import type { ColumnDescription } from "../project/action";
import { sortedUnique } from "../text/order";
import type { LocalDifference } from "./change";
import { lostItems, settingEvidence } from "./compare-settings";
import type { Side } from "./excerpts";
import type { Renames } from "./renames";

const KEYS = { policyTags: "bigqueryPolicyTags", tags: "tags" } as const;

/** Call it once the action's renamed columns are known: a tag must follow its column. */
export function compareColumnTags(old: Side, now: Side, renames: Renames): LocalDifference[] {
  const byPath = ({ action }: Side, newName: (column: string) => string): Map<string, ColumnDescription> =>
    new Map(action.compiled.config.columns.map((note) => [newName(note.path.join(".")).toLowerCase(), note]));
  const before = byPath(old, (column) => renames.newRefOf({ table: old.action.id, column }).column);
  const after = byPath(now, (column) => column);
  const { schema } = now.action;
  return sortedUnique([...before.keys(), ...after.keys()]).flatMap((column) => {
    const [earlier, later] = [before.get(column), after.get(column)];
    // Tags that go with their column guard nothing any more.
    if (!later && !schema.open && !schemaColumnAt(schema, topLevelName(column))) return [];
    return (["policyTags", "tags"] as const).flatMap((key): LocalDifference | [] => {
      const [was, is] = [earlier, later].map((note) => (note?.[key].length ? sortedUnique(note[key]) : undefined));
      if (isDeepStrictEqual(was, is)) return [];
      const { path = [] } = later ?? earlier ?? {};
      const where = ["columns", ...path, KEYS[key]];
      const note = is
        ? `The old policy tag no longer guards ${path.join(".")}.`
        : `No policy tag guards ${path.join(".")} any more.`;
      return {
        kind: "modified",
        reach: "none",
        setting: where.join("."),
        ...(key === "policyTags" && lostItems(was, is).length > 0 && { loses: "protection", note }),
        ...settingEvidence(old, now, where, was, is),
      };
    });
  });
}
