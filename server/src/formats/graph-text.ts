import type { Snapshot } from "../analysis/snapshot";
import { joinPath, withFields } from "../graph/column-path";
import type { Column, ColumnRef, Job, OpenStar, Output, Source } from "../graph/model";
import { jobOfAction } from "../semantics/actions";
import { selectedActions, selectedLinkedActions, type Selection } from "../semantics/selectors";
import { coverageText } from "./coverage-text";
import { shortNames, terminalText, type Namer } from "./terminal";

const MAX_NAME_WIDTH = 32;

export function graphText(snapshot: Snapshot, selection?: Selection): string {
  const nameOf = shortNames(snapshot);
  const own = selectedActions(snapshot, selection).filter((action) => snapshot.anyAction(action.id) === action);
  const actions = [...own, ...selectedLinkedActions(snapshot, selection)].map((action) => {
    const joined = jobOfAction(snapshot, action);
    const where = joined.project === undefined ? "" : ` in ${joined.project}`;
    const kind = action.compiled.type.replace("_", " ") + where + (joined.stated ? " with stated lineage" : "");
    return jobLines(snapshot, joined, kind, nameOf);
  });
  const others = snapshot.outsideJobs
    .filter(({ id }) => selection?.has(id) ?? true)
    .map((job) => jobLines(snapshot, job, job.origin, nameOf));
  return [...[...actions, ...others].map(terminalText), coverageText(snapshot, selection)].join("\n");
}

function jobLines({ graph }: Snapshot, job: Job, kind: string, nameOf: Namer): string[] {
  const { id } = job;
  const described = new Set([id, ...job.outputs.map(({ table }) => table)]);
  const isConsumer = job.origin !== "dataform" && job.outputs.length === 0;
  const uses = isConsumer ? job.uses.map(({ table, column }) => joinPath(nameOf(table), column)) : [];
  const tables = (label: string, ids: readonly string[]): string[] =>
    ids.length > 0 ? [`  ${label} ${ids.map(nameOf).join(", ")}`] : [];
  return [
    `${id} (${kind}, ${job.file})`,
    ...tables("reads", job.reads),
    ...tables(
      "waits for",
      job.dependencies.filter((dependency) => !job.reads.includes(dependency)),
    ),
    ...(job.own ? outputLines({ ...job.own, columns: graph.columnsOf(id) }, nameOf) : []),
    ...job.outputs.flatMap((output) => [`  writes ${nameOf(output.table)}`, ...outputLines(output, nameOf)]),
    ...tables(
      "writes",
      job.writes.filter((table) => !described.has(table)),
    ),
    ...(uses.length > 0 ? [`  uses ${uses.join(", ")}`] : []),
    ...job.gaps.map(({ reason, message }) => `  gap (${reason}): ${message}`),
  ];
}

function outputLines({ columns, stars, influences }: Output, nameOf: Namer): string[] {
  const rows: [string, string][] = [
    ...[...withFields(columns)].map(({ column, path }): [string, string] => [path, columnText(column, nameOf)]),
    ...stars.map((star): [string, string] => ["*", starText(star, nameOf)]),
  ];
  if (influences.length > 0) rows.push(["(rows)", `<- ${sourcesText(influences, nameOf)}`]);
  const width = rows.reduce((widest, [name]) => Math.max(widest, Math.min(name.length, MAX_NAME_WIDTH)), 0);
  return rows.map(([name, text]) => `    ${name.padEnd(width)} ${text}`.trimEnd());
}

function columnText({ sources, fields, inferred, unknown }: Column, nameOf: Namer): string {
  const parts = [
    sources.length > 0 && !fields && `<- ${sourcesText(sources, nameOf)}`,
    inferred && "[inferred]",
    unknown && `[unknown: ${unknown}]`,
  ];
  return parts.filter(Boolean).join(" ");
}

function starText({ from, pairedWith = [], except, unknown }: OpenStar, nameOf: Namer): string {
  const starOf = ({ table, column }: ColumnRef): string => `${joinPath(nameOf(table), column)}.*`;
  const stars = [...from, ...pairedWith].map(starOf);
  const parts = [
    stars.length > 0 && `<- ${stars.join(", ")}`,
    except.length > 0 && `except ${except.join(", ")}`,
    unknown && `[unknown: ${unknown}]`,
  ];
  return parts.filter(Boolean).join(" ");
}

function sourcesText(sources: readonly Source[], nameOf: Namer): string {
  const describe = ({ table, column, subtype, masking, keys = [] }: Source): string => {
    const how = [
      subtype !== "IDENTITY" && subtype.toLowerCase().replace("_", " "),
      masking && "masked",
      ...keys.map((key) => `$.${key}`),
    ].filter(Boolean);
    return `${nameOf(table)}.${column}${how.length > 0 ? ` (${how.join(", ")})` : ""}`;
  };
  return sources.map(describe).join(", ");
}
