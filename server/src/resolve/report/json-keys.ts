// The part of a JSON value that an output wants, as a dotted path that grows on the way back to a table's column.
import { joinPath } from "../../graph/column-path";
import type { Source } from "../../graph/model";
import { sortedUnique } from "../../text/order";
import type { JsonPart } from "../model/value";

/** As the last step of a path: the output is the JSON there. */
export const SAME_DOCUMENT = "\0";
/** It also ends a cycle that goes one key deeper each time round. */
const MAX_STEPS = 15;

/** What is wanted of the input, when `part` is wanted of the result. */
export function within({ path, isDocument }: JsonPart, part: string): string {
  return joinPath(path, isDocument ? part : "")
    .split(".", MAX_STEPS)
    .join(".");
}

export function withKeys(source: Source, parts: readonly string[]): Source {
  const paths = sortedUnique(parts.map((part) => part.replace(/\.?\0$/, "")));
  const hasKeys = !paths.includes("");
  const isDocument = source.subtype !== "IDENTITY" && parts.every((part) => part.endsWith(SAME_DOCUMENT));
  return {
    ...source,
    ...(hasKeys && { keys: paths }),
    ...(isDocument && (hasKeys || paths.length === 1) && { subdocument: true }),
  };
}
