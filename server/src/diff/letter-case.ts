// Letter case counts in few places of SQL: in the names of tables and permanent routines, and in the keys of JSON.
import type { AnalyzedAction } from "../analysis/analyzed-action";
import { statementsIn } from "../semantics/syntax";
import type { Identifier } from "../sql/tree";
import { visit } from "../sql/visit";
import { groupBy } from "../text/maps";
import { memoize } from "../text/memoize";
import { functionNamed } from "../types/functions";

/** The names that stand after a dot, and the parts of a permanent routine's name. Only the resolver knows more. */
export const namesWhoseCaseMayCount = memoize((action: AnalyzedAction): ReadonlySet<Identifier> => {
  const names = new Set<Identifier>();
  const callees = new Set<object>();
  visit(statementsIn(action), (node) => {
    if (node.kind === "field") names.add(node.field);
    if (node.kind === "path" && !callees.has(node)) for (const part of node.parts.slice(1)) names.add(part);
    if (node.kind !== "call") return;
    callees.add(node.name);
    const own = node.name.parts.filter(({ name }, at) => at > 0 || name.toUpperCase() !== "SAFE");
    const path = own.map(({ name }) => name.toUpperCase()).join(".");
    if (own.length > 1 && !functionNamed(path)) for (const part of own) names.add(part);
  });
  return names;
});

/** Those of them, in lower case, that the two versions spell differently. */
export function recasedNames(old: AnalyzedAction, now: AnalyzedAction): Set<string> {
  const [before, after] = [spellingsIn(old), spellingsIn(now)];
  const differ = (a: string[], b: string[]): boolean =>
    a.length === b.length ? a.join() !== b.join() : new Set([...a, ...b]).size > 1;
  return new Set(
    [...before].flatMap(([key, spellings]) => (differ(spellings, after.get(key) ?? spellings) ? key : [])),
  );
}

function spellingsIn(action: AnalyzedAction): Map<string, string[]> {
  const names = [...namesWhoseCaseMayCount(action)].map(({ name }) => name);
  return groupBy(names, (name) => name.toLowerCase());
}
