// Which findings one version of a project has and another lacks. A finding that merely moved is not new.
import { groupBy } from "../text/maps";
import type { Diagnostic } from "./diagnostic";

interface Fault {
  readonly diagnostic: Diagnostic;
  /** What is wrong, apart from where. */
  readonly what: string;
}

export function newFindings(before: readonly Diagnostic[], after: readonly Diagnostic[]): Diagnostic[] {
  let [old, fresh] = [before.flatMap(faultsOf), after.flatMap(faultsOf)];
  // An action may move to another file, or get another name in its own.
  for (const ownerOf of [({ action, file }: Diagnostic) => action ?? file, ({ file }: Diagnostic) => file]) {
    const keyOf = ({ diagnostic, what }: Fault): string => `${ownerOf(diagnostic)}\n${what}`;
    const unpaired = groupBy(old, keyOf);
    fresh = fresh.filter((fault) => !unpaired.get(keyOf(fault))?.pop());
    old = [...unpaired.values()].flat();
  }
  return [...new Set(fresh.map(({ diagnostic }) => diagnostic))];
}

/** A missing name is the same fault whatever its message suggests in its place. */
function faultsOf(diagnostic: Diagnostic): Fault[] {
  const { rule, severity, message, missingNames = [message.replace(/(?<=\.\w+):\d+/g, "")] } = diagnostic;
  return missingNames.map((subject) => ({ diagnostic, what: `${rule} ${severity} ${subject.toLowerCase()}` }));
}
