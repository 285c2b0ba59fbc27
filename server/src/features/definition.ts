import type { Snapshot } from "../analysis/snapshot";
import { placeKey } from "../semantics/action-references";
import { definitionsOfColumn, definitionsOfSymbol } from "../semantics/column-definitions";
import { mentionAt, type Cursor, type IncludeMention, type Mention } from "../semantics/cursor";
import { localDeclarationAt } from "../semantics/includes";
import { locate } from "../semantics/locate";
import { exportOf } from "../semantics/module-exports";
import { definitionOfTable } from "../semantics/table-definitions";
import { sortedUniqueBy } from "../text/order";
import { START_OF_FILE, type Location } from "../text/span";

export function definitionsAt(cursor: Cursor): Location[] {
  const mention = mentionAt(cursor);
  // A name in the arguments of ref() is a mention of the table too.
  const local = mention?.kind === "include" ? undefined : localDeclarationAt(cursor);
  if (local) return [local];
  const places = mention ? definitionsOf(cursor.snapshot, mention) : [];
  return sortedUniqueBy(places, placeKey).map(({ file, span }) => ({ file, span }));
}

export function definitionsOf(snapshot: Snapshot, mention: Mention): Location[] {
  switch (mention.kind) {
    case "name":
      return mention.uses[0].symbols.flatMap((symbol) => definitionsOfSymbol(snapshot, mention.action, symbol));
    case "config_column":
      return definitionsOfColumn(snapshot, mention.column);
    case "table":
      return mention.ids.flatMap((id) => definitionOfTable(snapshot, id));
    case "relation":
      return [locate(mention.action, mention.relation.at)];
    case "include":
      return [definitionOfInclude(snapshot, mention)];
    case "star":
      return [];
  }
}

/** Where code builds the exports, the nearest member that is written out, or else the module. */
function definitionOfInclude({ files }: Snapshot, { module, members }: IncludeMention): Location {
  for (let depth = members.length; depth > 0; depth--) {
    const found = exportOf(files, { module, members: members.slice(0, depth) });
    if (found) return { file: found.file.path, span: found.name };
  }
  return { file: module.path, span: START_OF_FILE };
}
