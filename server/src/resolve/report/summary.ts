// Turns a finished pass into a resolution, which holds no tree and no value.
import { compareColumnRefs } from "../../graph/column-path";
import type { ColumnRef } from "../../graph/model";
import { compareText, sortedDistinct, sortedUniqueBy } from "../../text/order";
import { UNKNOWN_SCHEMA, type TableSchema } from "../catalog";
import type { Pass } from "../pass";
import type { Resolution, SqlGap, SqlSpan, WrittenTable } from "../resolution";
import { withoutFollowOns } from "../validity/follow-on";
import { schemaOf } from "./schema";
import { describeTable, TableWalk } from "./written-table";

const NOTHING_WRITTEN: WrittenTable = { columns: [], stars: [], influences: [] };

/** The action's own table as its readers see it. */
export function ownSchema(pass: Pass): TableSchema {
  const state = pass.self === undefined ? undefined : pass.written.get(pass.self);
  return state ? schemaOf(state.row, !state.defined || state.columnsMayDiffer || pass.damaged) : UNKNOWN_SCHEMA;
}

export function summarize(pass: Pass): Resolution {
  const walk = new TableWalk();
  const state = pass.self === undefined ? undefined : pass.written.get(pass.self);

  const { columns, stars, influences, candidates } = state ? describeTable(state, walk) : NOTHING_WRITTEN;
  const outputs = [...pass.written]
    .filter(([table]) => table !== pass.self)
    .sort(([a], [b]) => compareText(a, b))
    .map(([table, written]) => ({ table, ...describeTable(written, walk) }));
  const limits: SqlGap[] = walk.limit
    ? [{ reason: "limit", message: walk.limit, at: { piece: 0, start: 0, end: 0 } }]
    : [];
  const problems = withoutFollowOns(pass);
  const resolution = {
    columns,
    stars,
    influences,
    schema: ownSchema(pass),
    reads: inTextOrder(pass.reads, ({ table }) => table),
    writes: inTextOrder(pass.writes, ({ table, how }) => `${how} ${table}`),
    outputs,
    columnChanges: pass.columnChanges,
    uses: distinctColumns(pass.uses),
    routines: sortedUniqueBy(pass.routines.values(), ({ id }) => id),
    calls: [...pass.calls].sort(),
    gaps: inTextOrder([...pass.gaps, ...limits], ({ message }) => message),
    problems: inTextOrder(problems, ({ message }) => message),
    warnings: pass.damaged ? [] : inTextOrder(pass.warnings, ({ message }) => message),
  };
  return candidates ? { ...resolution, candidates } : resolution;
}

/** The resolution of an action about which nothing could be found out. */
export function unresolved(message: string): Resolution {
  const gaps: SqlGap[] = [{ reason: "limit", message, at: { piece: 0, start: 0, end: 0 } }];
  return {
    ...NOTHING_WRITTEN,
    schema: UNKNOWN_SCHEMA,
    reads: [],
    writes: [],
    outputs: [],
    columnChanges: [],
    uses: [],
    routines: [],
    calls: [],
    gaps,
    problems: [],
    warnings: [],
  };
}

export function compareSpans(a: SqlSpan, b: SqlSpan): number {
  return a.piece - b.piece || a.start - b.start || a.end - b.end;
}

/** A routine's body is resolved at every call, so one finding may have been made several times. */
function inTextOrder<T extends { readonly at: SqlSpan }>(findings: T[], keyOf: (finding: T) => string): T[] {
  return sortedDistinct(findings, (a, b) => compareSpans(a.at, b.at) || compareText(keyOf(a), keyOf(b)));
}

export function distinctColumns(columns: Iterable<ColumnRef>): ColumnRef[] {
  return sortedDistinct([...columns], compareColumnRefs).map(({ table, column }) => ({ table, column }));
}
