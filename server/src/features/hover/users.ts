// Who uses a table or a column.
import type { Snapshot } from "../../analysis/snapshot";
import type { ColumnRef, Job } from "../../graph/model";
import { jsonKeysOf } from "../../semantics/column-search";
import { originName, tableName } from "../../semantics/display-names";
import { sortedUniqueBy } from "../../text/order";
import { counted } from "../../text/plural";
import { code, someOf } from "./markdown";

const MOST_NAMED = 3;
const MOST_KEYS = 20;

/** Those that name the column, and those to which a star passes it. */
export function usersOfColumn(snapshot: Snapshot, column: ColumnRef): string {
  const { graph } = snapshot;
  const byEdge = graph.edgesFrom(column).filter(({ possible }) => !possible);
  const jobs = [...graph.jobsNaming(column), ...byEdge.flatMap(({ job }) => graph.jobs.get(job) ?? [])];
  const keys = jsonKeysOf(snapshot, column);
  const keysText = keys.length > 0 ? ` JSON keys that are read: ${someOf(keys, MOST_KEYS, code)}.` : "";
  return usersText(snapshot, column.table, jobs) + keysText;
}

export function usersOfTable(snapshot: Snapshot, id: string): string {
  const { jobs } = snapshot.graph;
  return usersText(snapshot, id, [...jobs.dependentsOf(id), ...jobs.readersOf(id)]);
}

export function jobNames(snapshot: Snapshot, jobs: readonly Job[]): string {
  return someOf(jobs, MOST_NAMED, (job) =>
    job.origin === "dataform" ? code(tableName(snapshot, job.id)) : `${code(job.id)} *(${originName(job)})*`,
  );
}

/** A table's built-in assertions are part of its own config, so they do not count. */
function usersText(snapshot: Snapshot, table: string, jobs: readonly Job[]): string {
  const others = jobs.filter(({ id }) => id !== table && snapshot.anyAction(id)?.compiled.parent !== table);
  const users = sortedUniqueBy(others, ({ id }) => id);
  const actions = users.filter(({ origin }) => origin === "dataform");
  const outside = users.filter(({ origin }) => origin !== "dataform");
  const inProject = `Used by ${counted(actions.length, "action")}${actions.length > 0 ? `: ${jobNames(snapshot, actions)}` : ""}.`;
  return outside.length > 0 ? `${inProject} Outside the project: ${jobNames(snapshot, outside)}.` : inProject;
}
