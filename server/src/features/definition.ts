import { locate } from "../semantics/locate";
import type { Snapshot } from "../analysis/snapshot";
import { sortedUniqueBy } from "../text/order";
import { START_OF_FILE, type Location } from "../text/span";
import { placeKey } from "../semantics/action-references";
import { exportOf } from "../semantics/module-exports";
import { targetAt, type Cursor, type IncludeTarget, type Target } from "../semantics/cursor";
import { definitionsOfColumn, definitionsOfSymbol } from "../semantics/column-definitions";
import { definitionOfTable } from "../semantics/table-definitions";

export function definitionsAt(cursor: Cursor): Location[] {
  const target = targetAt(cursor);
  const places = target ? definitionsOf(cursor.snapshot, target) : [];
  return sortedUniqueBy(places, placeKey).map(({ file, span }) => ({ file, span }));
}

export function definitionsOf(snapshot: Snapshot, target: Target): Location[] {
  switch (target.kind) {
    case "name":
      return target.uses[0].symbols.flatMap((symbol) => definitionsOfSymbol(snapshot, target.action, symbol));
    case "config_column":
      return definitionsOfColumn(snapshot, target.column);
    case "table":
      return target.ids.flatMap((id) => definitionOfTable(snapshot, id));
    case "relation":
      return [locate(target.action, target.relation.at)];
    case "include":
      return [definitionOfInclude(snapshot, target)];
    case "star":
      return [];
  }
}

/** Where code builds the exports, the nearest member that is written out, or else the module. */
function definitionOfInclude({ files }: Snapshot, { module, members }: IncludeTarget): Location {
  for (let depth = members.length; depth > 0; depth--) {
    const found = exportOf(files, { module, members: members.slice(0, depth) });
    if (found) return { file: found.file.path, span: found.name };
  }
  return { file: module.path, span: START_OF_FILE };
}
