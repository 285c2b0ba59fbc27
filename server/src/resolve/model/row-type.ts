// The names and types of a row, as plain data.
import type { Field, Fields } from "../../types/type";
import type { Column, Row } from "./row";

/** With `columnsMayDiffer`, it may have other columns than the row says, in any place. */
export function fieldsOfRow(row: Row, columnsMayDiffer: boolean): Fields {
  const isSure = (column: Column): boolean => !column.uncertain;
  if (!columnsMayDiffer && !row.open && row.columns.every(isSure)) {
    return { columns: row.columns.map(({ name, value }) => ({ name, type: value.type })), open: false };
  }
  const placed = !columnsMayDiffer && row.columns.every(isSure);
  const [leading, trailingFrom] = [row.leading, row.entries.length - row.trailing];
  const columns = row.entries.flatMap((entry, at): Field | [] => {
    if (entry.kind === "star" || !isSure(entry)) return [];
    const field = { name: entry.name, type: entry.value.type };
    const isAnchored = placed && (at < leading || at >= trailingFrom);
    return isAnchored ? { ...field, anchor: at < leading ? "start" : "end" } : field;
  });
  const absent = placed ? absentNames(row) : [];
  return absent.length > 0 ? { columns, open: true, absent } : { columns, open: true };
}

function absentNames(row: Row): string[] {
  const [first] = row.stars;
  const keys = new Set([...(first?.except.keys() ?? []), ...(first?.absent ?? [])]);
  return [...keys].filter((key) => row.find(key).length === 0 && row.starsFor(key).length === 0).sort();
}
