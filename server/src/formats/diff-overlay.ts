// A diff as the graph view draws it.
import type { Snapshot } from "../analysis/snapshot";
import type { Affected, Change, Edit } from "../diff/change";
import { lastPart, sameName } from "../graph/column-path";
import type { Node } from "../graph/links";
import { nodeKey } from "../graph/links";
import {
  changesTitle,
  type ChangeOverlay,
  type ViewBreak,
  type ViewChange,
  type ViewEdit,
  type ViewEntry,
  type ViewReview,
} from "../protocol/changes";
import { locateAction } from "../semantics/locate";
import { groupBy } from "../text/maps";
import { sortedUniqueBy } from "../text/order";
import { START_OF_FILE } from "../text/span";
import { describeChanges, describeRefresh, describeRun, headlineOf, type Review } from "./diff-review";
import { placeOf } from "./view/steps";

type BreaksOf = (change: Change) => ViewBreak[];

export function diffOverlay(review: Review, after: Snapshot): ChangeOverlay {
  const { base, diff } = review;
  const { changes, fullRefresh, links } = diff;
  const title = changesTitle(base);
  if (diff.fault) return { title, base, fault: headlineOf(review), changes: [] };
  const breaksOf = breakFinder(review, after);
  const reached = (places: readonly Affected[], kind: ViewChange["kind"], more?: Partial<ViewChange>): ViewChange[] =>
    places.map(({ action, column }) => ({ node: action, column, kind, ...more }));
  // Where a node or a column gets several marks, it is drawn as the first.
  const marks = [
    ...changes.map((change) => markOf(change, breaksOf)),
    ...changes.flatMap(({ breaks, action, column }) =>
      reached(breaks, "affected", { breaking: true, note: `The change to ${column ?? action} breaks it.` }),
    ),
    ...fullRefresh.map((refresh): ViewChange => ({
      node: refresh.action,
      kind: "affected",
      note: `A full refresh is ${describeRefresh(refresh)}`,
    })),
    ...changes.flatMap(({ affects }) => reached(affects, "affected")),
    ...changes.flatMap(({ possiblyAffects }) => reached(possiblyAffects, "possiblyAffected")),
  ];
  const byPlace = groupBy(marks, ({ node, column }) => nodeKey({ table: node, column }));
  const drawnAs = newNames(changes);
  return {
    title,
    base,
    review: listOf(review, breaksOf),
    changes: [...byPlace.values()].flatMap(merged),
    links: links.map(({ from, to }) => ({ from: drawnAs(from), to: drawnAs(to) })),
  };
}

/** A broken job is shown at the finding that the change gave it or, without one, where it is defined. */
function breakFinder({ diff }: Review, after: Snapshot): BreaksOf {
  const byAction = groupBy(
    diff.findings.flatMap((finding) =>
      [finding.action, ...(finding.otherActions ?? [])].map((id) => ({ id, finding })),
    ),
    ({ id }) => id,
  );
  return ({ action, column = action, breaks }) =>
    breaks.flatMap(({ action: node, file }): ViewBreak[] => {
      const findings = (byAction.get(node) ?? []).map(({ finding }) => finding);
      const naming = findings.filter(({ missingNames }) =>
        missingNames?.some((name) => sameName(name, lastPart(column))),
      );
      const shown = naming.length > 0 ? naming : findings.filter(({ severity }) => severity === "error").slice(0, 1);
      if (shown.length > 0)
        return shown.map((finding) => ({ node, place: placeOf(after, finding), message: finding.message }));
      const broken = after.action(node);
      return [{ node, place: placeOf(after, broken ? locateAction(broken) : { file, span: START_OF_FILE }) }];
    });
}

function listOf(review: Review, breaksOf: BreaksOf): ViewReview {
  const entries = review.entries.map(({ changes, edits, loses }): ViewEntry => ({
    summary: describeChanges(changes),
    loses,
    subjects: [...groupBy(changes, ({ action }) => action).values()].flatMap(([first, ...others]) => {
      const mark = first && markOf(first, () => []);
      return mark ? { table: mark.node, column: others.length === 0 ? mark.column : undefined } : [];
    }),
    edits: edits.map(viewEdit),
    breaks: sortedUniqueBy(changes.flatMap(breaksOf), (broken) => JSON.stringify(broken)),
  }));
  const settings = review.diff.settings.map((change): ViewEntry => ({
    summary: `The project's setting ${change.setting} changed.`,
    subjects: [],
    edits: [viewEdit(change)],
    breaks: [],
  }));
  return {
    entries: [...entries.sort((a, b) => Math.sign(b.breaks.length) - Math.sign(a.breaks.length)), ...settings],
    findings: review.findings.flatMap(({ severity, message, file, line, column }) =>
      severity === "error" || severity === "warning" ? { severity, message, place: { file, line, column } } : [],
    ),
    refreshes: review.refreshes.map(({ tables, need }) => ({ tables: tables.map(({ action }) => action), need })),
    run: review.runSteps.length > 0 ? { summary: describeRun(review), commands: review.runSteps } : undefined,
  };
}

function viewEdit({ before, after, run }: Edit): ViewEdit {
  return {
    before: before?.text,
    after: after?.text,
    place: after && { file: after.file, line: after.line, column: 1 },
    run,
  };
}

/** What is renamed is followed under its old name, and drawn under its new one. */
function newNames(changes: readonly Change[]): (node: Node) => Node {
  const names = new Map(
    changes.flatMap(({ action, table = action, column, to }) => (to ? [[nodeKey({ table, column }), to]] : [])),
  );
  return ({ table: old, column }) => {
    const table = names.get(nodeKey({ table: old })) ?? old;
    return column === undefined ? { table } : { table, column: names.get(nodeKey({ table, column })) ?? column };
  };
}

function markOf(change: Change, breaksOf: BreaksOf): ViewChange {
  const { action, table, column, to, kind, breaking } = change;
  const renamed = column === undefined ? { node: to ?? action } : { node: table ?? action, column: to ?? column };
  const note = kind === "renamed" ? `Renamed from ${column ?? action}.` : describeChanges([change]);
  // A script that starts or stops writing some table is itself only modified.
  const isModified = kind === "unknown" || (table !== undefined && column === undefined && kind !== "rows");
  return {
    ...renamed,
    kind: isModified ? "modified" : kind,
    breaking,
    note,
    edits: change.edits?.map(viewEdit),
    breaks: breaksOf(change),
  };
}

function merged([first, ...others]: ViewChange[]): ViewChange[] {
  if (!first) return [];
  const all = [first, ...others];
  const note = [...new Set(all.flatMap((mark) => mark.note ?? []))].join(" ") || undefined;
  return [
    {
      ...first,
      breaking: all.some((mark) => mark.breaking),
      note,
      edits: all.flatMap((mark) => mark.edits ?? []),
      breaks: all.flatMap((mark) => mark.breaks ?? []),
    },
  ];
}
