// What can be typed at a cursor.
import type { ColumnRef } from "../../graph/model";
import { UNKNOWN } from "../../types/type";
import type { VisibleName } from "../detail";
import { copyChain } from "../model/fields";
import type { Column } from "../model/row";
import type { Value } from "../model/value";
import type { CursorPlace } from "../pass";
import type { Scope } from "../query/scope";

export function visibleAt(place: CursorPlace): VisibleName[] {
  if ("rows" in place) return place.rows.flatMap((row) => row.columns).flatMap((column) => visible(place.kind, column));
  const levels: Scope[] = [];
  for (let level: Scope | undefined = place.scope; level; level = level.parent) levels.push(level);
  const { session } = place.scope.context.state;
  if (place.kind === "table") {
    const names = [...levels.flatMap((level) => [...(level.relations?.values() ?? [])]), ...session.tables.values()];
    return [...new Set(names.map(({ name }) => name))].map((name) => ({ kind: "relation", name, type: UNKNOWN }));
  }
  const hidden = new Set<string>();
  const names = levels.flatMap((level) => {
    const own = namesOf(level).filter(({ name }) => !hidden.has(name.toLowerCase()));
    for (const { name } of own) hidden.add(name.toLowerCase());
    return own;
  });
  return [
    ...names,
    ...[...session.variables.values()]
      .filter(({ key }) => !hidden.has(key))
      .flatMap((variable) => visible("variable", variable)),
  ];
}

function namesOf({ rows, ranges, aliases, locals }: Scope): VisibleName[] {
  const owners = new Map<Column, string>();
  for (const { row, whole } of ranges.values())
    for (const column of row.columns) if (!owners.has(column)) owners.set(column, whole.name);
  const columns = rows.flatMap((row) => row.columns).filter(({ key }) => ranges.get(key)?.isValueTable !== true);
  const keys = new Set(columns.map(({ key }) => key));
  return [
    ...columns.flatMap((column) => visible("column", column, owners.get(column))),
    ...(aliases?.columns ?? []).filter(({ key }) => !keys.has(key)).flatMap((alias) => visible("column", alias)),
    ...[...ranges.values()]
      .filter(({ whole }) => !whole.name.includes("."))
      .flatMap(({ whole }) => visible("range_variable", whole)),
    ...[...(locals?.values() ?? [])].flatMap((local) => visible("variable", local)),
  ];
}

function visible(kind: VisibleName["kind"], { name, value }: Column, owner?: string): VisibleName[] {
  if (name === "") return [];
  const origin = originOf(value);
  return [{ name, type: value.type, kind, ...(owner && { owner }), ...(origin && { origin }) }];
}

/** The table column that a value is, where it has been passed on unchanged. */
function originOf(value: Value): ColumnRef | undefined {
  const last = [...copyChain(value)].at(-1);
  return last?.kind === "stored" ? { table: last.table, column: last.column } : undefined;
}
