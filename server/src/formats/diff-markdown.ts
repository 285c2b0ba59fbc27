// A diff as a pull request comment. Its lists are cut, since hosts limit a comment's length.
import type { Change, ProjectDiff } from "../diff/change";
import { sortedUniqueBy } from "../text/order";
import { affectedNames, describeChange, diffSummary, refreshText } from "./diff-text";
import { mermaidChart, type MermaidNode } from "./mermaid";
import { printable, type Namer } from "./terminal";

const MAX_ROWS = 50;
const MAX_NODES = 25;
const STYLES = {
  broken: "stroke:#d1242f,stroke-width:3px",
  changed: "stroke:#bf8700,stroke-width:3px",
  affected: "stroke-dasharray:4 3",
};

export function diffMarkdown(diff: ProjectDiff, base: string, nameOf: Namer): string {
  const breaking = diff.changes.filter((change) => change.breaking);
  const others = diff.changes.filter((change) => !change.breaking);
  const sections = [
    "## Lineage changes",
    escape(diffSummary(diff, base)),
    ...section(
      "Breaking",
      ["Action", "Change", "Still named by"],
      breaking.map((change) => row(change, nameOf)),
    ),
    ...section(
      "Changes",
      ["Action", "Change", "Affects"],
      others.map((change) => row(change, nameOf)),
    ),
    ...section(
      "Full refresh",
      ["Incremental table", "Need"],
      diff.fullRefresh.map((refresh) => [code(nameOf(refresh.action)), escape(refreshText(refresh))]),
    ),
    ...(diff.changes.length > 0 ? [`\`\`\`mermaid\n${chart(diff, nameOf)}\`\`\``] : []),
  ];
  return `${sections.join("\n\n")}\n`;
}

function row(change: Change, nameOf: Namer): string[] {
  const { action, breaking, breaks, affects, possiblyAffects, note } = change;
  const possibly = possiblyAffects.length > 0 && `possibly ${affectedNames(possiblyAffects, nameOf, code)}`;
  const reach = [affectedNames(breaking ? breaks : affects, nameOf, code), !breaking && possibly].filter(Boolean);
  return [code(nameOf(action)), describeChange({ ...change, note: note && escape(note) }, code), reach.join("; ")];
}

function section(title: string, headings: string[], rows: string[][]): string[] {
  if (rows.length === 0) return [];
  const table = [headings, headings.map(() => "---"), ...rows.slice(0, MAX_ROWS)].map(
    (cells) => `| ${cells.join(" | ")} |`,
  );
  return [`### ${title}`, table.join("\n"), ...(rows.length > MAX_ROWS ? [`And ${rows.length - MAX_ROWS} more.`] : [])];
}

/** What breaks and what broke it come first, in case not all fit. */
function chart({ changes, links }: ProjectDiff, nameOf: Namer): string {
  const nodes = new Map<string, MermaidNode>();
  const add = (id: string, className: keyof typeof STYLES, label: string = className): void => {
    if (nodes.size < MAX_NODES && !nodes.has(id)) nodes.set(id, { id, lines: [nameOf(id), label], className });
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
    .filter(({ from, to }) => from !== to);
  return mermaidChart(
    [...nodes.values()],
    sortedUniqueBy(edges, ({ from, to }) => `${from}\0${to}`),
    STYLES,
  );
}

/** A name that could end its code span or its table cell is written as escaped text instead. */
function code(name: string): string {
  return /^[^`|\\\p{Cc}]+$/u.test(name) ? `\`${name}\`` : escape(name);
}

/** Also `@`, so that a comment mentions no one. */
function escape(text: string): string {
  return printable(text)
    .replace(/[\\`*_[\]<>|&~$!]/g, "\\$&")
    .replaceAll("@", "@\u200B");
}
