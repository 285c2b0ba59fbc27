// Which findings one version of a project has and another lacks. A finding that merely moved is not new.
import type { ProjectFiles } from "../project/files";
import { groupBy } from "../text/maps";
import type { Diagnostic } from "./diagnostic";

const MAX_COMPARED = 200;

interface Fault {
  readonly diagnostic: Diagnostic;
  /** What is wrong, apart from where. */
  readonly what: string;
  /** The text of its line. */
  readonly line: string;
}

export interface Version {
  readonly files: ProjectFiles;
  readonly findings: readonly Diagnostic[];
}

/**
 * The surest first. Of two like faults, the old one is that whose line is as before. An action may move to another file,
 * or get another name in its own.
 */
const PLACES: readonly ((fault: Fault) => string)[] = [
  ({ diagnostic: { action, file }, line }) => `${action ?? file}\n${line}`,
  ({ diagnostic: { action, file } }) => action ?? file,
  ({ diagnostic: { file } }) => file,
];

export function newFindings(before: Version, after: Version): Diagnostic[] {
  let [old, fresh] = [faultsOf(before), faultsOf(after)];
  for (const placeOf of PLACES) {
    const keyOf = (fault: Fault): string => `${placeOf(fault)}\n${fault.what}`;
    const unpaired = groupBy(old, keyOf);
    fresh = fresh.filter((fault) => !unpaired.get(keyOf(fault))?.pop());
    old = [...unpaired.values()].flat();
  }
  return [...new Set(fresh.map(({ diagnostic }) => diagnostic))];
}

/** A missing name is the same fault whatever its message suggests in its place. */
function faultsOf({ files, findings }: Version): Fault[] {
  return findings.flatMap((diagnostic) => {
    const { rule, severity, message, missingNames = [message.replace(/(?<=\.\w+):\d+/g, "")] } = diagnostic;
    const file = files.get(diagnostic.file);
    const span = file?.lines.lineSpan(file.lines.positionAt(diagnostic.span.start).line);
    const line = file?.text.slice(span?.start, span?.end).trim().slice(0, MAX_COMPARED) ?? "";
    return missingNames.map((subject) => ({ diagnostic, line, what: `${rule} ${severity} ${subject.toLowerCase()}` }));
  });
}
