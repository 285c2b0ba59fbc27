// A diff as a pull request comment. Its lists are cut until it fits.
import type { Change, Edit, Excerpt, ProjectDiff } from "../diff/change";
import { fenceFor } from "../text/code-snippet";
import { sortedUniqueBy } from "../text/order";
import { counted } from "../text/plural";
import { clipped } from "../text/wording";
import {
  ADVISED_RUN,
  affectedNames,
  commandsToShow,
  describeChanges,
  describeRun,
  headlineOf,
  type Markup,
  type Review,
  type ReviewEntry,
} from "./diff-review";
import { mermaidChart, type MermaidNode } from "./mermaid";
import { printable, type Namer } from "./terminal";

/** By this line a CI job finds the comment that it wrote before. */
const MARKER = "<!-- sqlx-lineage diff -->";
/** GitHub takes 65,536 characters, which it may count in bytes. */
const MAX_BYTES = 60_000;
const MAX_NAME = 200;
const MAX_PROSE = 1000;
const MAX_NODES = 25;
const MAX_EDGES = 100;
const STYLES = {
  broken: "stroke:#d1242f,stroke-width:3px",
  changed: "stroke:#bf8700,stroke-width:3px",
  affected: "stroke-dasharray:4 3",
};
const MARKUP: Markup = { name: code, prose: escape };

interface Limits {
  readonly rows: number;
  readonly names: number;
  readonly edits: number;
}

const LIMITS: readonly Limits[] = [
  { rows: 50, names: 8, edits: 4 },
  { rows: 25, names: 4, edits: 2 },
  { rows: 10, names: 3, edits: 1 },
  { rows: 3, names: 2, edits: 1 },
];

export function diffMarkdown(review: Review): string {
  const opening = ["## Lineage changes", escape(headlineOf(review))];
  const joined = (sections: string[]): string => `${[...opening, ...sections, MARKER].join("\n\n")}\n`;
  for (const limits of LIMITS) {
    const comment = joined([...tables(review, limits), ...commands(review), ...diagram(review)]);
    if (Buffer.byteLength(comment) <= MAX_BYTES) return comment;
  }
  return joined(["The rest is too long for a comment. `sqlx-lineage diff` prints it."]);
}

function tables({ diff, entries, findings, refreshes, nameOf }: Review, limits: Limits): string[] {
  const table = <Item>(
    title: string,
    headings: string[],
    items: readonly Item[],
    cellsOf: (item: Item) => string[],
  ): string[] => {
    if (items.length === 0) return [];
    const rows = [headings, headings.map(() => "---"), ...items.slice(0, limits.rows).map(cellsOf)];
    const more = items.length > limits.rows ? [`And ${items.length - limits.rows} more.`] : [];
    return [`### ${title}`, rows.map((cells) => `| ${cells.join(" | ")} |`).join("\n"), ...more];
  };
  const ofEntries = (title: string, reach: string, isListed: (entry: ReviewEntry) => boolean): string[] =>
    table(title, ["Action", "Change", reach, "Before and after"], entries.filter(isListed), (entry) =>
      entryCells(entry, nameOf, limits),
    );
  return [
    ...ofEntries("Lost protection or data", "Affects", ({ loses }) => !!loses),
    ...ofEntries("Breaking", "Breaks", ({ loses, breaking }) => !loses && breaking),
    ...table("New findings", ["Place", "Severity", "Finding"], findings, ({ file, line, severity, message, rule }) => [
      code(`${file}:${line}`),
      severity,
      `${escape(message)} (${code(rule)})`,
    ]),
    ...ofEntries("Changes", "Affects", ({ loses, breaking }) => !loses && !breaking),
    ...table("Project settings", ["Setting", "Before and after"], diff.settings, (change) => [
      code(change.setting),
      editLines(change).join("<br>"),
    ]),
    ...table("Full refresh", ["Incremental table", "Need"], refreshes, ({ tables, need }) => [
      affectedNames(tables, nameOf, limits.names, MARKUP),
      escape(need),
    ]),
  ];
}

