// A diff as every format tells it: one entry for each cause, the gravest first.
import type { Snapshot } from "../analysis/snapshot";
import type { Affected, Change, Edit, FullRefresh, ProjectDiff, RunPlan } from "../diff/change";
import { joinPath } from "../graph/column-path";
import type { CompileOptions } from "../project/compiler";
import { SEVERITIES } from "../rules/diagnostic";
import { getOrCreate, groupBy, uniqueBy } from "../text/maps";
import { compareText, sortedUniqueBy } from "../text/order";
import { counted } from "../text/plural";
import { capped, listed } from "../text/wording";
import { reportedDiagnostics, type Reported } from "./lint-report";
import { runCommand } from "./run-command";
import { shortNames, type Namer } from "./terminal";

export interface Review {
  readonly diff: ProjectDiff;
  readonly base: string;
  readonly nameOf: Namer;
  readonly entries: readonly ReviewEntry[];
  /** Errors first. */
  readonly findings: readonly Reported[];
  /** The tables that need a full refresh for the same reasons. */
  readonly refreshes: readonly { readonly tables: readonly Affected[]; readonly need: string }[];
  /** One command for all that is affected. */
  readonly run?: string;
  /** The same in the order of running, with the required full refreshes apart. */
  readonly runSteps: readonly string[];
  /** In place of those, for whoever also wants the full refreshes that are only advised. */
  readonly advisedSteps: readonly string[];
}

/** The changes that have one cause. In every list, assertions come last. */
export interface ReviewEntry extends Pick<Change, "loses" | "breaking" | "breaks" | "affects" | "possiblyAffects"> {
  readonly changes: readonly [Change, ...Change[]];
  readonly actions: readonly Affected[];
  readonly edits: readonly Edit[];
}

export interface Versions {
  readonly before: Snapshot;
  readonly after: Snapshot;
  /** What the user calls the older one. */
  readonly base: string;
  readonly flags?: CompileOptions;
}

/** Marks up a name, or escapes prose. */
export interface Markup {
  readonly name: (text: string) => string;
  readonly prose: (text: string) => string;
}

export const ADVISED_RUN = "Or, to compute the old rows anew as well:";

const PLAIN: Markup = { name: String, prose: String };
const MAX_SENTENCES = 6;
const MAX_COMMANDS_LENGTH = 5000;

export function reviewOf(diff: ProjectDiff, { before, after, base, flags }: Versions): Review {
  const isAssertion = (id: string): boolean => (after.action(id) ?? before.action(id))?.compiled.type === "assertion";
  const assertionsLast = <Item extends { readonly action: string }>(items: readonly Item[]): Item[] =>
    items.toSorted((a, b) => Number(isAssertion(a.action)) - Number(isAssertion(b.action)));
  const entries = [...groupBy(assertionsLast(diff.changes), ({ cause }) => cause).values()].flatMap(
    ([first, ...others]) => (first ? entryOf([first, ...others], assertionsLast) : []),
  );
  const findings = diff.findings.toSorted((a, b) => a.span.start - b.span.start);
  const options = { ...after.config.values.compile, ...flags };
  const command = (ids: readonly string[], fullRefresh?: boolean): string | undefined =>
    ids.length > 0 ? runCommand(ids, options, fullRefresh) : undefined;
  const commands = (steps: RunPlan["steps"]): string[] =>
    steps.flatMap(({ actions, fullRefresh }) => command(actions, fullRefresh) ?? []);
  return {
    diff,
    base,
    nameOf: shortNames(after),
    entries: entries.sort((a, b) => gravityOf(b) - gravityOf(a)),
    findings: reportedDiagnostics(
      after,
      groupBy(findings, ({ file }) => file),
    ).sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity)),
    refreshes: [...groupBy(diff.fullRefresh, describeRefresh)]
      .map(([need, alike]) => ({
        need,
        tables: alike.map(({ action }) => ({ action, file: after.action(action)?.file.path ?? "" })),
      }))
      .sort((a, b) => compareText(b.need, a.need)),
    run: command(diff.plan.actions),
    runSteps: commands(diff.plan.steps),
    advisedSteps: commands(diff.plan.advisedSteps),
  };
}

function entryOf(changes: ReviewEntry["changes"], ordered: (places: Affected[]) => Affected[]): ReviewEntry {
  const keyOf = ({ action, column = "" }: Affected | Change): string => `${action}\0${column}`;
  const own = new Set(changes.map(keyOf));
  const merged = (list: "breaks" | "affects" | "possiblyAffects", leftOut: ReadonlySet<string>): Affected[] =>
    ordered(
      sortedUniqueBy(
        changes.flatMap((change) => change[list]).filter((place) => !leftOut.has(keyOf(place))),
        keyOf,
      ),
    );
  const affects = merged("affects", own);
  // The actions that an include writes have the same edit, each with its own names in it.
  const areFew = changes.length <= 2;
  const placeOf = ({ before, after, run }: Edit): unknown => [
    before?.file,
    before?.line,
    after?.file,
    after?.line,
    run,
  ];
  const edits = new Map<string, Edit>();
  for (const edit of changes.flatMap((change) => change.edits ?? []))
    getOrCreate(edits, JSON.stringify(areFew ? edit : placeOf(edit)), () => edit);
  const lineOf = ({ before, after }: Edit): number => (after ?? before)?.line ?? 0;
  const fileOf = ({ before, after }: Edit): string => (after ?? before)?.file ?? "";
  return {
    changes,
    actions: uniqueBy(changes, ({ action }) => action).map(({ action, file }) => ({ action, file })),
    edits: [...edits.values()].sort((a, b) => compareText(fileOf(a), fileOf(b)) || lineOf(a) - lineOf(b)),
    loses: (changes.find(({ loses }) => loses === "protection") ?? changes.find(({ loses }) => loses))?.loses,
    breaking: changes.some(({ breaking }) => breaking),
    breaks: merged("breaks", new Set()),
    affects,
    possiblyAffects: merged("possiblyAffects", new Set([...own, ...affects.map(keyOf)])),
  };
}

