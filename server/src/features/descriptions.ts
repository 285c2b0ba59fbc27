// Hands the description of a column down to the columns that are plain copies of it.
import type { AnalyzedAction } from "../analysis/analyzed-action";
import type { Snapshot } from "../analysis/snapshot";
import { columnKey } from "../graph/column-path";
import type { ColumnRef } from "../graph/model";
import { definesTable } from "../project/action";
import { setColumns, type ColumnSetting } from "../project/column-edits";
import { stringText } from "../project/object-edits";
import { editableConfigOf } from "../semantics/action-sites";
import { agreed, copiedFrom, descriptionOn, nearestUpstream, schemaColumnOf } from "../semantics/column-notes";
import { schemaPathsOf } from "../semantics/column-search";
import type { TextEdit } from "../text/edit";
import { getOrCreate } from "../text/maps";
import { memoize } from "../text/memoize";
import { sortedUniqueBy } from "../text/order";

const MOST_ORIGINS = 5;

/** Where a column's value starts or, nearer than that, is described. */
interface Origin extends ColumnRef {
  readonly description: string | undefined;
}

export interface HandedDown extends ColumnRef {
  readonly description: string;
  readonly from: ColumnRef;
}

export interface DescriptionPlan {
  readonly actions: readonly { action: AnalyzedAction; columns: HandedDown[]; edits: TextEdit[] }[];
  /** Columns whose config cannot be edited. */
  readonly computed: readonly ColumnRef[];
  readonly disagreeing: readonly (ColumnRef & { readonly origins: readonly ColumnRef[] })[];
  /** Of the columns and fields of the actions that were looked at, before any edit. */
  readonly counts: { readonly columns: number; readonly described: number };
  /** The origins without a description whose description would cover most columns. */
  readonly wanted: readonly (ColumnRef & { readonly covers: number })[];
}

/** `actions` come each after those that it reads, so that no search goes further than one hop. */
export function planDescriptions(snapshot: Snapshot, actions: readonly AnalyzedAction[]): DescriptionPlan {
  const originsOf = originFinder(snapshot);
  const plan = { actions: [], computed: [], disagreeing: [] } as {
    [Key in "actions" | "computed" | "disagreeing"]: DescriptionPlan[Key][number][];
  };
  const counts = { columns: 0, described: 0 };
  const wanted = new Map<string, ColumnRef & { covers: number }>();
  for (const action of actions.filter(takesDescriptions)) {
    const handed: HandedDown[] = [];
    for (const path of schemaPathsOf(snapshot.schemaOf(action.id))) {
      const column = { table: action.id, column: path };
      counts.columns++;
      if (hasOwnDescription(action, path)) {
        counts.described++;
        continue;
      }
      const origins = originsOf(column);
      const described = origins.flatMap(({ description, ...from }) =>
        description ? { value: description, from } : [],
      );
      const { value, from } = agreed(described) ?? {};
      if (value && from) handed.push({ ...column, description: value, from });
      else if (described.length > 0) plan.disagreeing.push({ ...column, origins: described.map((each) => each.from) });
      else
        for (const { table, column } of origins)
          getOrCreate(wanted, columnKey({ table, column }), () => ({ table, column, covers: 0 })).covers++;
    }
    const config = handed.length > 0 ? editableConfigOf(action, snapshot) : undefined;
    const columns = handed.filter((each) => config && setColumns(config, [settingOf(each)]));
    const edits = config && columns.length > 0 ? setColumns(config, columns.map(settingOf)) : undefined;
    if (edits) plan.actions.push({ action, columns, edits });
    plan.computed.push(...handed.filter((each) => !edits || !columns.includes(each)));
  }
  const mostWanted = [...wanted.values()].sort((a, b) => b.covers - a.covers).filter(({ covers }) => covers > 1);
  return { ...plan, counts, wanted: mostWanted.slice(0, MOST_ORIGINS) };
}

function takesDescriptions({ compiled }: AnalyzedAction): boolean {
  const hasColumns = ["table", "view", "incremental", "materialized_view", "operations"].includes(compiled.type);
  return hasColumns && definesTable(compiled) && !compiled.failure;
}

const describedPaths = memoize(
  ({ compiled }: AnalyzedAction) =>
    new Set(
      compiled.config.columns.flatMap(({ path, description }) => (description ? path.join(".").toLowerCase() : [])),
    ),
);

function hasOwnDescription(action: AnalyzedAction, path: string): boolean {
  return describedPaths(action).has(path.toLowerCase());
}

function originFinder(snapshot: Snapshot): (column: ColumnRef) => Origin[] {
  const known = new Map<string, Origin[]>();
  const isArray = (column: ColumnRef): boolean => schemaColumnOf(snapshot, column)?.type.kind === "array";
  const read = (column: ColumnRef): Origin[] | undefined => {
    if (known.has(columnKey(column))) return known.get(columnKey(column));
    const description = descriptionOn(snapshot, column);
    const sources = copiedFrom(snapshot, column);
    // An element has the value of its array for lineage, but not its meaning.
    const isElement = sources.some(isArray) && !isArray(column);
    const isOrigin = description !== undefined || sources.length === 0 || isElement;
    return isOrigin ? [{ ...column, description }] : undefined;
  };
  const originsOf = (column: ColumnRef): Origin[] =>
    getOrCreate(known, columnKey(column), () => {
      const found = nearestUpstream(snapshot, [column], read).flatMap(({ value }) => value);
      return sortedUniqueBy(found, (origin) => origin.description ?? columnKey(origin));
    });
  return (column) => {
    // A table that only operations fill has no turn of its own, and all its readers would search through it.
    copiedFrom(snapshot, column).forEach(originsOf);
    return originsOf(column);
  };
}

function settingOf({ column, description }: HandedDown): ColumnSetting {
  return { path: column.split("."), key: "description", text: stringText(description) };
}
