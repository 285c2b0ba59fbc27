// What can be typed at a cursor.
import type { ColumnRef } from "../../graph/model";
import type { VisibleName } from "../detail";
import { inputsOf } from "../model/fields";
import type { Column } from "../model/row";
import type { Value } from "../model/value";
import type { CursorPlace } from "../pass";
import type { Scope } from "../query/scope";
import { describeValue } from "./schema";

export function visibleAt(place: CursorPlace): VisibleName[] {
  if ("rows" in place) return place.rows.flatMap((row) => row.columns).flatMap((column) => visible(place.kind, column));
  const levels: Scope[] = [];
  for (let level: Scope | undefined = place.scope; level; level = level.parent) levels.push(level);
  const { session } = place.scope.context.state;
  if (place.kind === "table") {
    const names = [...levels.flatMap((level) => [...(level.relations?.values() ?? [])]), ...session.tables.values()];
    return [...new Set(names.map(({ name }) => name))].map((name) => ({ kind: "relation", name }));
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
  return [{ ...describeValue(name, value), kind, ...(owner && { owner }), ...(origin && { origin }) }];
}

/** The table column that a value is, where it has been passed on unchanged. */
function originOf(value: Value): ColumnRef | undefined {
  const seen = new Set<Value>();
  for (let next: Value | undefined = value; next && !seen.has(next);) {
    if (next.kind === "stored") return { table: next.table, column: next.column };
    seen.add(next);
    const inputs: readonly Value[] = next.kind === "passed" && next.via === "IDENTITY" ? inputsOf(next) : [];
    next = inputs.length === 1 ? inputs[0] : undefined;
  }
  return undefined;
}
