// How tables, columns, jobs and places are called in the editor and in messages.
import type { Snapshot } from "../analysis/snapshot";
import { joinPath } from "../graph/column-path";
import type { ColumnRef, Job } from "../graph/model";
import type { CompiledAction } from "../project/action";
import type { Location } from "../text/span";

const ORIGINS: Record<Job["origin"], string> = {
  dataform: "Dataform",
  openlineage: "imported from OpenLineage",
  cdap: "imported from CDAP",
  stated: "stated by hand",
};

/** The name that `ref()` takes where that is unique. A source keeps its dataset, or has its linked project, to say where it is from. */
export function tableName(snapshot: Snapshot, id: string): string {
  const { refTarget, type, linked } = snapshot.anyAction(id)?.compiled ?? {};
  if (linked && refTarget && type !== "declaration") return `${linked.name}/${refTarget.name}`;
  const isUnique = refTarget && snapshot.actionsMatching({ name: refTarget.name }).length === 1;
  if (isUnique && type !== "declaration") return refTarget.name;
  const project = `${snapshot.compiled.defaults.database}.`;
  return id.startsWith(project) ? id.slice(project.length) : id;
}

export function columnName(snapshot: Snapshot, { table, column }: ColumnRef): string {
  return joinPath(tableName(snapshot, table), column);
}

/** As in `definitions/orders.sqlx:12`. */
export function describePlace({ files }: Snapshot, place: Location): string {
  return `${place.file}:${files.lineOf(place)}`;
}

export function kindName({ type }: CompiledAction): string {
  if (type === "incremental") return "incremental table";
  return type === "operations" ? "operation" : type.replace("_", " ");
}

export function originName({ origin }: Job): string {
  return ORIGINS[origin];
}
