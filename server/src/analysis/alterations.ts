// The columns that other actions add to a table, rename or drop. Only an action that waits for them is sure to see that.
import { sameName } from "../graph/column-path";
import type { CompiledAction } from "../project/action";
import type { TableSchema } from "../resolve/catalog";
import type { ColumnChange } from "../resolve/resolution";
import { breadthFirstIds } from "../text/breadth-first";
import { addTo, getOrCreate } from "../text/maps";
import { memoize } from "../text/memoize";
import type { AnalyzedAction } from "./analyzed-action";

interface Alteration {
  readonly action: string;
  readonly turn: number;
  readonly change: ColumnChange;
  readonly key: string;
}

/** An altered schema keeps its identity for as long as the schema and the changes do. */
const alteredVersionsOf = memoize<TableSchema, Map<string, TableSchema>>(() => new Map());

export class Alterations {
  private readonly byTable = new Map<string, Alteration[]>();
  private readonly waiting = new Map<string, Set<string>>();
  private dependents: Map<string, string[]> | undefined;

  constructor(private readonly actions: readonly CompiledAction[]) {}

  get exist(): boolean {
    return this.byTable.size > 0;
  }

  add(action: AnalyzedAction, turn: number): void {
    for (const change of changesBy(action))
      addTo(this.byTable, change.table, { action: action.id, turn, change, key: JSON.stringify(change) });
  }

  /** The table as it is when the reader runs. A change that the table's own action waits for is made before that. */
  seenBy(reader: string, readersTurn: number, table: string, schema: TableSchema): TableSchema {
    const isSeen = ({ action, turn }: Alteration): boolean =>
      turn < readersTurn && this.waitsFor(reader, action) && !this.waitsFor(table, action);
    const after = (before: TableSchema, { key, change }: Alteration): TableSchema =>
      getOrCreate(alteredVersionsOf(before), key, () => withChange(before, change));
    return this.byTable.get(table)?.filter(isSeen).reduce(after, schema) ?? schema;
  }

  private waitsFor(id: string, awaited: string): boolean {
    const waiting = getOrCreate(this.waiting, awaited, () => {
      const dependents = (this.dependents ??= dependentsById(this.actions));
      const visits = breadthFirstIds(dependents.get(awaited) ?? [], (each) => dependents.get(each) ?? []);
      return new Set([...visits].map(({ node }) => node));
    });
    return waiting.has(id);
  }
}

export function changesBy({ compiled, resolution }: AnalyzedAction): readonly ColumnChange[] {
  return compiled.config.disabled ? [] : resolution.columnChanges;
}

function dependentsById(actions: readonly CompiledAction[]): Map<string, string[]> {
  const dependents = new Map<string, string[]>();
  for (const { id, dependencies } of actions) for (const dependency of dependencies) addTo(dependents, dependency, id);
  return dependents;
}

function withChange(schema: TableSchema, { added, dropped }: ColumnChange): TableSchema {
  const placeOf = (name: string): number => schema.columns.findIndex((column) => sameName(column.name, name));
  const at = dropped === undefined ? -1 : placeOf(dropped);
  const fresh = added && placeOf(added.name) < 0 ? [added] : [];
  const columns = at < 0 ? [...schema.columns, ...fresh] : schema.columns.toSpliced(at, 1, ...fresh);
  if (!schema.open) return { columns, open: false };
  const absent = [...(schema.absent ?? []), ...(dropped === undefined ? [] : [dropped.toLowerCase()])];
  return {
    // Nothing tells where in an open table the change is.
    columns: columns.map((column) => (column.anchor === undefined ? column : { ...column, anchor: undefined })),
    open: true,
    absent: absent.filter((name) => name !== added?.name.toLowerCase()),
  };
}
