import type * as Tree from "../../sql/tree";

const STEP = /\.([^.[\]"'*\s]+)|\."([^"]*)"|\['([^']*)'\]|\["([^"]*)"\]|\[\s*(?:\d+|\*)\s*\]/gy;

/** The keys of a JSONPath argument, dotted. Empty without an argument, and undefined unless it is a plain constant. */
export function constantJsonPath(argument: Tree.Expression | undefined): string | undefined {
  if (!argument) return "";
  const steps = argument.kind === "string" ? /^\s*(?:lax\s+)?\$(.*)$/is.exec(argument.value)?.[1] : undefined;
  const matches = [...(steps?.matchAll(STEP) ?? [])];
  if (matches.map(([step]) => step).join("") !== steps) return undefined;
  return matches.flatMap(([, ...names]) => names.filter(Boolean)).join(".");
}