function gravityOf({ loses, breaking }: ReviewEntry): number {
  return (loses === "protection" ? 4 : loses === "data" ? 2 : 0) + Number(breaking);
}

/** Whether the branch should not be merged as it is. */
export function failsReview({ diff, findings }: Review): boolean {
  return (
    diff.fault?.version === "after" ||
    diff.changes.some(({ breaking }) => breaking) ||
    findings.some(({ severity }) => severity === "error")
  );
}

export function headlineOf({ diff, base, entries, findings }: Review): string {
  if (diff.fault) {
    const which = diff.fault.version === "after" ? "The settings" : `The settings of ${base}`;
    return `${which} cannot be read, so nothing is compared. ${diff.fault.message}`;
  }
  const count = (length: number, singular: string, plural?: string): string[] =>
    length > 0 ? [counted(length, singular, plural)] : [];
  const news = ["error", "warning"].flatMap((kind) =>
    count(findings.filter(({ severity }) => severity === kind).length, `new ${kind}`),
  );
  const settings = count(diff.settings.length, "project setting").map((text) => `${text} changed`);
  if (entries.length === 0) {
    const others = [...news, ...settings];
    return others.length > 0
      ? `No action has changed since ${base}; ${others.join("; ")}.`
      : `Nothing that the project computes has changed since ${base}.`;
  }
  const actions = counted(new Set(diff.changes.map(({ action }) => action)).size, "action");
  const losses = (["protection", "data"] as const).flatMap((what) =>
    count(entries.filter(({ loses }) => loses === what).length, `loses ${what}`, `lose ${what}`),
  );
  const breaking = entries.filter((entry) => entry.breaking).length;
  // "None breaking" would read as "all is well" beside an error.
  const hasError = findings.some(({ severity }) => severity === "error");
  const verdict = breaking > 0 || !hasError ? [`${breaking || "none"} breaking`] : [];
  const parts = [`${counted(entries.length, "change")} in ${actions} since ${base}`, ...losses, ...verdict, ...news];
  return `${[...parts, ...settings].join("; ")}.`;
}

/** What some changes are, with those that differ only in their column or their action told in one sentence. */
export function describeChanges(changes: readonly Change[], markup = PLAIN): string {
  const alike = groupBy(changes, ({ kind, column, setting, note, to }) =>
    JSON.stringify([kind, column === undefined ? undefined : [to], setting, note]),
  );
  const sentences = [...new Set([...alike.values()].map((group) => describeAlike(group, markup)))];
  return capped(sentences, MAX_SENTENCES, (more) => `And ${more} more.`).join(" ");
}

function describeAlike(changes: readonly Change[], { name, prose }: Markup): string {
  const { kind, setting, note, to = "" } = changes[0] ?? { kind: "unknown" };
  const distinct = (key: "action" | "table" | "column"): string[] => [
    ...new Set(changes.flatMap((change) => change[key] ?? [])),
  ];
  const [actions, tables, columns] = [distinct("action"), distinct("table"), distinct("column")];
  const withNote = (sentence: string): string => (note ? `${sentence} ${prose(note)}` : sentence);
  if (setting) return withNote(`Its config changed: ${name(setting)}.`);
  if (note && columns.length + tables.length === 0) return prose(note);
  const within = tables.length > 0 ? ` in ${listed(tables.map(name))}` : "";
  if (kind === "rows") return `Which rows appear${within} has changed.`;
  const [noun, names] =
    columns.length > 0 ? ["Column", columns] : tables.length > 0 ? ["Table", tables] : ["", actions];
  const [s, is] = names.length > 1 ? ["s", "are"] : ["", "is"];
  const subject = noun ? `${noun}${s} ${listed(names.map(name))}${noun === "Column" ? within : ""}` : `The action${s}`;
  const verbs = {
    added: `${is} new`,
    removed: `${is} removed`,
    renamed: s ? `are renamed, ${name(actions[0] ?? "")} to ${name(to)} and so on` : `is renamed to ${name(to)}`,
    modified: `${is} modified`,
    unknown: "may have changed",
  };
  return withNote(`${subject} ${verbs[kind]}.`);
}

export function describeRefresh(refresh: FullRefresh): string {
  const guard = refresh.protected ? " It is protected, so Dataform will not refresh it until that is lifted." : "";
  return `${refresh.need}. ${refresh.reason}${guard}`;
}

export function describeRun({ diff: { plan }, runSteps }: Review): string {
  const spared =
    plan.spared > 0
      ? `That spares ${counted(plan.spared, "action")}, against running all dependents.`
      : "Running all dependents would take no more.";
  return `${counted(plan.actions.length, "action")} to run${runSteps.length > 1 ? ", in this order" : ""}. ${spared}`;
}

/** The commands, unless they would drown the rest of the report. */
export function commandsToShow({ runSteps, advisedSteps }: Review): {
  steps?: readonly string[];
  advised: readonly string[];
} {
  return runSteps.join().length > MAX_COMMANDS_LENGTH ? { advised: [] } : { steps: runSteps, advised: advisedSteps };
}

export function affectedNames(places: readonly Affected[], nameOf: Namer, limit: number, { name } = PLAIN): string {
  const names = places.slice(0, limit).map(({ action, column = "" }) => name(joinPath(nameOf(action), column)));
  return names.join(", ") + (places.length > limit ? ` and ${places.length - limit} more` : "");
}
