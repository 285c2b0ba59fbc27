// Adds unlisted fields to the rows of a card.
import { pathsDownTo } from "../../text/dotted-path";
import { addTo } from "../../text/maps";
import type { ViewColumn } from "../view";

/** The columns together with those of the paths that they lack, each field below its struct. */
export function withPaths(columns: readonly ViewColumn[], paths: readonly string[]): readonly ViewColumn[] {
  const all = new Map(columns.map((column) => [column.path.toLowerCase(), column]));
  for (const path of paths.flatMap(pathsDownTo)) {
    if (!all.has(path.toLowerCase())) all.set(path.toLowerCase(), { path });
  }
  if (all.size === columns.length) return columns;

  const children = new Map<string | undefined, ViewColumn[]>();
  for (const [path, column] of all) addTo(children, pathsDownTo(path).at(-2), column);
  const below = (parent: string | undefined): ViewColumn[] =>
    (children.get(parent) ?? []).flatMap((column) => [column, ...below(column.path.toLowerCase())]);
  return below(undefined);
}
