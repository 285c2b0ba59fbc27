// Find References, and its small sibling that highlights a name within one file.
import type { Snapshot } from "../analysis/snapshot";
import { columnKey } from "../graph/column-path";
import { nameLocation, refCallsIn } from "../project/ref-sites";
import type { ColumnSymbol } from "../resolve/detail";
import { placeKey, referencesToAction } from "../semantics/action-references";
import { referencesToColumn } from "../semantics/column-references";
import {
  mentionAt,
  type Cursor,
  type IncludeMention,
  type Mention,
  type NameMention,
  type RelationMention,
} from "../semantics/cursor";
import { firstNamed } from "../semantics/cursor-in-sql";
import { includeAt } from "../semantics/includes";
import { locate } from "../semantics/locate";
import { exportOf } from "../semantics/module-exports";
import { actionsSpeltBy } from "../semantics/ref-matches";
import { sortedUniqueBy } from "../text/order";
import type { Location, Span } from "../text/span";
import { definitionsOf } from "./definition";

export function referencesAt(cursor: Cursor, includeDefinition: boolean): Location[] {
  const { snapshot } = cursor;
  const mention = mentionAt(cursor);
  if (!mention) return [];
  const places = placesOf(snapshot, mention).filter(({ defines }) => includeDefinition || !defines);
  return sortedUniqueBy(places, placeKey).map(({ file, span }) => ({ file, span }));
}

/** It looks at the cursor's action alone, since an editor asks at every move of the cursor. */
export function highlightsAt(cursor: Cursor): Span[] {
  const mention = mentionAt(cursor);
  const places = mention ? placesInFile(cursor, mention) : [];
  const written = places
    .filter(({ file }) => file === cursor.file.path)
    .filter(({ generated, literal }) => !generated || literal);
  return sortedUniqueBy(written, placeKey).map(({ span }) => span);
}

type Place = Location & { readonly defines?: boolean; readonly generated?: boolean; readonly literal?: boolean };

function placesOf(snapshot: Snapshot, mention: Mention): Place[] {
  const definitions = (): Place[] => definitionsOf(snapshot, mention).map((place) => ({ ...place, defines: true }));
  switch (mention.kind) {
    case "name":
    case "config_column":
      return referencesToColumn(snapshot, mention);
    case "table":
      return [...referencesToActions(snapshot, mention.ids), ...definitions()];
    case "relation":
      return placesOfRelation(mention);
    case "include":
      return [...usesOfInclude(snapshot, mention), ...definitions()];
    case "star":
      return [];
  }
}

/** Each is a search of the project, and one call of JavaScript can define hundreds. */
const MOST_ACTIONS_SEARCHED = 50;

function referencesToActions(snapshot: Snapshot, ids: readonly string[]): Place[] {
  return ids.length > MOST_ACTIONS_SEARCHED ? [] : ids.flatMap((id) => referencesToAction(snapshot, id));
}

function placesInFile({ snapshot, file }: Cursor, mention: Mention): Place[] {
  if (mention.kind === "name") return namesAlike(snapshot, mention);
  if (mention.kind === "relation") return placesOfRelation(mention);
  if (mention.kind !== "table") return [];
  return refCallsIn(file)
    .filter((site) => actionsSpeltBy(snapshot, site).some(({ id }) => mention.ids.includes(id)))
    .map(nameLocation);
}

function placesOfRelation({ action, relation }: RelationMention): Place[] {
  return [{ ...locate(action, relation.at), defines: true }, ...relation.uses.map((at) => locate(action, at))];
}

function namesAlike(snapshot: Snapshot, { action, uses }: NameMention): Place[] {
  const wanted = new Set(uses.flatMap(({ symbols }) => symbols.map(identityOf)));
  return snapshot
    .detailOf(action)
    .names.filter(({ symbols }) => symbols.some((symbol) => wanted.has(identityOf(symbol))))
    .map(({ at }) => locate(action, at));
}

function identityOf(symbol: ColumnSymbol): ColumnSymbol | string {
  const first = firstNamed(symbol);
  return first.kind === "table" ? columnKey(first) : first;
}

function usesOfInclude(snapshot: Snapshot, mention: IncludeMention): Place[] {
  const { files } = snapshot;
  const identity = (member: IncludeMention): string => {
    const found = exportOf(files, member);
    return found ? `${found.file.path}\0${found.name.start}` : [member.module.path, ...member.members].join("\0");
  };
  const wanted = identity(mention);
  const word = mention.members.at(-1) ?? mention.module.path.replace(/^.*\/|\.\w+$/g, "");
  return files.all().flatMap((file) =>
    offsetsOf(word, file.text).flatMap((offset) => {
      const found = includeAt({ snapshot, file, offset });
      return found && identity(found) === wanted ? { file: file.path, span: found.span } : [];
    }),
  );
}

function offsetsOf(word: string, text: string): number[] {
  const offsets: number[] = [];
  for (let at = text.indexOf(word); word !== "" && at >= 0; at = text.indexOf(word, at + 1)) offsets.push(at);
  return offsets;
}
