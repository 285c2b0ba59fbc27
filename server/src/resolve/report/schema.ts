// A row as plain data, for the actions that read it.
import type { SchemaColumn, TableSchema } from "../catalog";
import { LIMITS } from "../limits";
import { rowOf } from "../model/fields";
import type { Column, Row } from "../model/row";
import { templateOf, type Value } from "../model/value";

/** With `columnsMayDiffer`, it may have other columns than the row says, in any place. */
export function schemaOf(row: Row, columnsMayDiffer: boolean): TableSchema {
  return describeRow(row, columnsMayDiffer, 0, { fields: LIMITS.fields });
}

export function describeValue(name: string, value: Value): SchemaColumn {
  return describe(name, value, 0, { fields: LIMITS.fields });
}

interface Allowance {
  fields: number;
}

type Writable<T> = { -readonly [K in keyof T]: T[K] };

function describeRow(row: Row, columnsMayDiffer: boolean, depth: number, left: Allowance): TableSchema {
  const isSure = (column: Column): boolean => !column.uncertain;
  if (!columnsMayDiffer && !row.open && row.columns.every(isSure)) {
    return { columns: row.columns.map(({ name, value }) => describe(name, value, depth, left)), open: false };
  }
  const placed = !columnsMayDiffer && row.columns.every(isSure);
  const [leading, trailingFrom] = [row.leading, row.entries.length - row.trailing];
  const columns = row.entries.flatMap((entry, at) => {
    if (entry.kind === "star" || !isSure(entry)) return [];
    const described = describe(entry.name, entry.value, depth, left);
    if (placed && (at < leading || at >= trailingFrom)) described.anchor = at < leading ? "start" : "end";
    return described;
  });
  const absent = placed ? absentNames(row) : [];
  return absent.length > 0 ? { columns, open: true, absent } : { columns, open: true };
}

function absentNames(row: Row): string[] {
  const [first] = row.stars;
  const keys = new Set([...(first?.except.keys() ?? []), ...(first?.absent ?? [])]);
  return [...keys].filter((key) => row.find(key).length === 0 && row.starsFor(key).length === 0).sort();
}

function describe(name: string, value: Value, depth: number, left: Allowance): Writable<SchemaColumn> {
  const described: Writable<SchemaColumn> = { name };
  if (value.type.name) described.type = value.type.name;
  else if (value.type.flat) described.flat = true;
  if (value.type.repeated) described.repeated = true;
  const template = templateOf(value);
  if (template?.kind === "stored" && !(value.mixed && template.fields)) {
    if (template.fields) described.fields = template.fields;
  } else if (template && depth < LIMITS.fieldDepth && left.fields > 0) {
    const row = rowOf(value);
    left.fields -= row.columns.length;
    described.fields = describeRow(row, false, depth + 1, left);
  }
  return described;
}
