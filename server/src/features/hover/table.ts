// The hover of an action, an outside table, or a star.
import type { AnalyzedAction } from "../../analysis/analyzed-action";
import { isUnresolved } from "../../analysis/job";
import type { Snapshot } from "../../analysis/snapshot";
import type { LineageSetting } from "../../project/settings";
import type { SchemaColumn } from "../../resolve/catalog";
import type { StarMention, TableMention } from "../../semantics/cursor";
import { columnName, kindName, tableName } from "../../semantics/display-names";
import { reportingOf } from "../../semantics/reporting";
import { counted } from "../../text/plural";
import { encloses } from "../../text/span";
import { shortTypeName } from "../../types/spelling";
import { UNKNOWN } from "../../types/type";
import { code, paragraphs, someOf, text } from "./markdown";
import { jobNames, usersOfTable } from "./users";

const MOST = { columns: 30, tables: 5 };

const WHILE_OFF: Record<LineageSetting, string | undefined> = {
  enabled: undefined,
  disabled: "the project has opted out of lineage",
  unset: "lineage is not enabled",
  invalid: undefined,
};

export function tableHover(snapshot: Snapshot, { ids }: TableMention): string {
  const [id = ""] = ids;
  if (ids.length > 1) return `**${counted(ids.length, "action")}**: ${someOf(ids, 2 * MOST.tables, code)}`;
  const action = snapshot.anyAction(id);
  const description = snapshot.descriptionOf(id);
  const writers = snapshot.graph.jobs.writersOf(id).filter((job) => job.id !== id);
  const [gap] = action?.job.gaps ?? [];
  return paragraphs([
    `**${code(id)}** ${action ? summaryOf(action) : "table that no action defines"}`,
    description && text(description),
    (!action || snapshot.anyDefinerOf(id)) && columnsText(snapshot, id),
    gap && `**Lineage incomplete.** ${text(gap.message)}`,
    writers.length > 0 && `Written by ${jobNames(snapshot, writers)}.`,
    usersOfTable(snapshot, id),
    `Catalog: ${action ? catalogText(snapshot, action) : "Dataform reports no link from a table that has no declaration."}`,
  ]);
}

export function starHover(snapshot: Snapshot, { action, at }: StarMention): string | undefined {
  const star = snapshot.detailOf(action).stars.find((each) => each.at.piece === at.piece && encloses(each.at, at));
  if (!star) return undefined;
  const { columns, isOpen } = star;
  const open = star.open.filter(({ table }) => !isUnresolved(table));
  const places = someOf(open, MOST.tables, (origin) => code(columnName(snapshot, origin)));
  const rest = places ? `columns of ${places}, whose schema is not known` : "columns that are not known";
  if (columns.length === 0) return `Expands to the ${rest}.`;
  return paragraphs([
    `Expands to **${counted(columns.length, "column")}**: ${someOf(columns, MOST.columns, typedName)}`,
    isOpen && `Also to any other ${rest}.`,
  ]);
}

function summaryOf({ compiled }: AnalyzedAction): string {
  const { tags, disabled } = compiled.config;
  const parts = [
    kindName(compiled) + (compiled.linked ? ` of the project ${code(compiled.linked.name)}` : ""),
    disabled && "disabled",
    tags.length > 0 && `tagged ${someOf(tags, MOST.tables, code)}`,
  ];
  return parts.filter(Boolean).join(", ");
}

function columnsText(snapshot: Snapshot, table: string): string {
  const { open } = snapshot.schemaOf(table);
  const typed = new Map(snapshot.schemaOf(table).columns.map((column) => [column.name.toLowerCase(), column]));
  const listed = snapshot.graph.columnsOf(table);
  const columns = listed.flatMap(({ name, inferred }) =>
    inferred ? [] : (typed.get(name.toLowerCase()) ?? { name, type: UNKNOWN }),
  );
  const inferred = listed.filter((column) => column.inferred);
  const known = `${counted(columns.length, open ? "known column" : "column")}: ${someOf(columns, MOST.columns, typedName)}`;
  return paragraphs([
    columns.length > 0 && known,
    inferred.length > 0 && `Inferred from its readers: ${someOf(inferred, MOST.columns, ({ name }) => code(name))}`,
    open && (columns.length > 0 ? "*It may have other columns.*" : "*Its schema is not known.*"),
  ]);
}

function typedName(column: SchemaColumn): string {
  const type = shortTypeName(column.type);
  return type ? `${code(column.name)} ${text(type)}` : code(column.name);
}

function catalogText(snapshot: Snapshot, action: AnalyzedAction): string {
  if (action.compiled.linked) return "its own project reports it.";
  const report = reportOf(snapshot, action);
  if (!report) return "Dataform reports nothing for it.";
  const reason = WHILE_OFF[snapshot.settings.lineage];
  return reason ? `nothing, since ${reason}. With it on, Dataform reports ${report}.` : `Dataform reports ${report}.`;
}

function reportOf(snapshot: Snapshot, { compiled }: AnalyzedAction): string | undefined {
  const { dependencies } = compiled;
  const inputs = someOf(dependencies, MOST.tables, (id) => code(tableName(snapshot, id)));
  switch (reportingOf(compiled)) {
    case "links":
      return inputs ? `${dependencies.length > 1 ? "links" : "a link"} from ${inputs}` : "the table, with no inputs";
    case "run":
      return "a process and a run, but no link, for want of `hasOutput`";
    case "input":
      return "it as an input of the actions that depend on it";
    case "nothing":
      return undefined;
  }
}
