// How the columns of several rows are paired: by position, or by name.
import { addTo } from "../../text/maps";
import { memberOf } from "./fields";
import { column, keyOf, Row, valueOf, type Column, type Entry, type OpenStar } from "./row";
import { NOTHING, oneOf, struct, unknown, type Value } from "./value";

const UNPLACED = "Columns are paired by position with a star whose columns are not known.";
const MAYBE_ABSENT = "A table of unknown schema may or may not have this column.";

/** For each entry of `target`, the value that `source` has in that place. */
export function alignByPosition(target: Row, source: Row): Value[] {
  if (haveOneLayout(target, source)) return source.entries.map(valueOf);
  if (!target.open && !source.open) {
    return target.entries.map((_, at) => source.columns[at]?.value ?? unknown("The numbers of columns differ."));
  }
  const leading = Math.min(target.leading, source.leading);
  const trailing = Math.min(target.trailing, source.trailing);
  const rest = new Row(source.entries.slice(leading, source.entries.length - trailing));
  const anyOfRest = unknown(UNPLACED, rest.entries.map(valueOf));
  return target.entries.map((entry, at) => {
    const fromEnd = target.entries.length - at;
    const partner = at < leading ? source.entries[at] : fromEnd <= trailing ? source.entries.at(-fromEnd) : undefined;
    if (partner) return valueOf(partner);
    const namesakes = entry.kind === "column" && entry.name ? columnsNamed(rest, entry.name) : [];
    return namesakes.length > 0 ? unknown(UNPLACED, namesakes.map(valueOf)) : anyOfRest;
  });
}

/** Whether both rows are the star of one table and no more, so that they agree in names as well as in order. */
export function areSameStar(a: Row, b: Row): boolean {
  return haveOneLayout(a, b) && a.entries.every((entry) => entry.kind === "star" || entry.positionUnknown);
}

/** Two stars of one table line up, whatever its columns are. */
function haveOneLayout(a: Row, b: Row): boolean {
  return (
    a.entries.length === b.entries.length && a.entries.every((entry, at) => layoutOf(entry) === layoutOf(b.entries[at]))
  );
}

function layoutOf(entry: Entry | undefined): unknown {
  if (entry?.kind !== "star") return entry?.positionUnknown ? entry.key : "";
  const [origin] = entry.origins;
  return origin ? JSON.stringify([origin.table, keyOf(origin.column), [...entry.except.keys()].sort()]) : entry;
}

function columnsNamed(row: Row, name: string): readonly Column[] {
  const known = row.find(keyOf(name));
  return known.length > 0 ? known : row.starsFor(keyOf(name)).map((star) => memberOf(star, name));
}

export interface NamePairing {
  /** The columns of the result. */
  readonly names: readonly string[];
  /** Whether the open stars of that row surely hold any name of the result. */
  readonly holdsAll: (row: number) => boolean;
  readonly keepStars: boolean;
}

export function pairByName(rows: readonly Row[], { names, holdsAll, keepStars }: NamePairing): Row {
  const known = new Map<string, Column[]>();
  for (const row of rows) for (const each of row.columns) addTo(known, each.key, each);
  const open = rows.map((row, at) => ({ row, sure: holdsAll(at) })).filter(({ row }) => row.open);
  const columns = names.map((name) => {
    const lacking = open.filter(({ row }) => row.find(keyOf(name)).length === 0);
    const hidden = lacking.flatMap(({ row, sure }) => hiddenColumn(row, name, sure));
    return mergeColumns(name, [...(known.get(keyOf(name)) ?? []), ...hidden]);
  });
  return new Row(keepStars ? inPlace(rows[0], columns, mergeStars(open)) : columns);
}

/** Every column of every row, as when several statements fill one table. */
export function unionByName(rows: readonly Row[]): Row {
  return pairByName(rows, { names: namesOf(rows), holdsAll: () => true, keepStars: true });
}

/** Each name once, in the order and the spelling of its first appearance. */
export function namesOf(rows: readonly Row[]): string[] {
  const names = new Map<string, string>();
  for (const row of rows) for (const { key, name } of row.columns) if (!names.has(key)) names.set(key, name);
  return [...names.values()];
}

function hiddenColumn(row: Row, name: string, sure: boolean): Column[] {
  const members = columnsNamed(row, name);
  if (members.length === 0 || (sure && members.length === 1)) return [...members];
  return [{ ...column(name, unknown(MAYBE_ABSENT, members.map(valueOf))), positionUnknown: true }];
}

function mergeColumns(name: string, parts: readonly Column[]): Column {
  const symbols = [...new Set(parts.flatMap((part) => part.symbols))];
  const uncertain = parts.length > 0 && parts.every((part) => part.uncertain);
  return { ...column(name, parts.length > 0 ? oneOf(parts.map(valueOf)) : NOTHING, symbols), uncertain };
}

function mergeStars(open: readonly { row: Row; sure: boolean }[]): readonly OpenStar[] {
  const [first, ...others] = open;
  if (!first || others.length === 0) return first?.row.stars ?? [];
  const inStep = others.every(({ row }) => row.stars.length === first.row.stars.length);
  return first.row.stars.map((star, at) => {
    const parts = open.flatMap(({ row, sure }) =>
      inStep || row === first.row
        ? row.stars.slice(at, at + 1).map((part) => ({ part, sure }))
        : row.stars.map((part) => ({ part, sure: false })),
    );
    const values = parts.map(({ part, sure }) => {
      const value = struct(new Row([part]));
      return sure ? value : unknown(MAYBE_ABSENT, [value]);
    });
    return {
      ...star,
      of: oneOf(values),
      origins: [...new Set(parts.flatMap(({ part, sure }) => (sure ? part.origins : [])))],
      except: new Map([...star.except].filter(([key]) => parts.every(({ part }) => part.except.has(key)))),
      absent: star.absent?.filter((key) => parts.every(({ part }) => part.absent?.includes(key))),
    };
  });
}

/** Lays the merged columns and stars out as the first row has them, with any others behind. */
function inPlace(first: Row | undefined, columns: readonly Column[], stars: readonly OpenStar[]): Entry[] {
  if (!first?.open) return [...columns, ...stars];
  const unplaced = new Map(columns.map((each) => [each.key, each]));
  const remainingStars = [...stars];
  const entries = first.entries.flatMap((entry): Entry[] => {
    if (entry.kind === "star") return remainingStars.splice(0, 1);
    const merged = unplaced.get(entry.key);
    unplaced.delete(entry.key);
    return merged ? [{ ...merged, positionUnknown: entry.positionUnknown }] : [];
  });
  return [...entries, ...[...unplaced.values()].map((each) => ({ ...each, positionUnknown: true }))];
}