function entryCells(entry: ReviewEntry, nameOf: Namer, limits: Limits): string[] {
  const { actions, changes, edits, loses, breaking, breaks, affects, possiblyAffects } = entry;
  const names = (places: ReviewEntry["affects"], prefix = ""): string[] =>
    places.length > 0 ? [prefix + affectedNames(places, nameOf, limits.names, MARKUP)] : [];
  const reach = breaking
    ? names(breaks, loses ? "**breaks** " : "")
    : [...names(affects), ...names(possiblyAffects, "possibly ")];
  const more = edits.length > limits.edits ? [`and ${counted(edits.length - limits.edits, "more edit")}`] : [];
  return [
    names(actions).join(),
    describeChanges(changes, MARKUP),
    reach.join("; "),
    [...edits.slice(0, limits.edits).flatMap(editLines), ...more].join("<br>"),
  ];
}

function editLines({ before, after, run }: Edit): string[] {
  const line = (sign: string, excerpt: Excerpt | undefined, hasPlace: boolean): string[] => {
    if (!excerpt) return [];
    const place = `${escape(`${excerpt.file}:${excerpt.line}`)}${run ? `, ${run} run only` : ""}`;
    return [`${sign} ${codeSpan(excerpt.text)}${hasPlace ? ` (${place})` : ""}`];
  };
  return [...line("−", before, !after || before?.file !== after.file), ...line("+", after, true)];
}

function commands(review: Review): string[] {
  if (review.runSteps.length === 0) return [];
  const { steps, advised } = commandsToShow(review);
  const block = (lines: readonly string[]): string => {
    const text = lines.map(printable).join("\n");
    const fence = fenceFor(text, 3);
    return `${fence}sh\n${text}\n${fence}`;
  };
  return [
    "### Run only what changed",
    describeRun(review),
    steps ? block(steps) : "The command is too long for a comment. `sqlx-lineage diff --format run` prints it.",
    ...(advised.length > 0 ? [ADVISED_RUN, block(advised)] : []),
  ];
}

function diagram({ diff, nameOf }: Review): string[] {
  return diff.changes.length > 0 ? [`\`\`\`mermaid\n${chart(diff, nameOf)}\`\`\``] : [];
}

/** What breaks and what broke it come first, in case not all fit. */
function chart({ changes, links }: ProjectDiff, nameOf: Namer): string {
  const nodes = new Map<string, MermaidNode>();
  const add = (id: string, className: keyof typeof STYLES, label: string = className): void => {
    if (nodes.size < MAX_NODES && !nodes.has(id))
      nodes.set(id, { id, lines: [clipped(nameOf(id), MAX_NAME), label], className });
  };
  const addChanged = ({ action, kind, column }: Change): void =>
    add(action, "changed", column || kind === "rows" ? "changed" : kind);
  for (const change of changes.filter(({ breaking }) => breaking)) {
    addChanged(change);
    for (const { action } of change.breaks) add(action, "broken");
  }
  changes.forEach(addChanged);
  for (const { action } of changes.flatMap(({ affects }) => affects)) add(action, "affected");

  // A script stands between what it reads and the other tables that it writes.
  const edges = links
    .flatMap(({ from, to, job }) => [
      { from: from.table, to: job },
      { from: job, to: to.table },
    ])
    .filter(({ from, to }) => from !== to && nodes.has(from) && nodes.has(to));
  return mermaidChart(
    [...nodes.values()],
    sortedUniqueBy(edges, ({ from, to }) => `${from}\0${to}`).slice(0, MAX_EDGES),
    STYLES,
  );
}

/** A name that could end its code span or its table cell is written as escaped text instead. */
function code(whole: string): string {
  const name = clipped(whole, MAX_NAME);
  return /^[^`|\\\p{Cc}]+$/u.test(name) ? `\`${name}\`` : escape(name);
}

/** A table takes `\|` for a bar even in a code span, which leaves no sure way to write a backslash before one. */
function codeSpan(sql: string): string {
  if (sql.includes("\\|")) return escape(sql);
  const fence = fenceFor(sql, 1);
  const padding = sql.includes("`") ? " " : "";
  return `${fence}${padding}${printable(sql).replaceAll("|", "\\|")}${padding}${fence}`;
}

/** Also `@`, so that a comment mentions no one. */
function escape(text: string): string {
  return printable(clipped(text, MAX_PROSE))
    .replace(/[\\`*_[\]<>|&~$!]/g, "\\$&")
    .replaceAll("@", "@\u200B");
}
