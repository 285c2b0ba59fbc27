// Text that a person reads in a terminal.
import type { Snapshot } from "../analysis/snapshot";
import { lastPart } from "../graph/column-path";
import { groupBy } from "../text/maps";

export type Namer = (id: string) => string;

/** Names come from the project, and must not move the cursor or break the line. */
export function printable(line: string): string {
  return line.replace(/\r\n|\p{Cc}/gu, " ");
}

/** Names a BigQuery table by the last part of its id where that is unique, and all else by the whole id. */
export function shortNames({ graph }: Snapshot): Namer {
  const shortName = (id: string): string => (/[/:]/.test(id) ? id : lastPart(id));
  const ids = new Set([...graph.jobs.all.map(({ id }) => id), ...graph.jobs.externalTables()]);
  const namesakes = groupBy(ids, shortName);
  return (id) => (namesakes.get(shortName(id))?.length === 1 ? shortName(id) : id);
}

/** Each line made printable, and ended. */
export function terminalText(lines: readonly string[]): string {
  return lines.map((line) => `${printable(line)}\n`).join("");
}

/** A heading with its items indented below it, or nothing where there are none. */
export function section(heading: string, items: readonly string[]): string[] {
  return items.length > 0 ? [heading, ...items.map((item) => `  ${item}`)] : [];
}
