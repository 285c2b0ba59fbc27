// One action as plain data. It is the JSON of `show`, so add to it but rename and remove nothing.
import type { AnalyzedAction } from "../analysis/analyzed-action";
import { schemaColumnNamed } from "../analysis/schema-columns";
import type { Snapshot } from "../analysis/snapshot";
import { joinPath } from "../graph/column-path";
import type { ActionType, SettingValue } from "../project/action";
import type { SchemaColumn } from "../resolve/catalog";
import { concerns } from "../rules/causes";
import type { DiagnosticsByFile } from "../rules/diagnostic";
import { notesOf } from "../semantics/column-notes";
import { locateAction } from "../semantics/locate";
import { groupBy } from "../text/maps";
import { exactTypeName } from "../types/spelling";
import { fieldsIn, UNKNOWN } from "../types/type";
import { reportedDiagnostics, type Reported } from "./lint-report";

export interface ActionReport {
  readonly version: 1;
  readonly id: string;
  readonly type: ActionType;
  readonly file: string;
  readonly line: number;
  readonly description?: string;
  readonly tags: readonly string[];
  readonly config: Readonly<Record<string, SettingValue | undefined>>;
  readonly columns: readonly ColumnReport[];
  /** There may be other columns. */
  readonly open: boolean;
  readonly upstream: readonly string[];
  readonly downstream: readonly string[];
  readonly findings: readonly Reported[];
}

export interface ColumnReport {
  readonly name: string;
  readonly type?: string;
  readonly description?: string;
  /** The column upstream whose description that is. */
  readonly describedAt?: string;
  readonly policyTags?: readonly string[];
  readonly inferred?: true;
  readonly fields?: readonly ColumnReport[];
}

export function actionReport(snapshot: Snapshot, diagnostics: DiagnosticsByFile, action: AnalyzedAction): ActionReport {
  const { id, compiled } = action;
  const { description, tags, columns: described, other, ...config } = compiled.config;
  const { graph } = snapshot;
  const schema = snapshot.schemaOf(id);
  const findings = [...diagnostics.values()].flat().filter((each) => concerns(snapshot, each, new Set([id])));
  return {
    version: 1,
    id,
    type: compiled.type,
    file: compiled.file,
    line: snapshot.files.lineOf(locateAction(action)),
    description: description ?? snapshot.descriptionOf(id),
    tags,
    config: { ...config, ...other },
    columns: (graph.jobs.get(id)?.own
      ? graph.columnsOf(id)
      : described.map(({ path }) => ({ name: path.join("."), inferred: undefined }))
    ).map(({ name, inferred }) => ({
      ...columnReport(snapshot, id, "", schemaColumnNamed(schema, name) ?? { name, type: UNKNOWN }),
      inferred,
    })),
    open: schema.open,
    upstream: graph.jobs.upstreamOf(id),
    downstream: graph.jobs.downstreamOf(id),
    findings: reportedDiagnostics(
      snapshot,
      groupBy(findings, ({ file }) => file),
    ),
  };
}

function columnReport(snapshot: Snapshot, table: string, parent: string, { name, type }: SchemaColumn): ColumnReport {
  const own = { table, column: joinPath(parent, name) };
  const { description, policyTags } = notesOf(snapshot, own, [own]);
  const fields = fieldsIn(type)?.columns ?? [];
  return {
    name,
    type: exactTypeName(type),
    description: description?.value,
    describedAt: description?.from && joinPath(description.from.table, description.from.column),
    policyTags: policyTags?.from ? undefined : policyTags?.value,
    fields: fields.length > 0 ? fields.map((field) => columnReport(snapshot, table, own.column, field)) : undefined,
  };
}
