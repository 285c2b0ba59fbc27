// A diff for a terminal.
import type { Edit, Excerpt } from "../diff/change";
import { counted } from "../text/plural";
import { capped } from "../text/wording";
import {
  ADVISED_RUN,
  affectedNames,
  commandsToShow,
  describeChanges,
  describeRun,
  headlineOf,
  type Review,
  type ReviewEntry,
} from "./diff-review";
import { findingLine } from "./lint-text";
import { section, terminalText, type Namer } from "./terminal";

const MAX_NAMED = 8;
const MAX_EDITS = 8;
const MAX_FINDINGS = 20;

export function diffText(review: Review): string {
  const { diff, entries, findings, nameOf } = review;
  const blocks: string[][] = [];
  for (const entry of entries) {
    const heading = headingOf(entry, nameOf);
    if (blocks.at(-1)?.[0] !== heading) blocks.push([heading]);
    blocks.at(-1)?.push(...entryLines(entry, nameOf));
  }
  const refreshes = review.refreshes.map(({ tables, need }) => `${affectedNames(tables, nameOf, MAX_NAMED)}: ${need}`);
  const { steps = ["The command is long. `--format run` prints it."], advised } = commandsToShow(review);
  blocks.push(
    section("Project settings", diff.settings.flatMap(editLines)),
    section("New findings", capped(findings.map(findingLine), MAX_FINDINGS)),
    section("Full refresh", refreshes),
    section(describeRun(review), steps),
    section(ADVISED_RUN, advised),
    [headlineOf(review)],
  );
  return blocks.map(terminalText).filter(Boolean).join("\n");
}

/** The commands alone, for a shell. An advised full refresh is the user's choice, and so a comment. */
export function diffCommands({ runSteps, advisedSteps }: Review): string {
  const comments = advisedSteps.length > 0 ? [ADVISED_RUN, ...advisedSteps].map((line) => `# ${line}`) : [];
  return terminalText([...runSteps, ...comments]);
}

function headingOf({ actions, changes: [first] }: ReviewEntry, nameOf: Namer): string {
  return actions.length === 1
    ? `${first.action} (${first.file})`
    : `${counted(actions.length, "action")}: ${affectedNames(actions, nameOf, MAX_NAMED)}`;
}

function entryLines(entry: ReviewEntry, nameOf: Namer): string[] {
  const { changes, edits, loses, breaking } = entry;
  const lists = { breaks: entry.breaks, affects: entry.affects, "may affect": entry.possiblyAffects };
  const details = [
    ...edits.slice(0, MAX_EDITS).flatMap(editLines),
    ...(edits.length > MAX_EDITS ? [`and ${counted(edits.length - MAX_EDITS, "more edit")}`] : []),
    ...Object.entries(lists).flatMap(([label, places]) =>
      places.length > 0 ? `${label} ${affectedNames(places, nameOf, MAX_NAMED)}` : [],
    ),
  ];
  const flags = `${loses ? `LOSES ${loses.toUpperCase()}: ` : ""}${breaking ? "BREAKING: " : ""}`;
  return [`  ${flags}${describeChanges(changes)}`, ...details.map((line) => `    ${line}`)];
}

function editLines({ before, after, run }: Edit): string[] {
  const line = (sign: string, excerpt: Excerpt | undefined): string[] =>
    excerpt ? [`${sign} ${excerpt.text}  (${excerpt.file}:${excerpt.line}${run ? `, ${run} run only` : ""})`] : [];
  return [...line("-", before), ...line("+", after)];
}
