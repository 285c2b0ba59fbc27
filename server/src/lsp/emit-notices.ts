// What the editor says of an emit. The log and the command line have the terser lines of openlineage/summary.
import { isMap, isScalar } from "yaml";
import type { Snapshot } from "../analysis/snapshot";
import type { Delivery } from "../openlineage/delivery/deliver";
import type { Refusal } from "../openlineage/opt-out";
import type { Events } from "../openlineage/prepare";
import { totalOf } from "../openlineage/summary";
import { isMeantAsLineage, yamlOf } from "../project/settings";
import type { EmitNotice } from "../protocol/emit";
import { tableName } from "../semantics/display-names";
import { groupBy } from "../text/maps";
import { compareText } from "../text/order";
import { counted } from "../text/plural";
import { listed, sentence } from "../text/wording";
import type { AnalyzedProject } from "./convert";

const EVENT = "lineage event";

/** `outcome` starts the message, as in "Nothing was sent". */
export function refusalNotice({ project, snapshot }: AnalyzedProject, refusal: Refusal, outcome: string): EmitNotice {
  if (refusal.kind === "environment") {
    return { message: `${outcome}: OPENLINEAGE_DISABLED is true in the editor's environment.`, severity: "warning" };
  }
  const { kind, file } = refusal;
  const causes = {
    "opt-out": `this project has opted out of lineage in ${file}.`,
    invalid: `the lineage setting in ${file} is invalid, and may be meant as an opt-out.`,
    unreadable: `${file} cannot be read.`,
  };
  return {
    message: `${outcome}: ${causes[kind]}`,
    severity: kind === "opt-out" ? "warning" : "error",
    setting: { uri: project.uriOf(file), line: lineOfSetting(snapshot) },
  };
}

/** That of the first syntax error, or else of the key that is or resembles `lineage`. */
function lineOfSetting({ settings: { file } }: Snapshot): number {
  if (!file) return 0;
  const { errors, contents } = yamlOf(file);
  const keys = isMap(contents) ? contents.items.flatMap(({ key }) => (isScalar(key) ? key : [])) : [];
  const key = keys.find(({ value }) => value === "lineage" || isMeantAsLineage(String(value)));
  return file.lines.positionAt(errors[0]?.pos[0] ?? key?.range[0] ?? 0).line;
}

export function describeHeldBack(snapshot: Snapshot, { heldBack }: Events): string | undefined {
  const [first] = heldBack;
  if (!first) return undefined;
  const names = [...new Set(heldBack.map(({ name }) => tableName(snapshot, name)))];
  const whose = names.length > 1 ? `, for faults such as this in ${names[0]}` : "";
  return `Held back ${listed(names)}${whose}: ${sentence(first.cause)}`;
}

export function describeLeftOut(snapshot: Snapshot, { skippedKinds }: Events): string | undefined {
  const kinds = [...skippedKinds]
    .sort(([a], [b]) => compareText(a, b))
    .map(([kind, ids]) => `${counted(ids.length, kind)} (${namesOf(snapshot, ids)})`);
  return kinds.length > 0 ? `Left out, with nothing to report: ${kinds.join("; ")}.` : undefined;
}

/** `faults` are those that kept events from being tried. A cause comes first, since a notification may be cut short. */
export function deliveryNotice(
  snapshot: Snapshot,
  deliveries: readonly Delivery[],
  faults: readonly string[],
  isCancelled: boolean,
): EmitNotice {
  const byDestination = [...groupBy(deliveries, ({ destination }) => destination)];
  const failures = byDestination.flatMap(([destination, batches]) => describeLoss(snapshot, destination, batches));
  const successes = byDestination.flatMap(([destination, batches]) => {
    const sent = totalOf(batches, "sent");
    return sent > 0 ? `Sent ${counted(sent, EVENT)} to ${destination}.` : [];
  });
  const sentences = [...(isCancelled ? ["Cancelled."] : []), ...failures, ...faults, ...successes];
  const isFault = faults.length > 0 || deliveries.some((delivery) => causesOf(delivery).length > 0);
  return {
    message: sentences.join(" ") || "Nothing was sent.",
    severity: isFault ? "error" : failures.length > 0 ? "warning" : "info",
  };
}

function describeLoss(snapshot: Snapshot, destination: string, batches: readonly Delivery[]): string[] {
  const count = totalOf(batches, "undelivered");
  if (count === 0) return [];
  const [cause, ...others] = new Set(batches.flatMap(causesOf));
  const jobs = batches.flatMap(({ undeliveredJobs }) => undeliveredJobs);
  const notKept = batches.find((batch) => batch.notKept !== undefined)?.notKept;
  return [
    ...(cause === undefined ? [] : [sentence(cause.replace(/^(?!\w+:\/\/)./, (first) => first.toUpperCase()))]),
    ...(others.length > 0 ? [`The log has ${counted(others.length, "more cause")}.`] : []),
    `${counted(count, EVENT)}${jobs.length > 0 ? ` of ${namesOf(snapshot, jobs)}` : ""} did not reach ${destination}.`,
    notKept === undefined ? "The events are kept, to be resent." : `The events could not be kept: ${sentence(notKept)}`,
  ];
}

/** What stopped the delivery, and then the commonest. */
function causesOf({ stoppedBy, failures }: Delivery): string[] {
  const single = [...failures].sort(([, a], [, b]) => b - a).map(([cause]) => cause);
  return stoppedBy ? [stoppedBy.message, ...single] : single;
}

/** Built-in assertions come last: there are many, with long names. */
function namesOf(snapshot: Snapshot, ids: readonly string[]): string {
  const rank = (id: string): number => Number(snapshot.action(id)?.compiled.parent !== undefined);
  return listed([...new Set(ids)].sort((a, b) => rank(a) - rank(b)).map((id) => tableName(snapshot, id)));
}
