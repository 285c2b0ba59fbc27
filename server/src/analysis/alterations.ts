// The columns that other actions add to a table, rename or drop. Only an action that waits for them is sure to see that.
import { isDeepStrictEqual } from "node:util";
import { Waiting } from "../graph/waiting";
import type { SchemaColumn, TableSchema } from "../resolve/catalog";
import { keyOf } from "../resolve/model/row";
import type { ColumnChange } from "../resolve/resolution";
import { addTo, groupBy } from "../text/maps";
import { memoize } from "../text/memoize";
import type { AnalyzedAction } from "./analyzed-action";
import type { Roster } from "./roster";

/** What one action does to one table. */
interface Alteration {
  readonly action: string;
  /** Of the action and the table. */
  readonly key: string;
  readonly turn: number;
  readonly changes: readonly ColumnChange[];
}

/** An altered schema keeps its identity for as long as the schema and the changes do. */
const alteredVersionsOf = memoize<TableSchema, Map<string, { changes: readonly ColumnChange[]; schema: TableSchema }>>(
  () => new Map(),
);

export class Alterations {
  private readonly byTable = new Map<string, Alteration[]>();
  private readonly waiting: Waiting;

  constructor(roster: Roster) {
    this.waiting = new Waiting((id) => roster.itemsWith("id", id).flatMap(({ dependencies }) => dependencies));
  }

  get tables(): string[] {
    return [...this.byTable.keys()];
  }

  add(action: AnalyzedAction, turn: number): void {
    const all = changesBy(action);
    if (all.length === 0) return;
    for (const [table, changes] of groupBy(all, ({ table }) => table))
      addTo(this.byTable, table, { action: action.id, key: `${action.id}\0${table}`, turn, changes });
  }

  /** The table as it is when the reader runs. A change that the table's own action waits for is made before that. */
  seenBy(reader: string, readersTurn: number, table: string, schema: TableSchema): TableSchema {
    const alterations = this.byTable.get(table);
    if (!alterations) return schema;
    const { waiting } = this;
    const isSeen = ({ action, turn }: Alteration): boolean =>
      turn < readersTurn && waiting.waitsFor(reader, action) && !waiting.waitsFor(table, action);
    return alterations.filter(isSeen).reduce(altered, schema);
  }
}

export function changesBy({ compiled, resolution }: AnalyzedAction): readonly ColumnChange[] {
  return compiled.config.disabled ? [] : resolution.columnChanges;
}

/** Only an action's latest changes are kept, as each keystroke in it makes others. */
function altered(before: TableSchema, { key, changes }: Alteration): TableSchema {
  const versions = alteredVersionsOf(before);
  const kept = versions.get(key);
  if (kept?.changes === changes) return kept.schema;
  const schema = kept && isDeepStrictEqual(kept.changes, changes) ? kept.schema : withChanges(before, changes);
  versions.set(key, { changes, schema });
  return schema;
}

function withChanges(schema: TableSchema, changes: readonly ColumnChange[]): TableSchema {
  const placed: (SchemaColumn | undefined)[] = [...schema.columns];
  const places = new Map(schema.columns.map(({ name }, at) => [keyOf(name), at]));
  const absent = new Set(schema.absent);
  for (const { added, dropped } of changes) {
    const freed = dropped === undefined ? undefined : places.get(keyOf(dropped));
    if (freed !== undefined) placed[freed] = undefined;
    if (dropped !== undefined) {
      places.delete(keyOf(dropped));
      absent.add(keyOf(dropped));
    }
    if (!added || places.has(keyOf(added.name))) continue;
    absent.delete(keyOf(added.name));
    // A renamed column keeps its place.
    const place = freed ?? placed.length;
    placed[place] = added;
    places.set(keyOf(added.name), place);
  }
  const columns = placed.filter((column) => column !== undefined);
  if (!schema.open) return { columns, open: false };
  return {
    // Nothing tells where in an open table the change is.
    columns: columns.map((column) => (column.anchor === undefined ? column : { ...column, anchor: undefined })),
    open: true,
    absent: [...absent],
  };
}
