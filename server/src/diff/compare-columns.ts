// The differences between two versions of what one action writes to one table.
import { schemaColumnAt } from "../analysis/schema-columns";
import { columnNamed, joinPath, sameName } from "../graph/column-path";
import type { Column, ColumnRef, OpenStar, Output } from "../graph/model";
import { starsThatMayHave } from "../graph/stars";
import type { TableSchema } from "../resolve/catalog";
import { groupBy } from "../text/maps";
import { sortedUniqueBy } from "../text/order";
import type { Difference } from "./change";
import { isScalar } from "./compare-schemas";
import type { Fingerprint } from "./fingerprints";
import type { Meaning } from "./meaning";

export interface Version {
  readonly output: Output;
  readonly meaning: Meaning;
  readonly schema: TableSchema;
  /** Columns behind its open stars that are known to exist. */
  readonly unlisted: readonly string[];
  /** Whether a column of a source exists only in the other version. */
  readonly lacks: (source: ColumnRef) => boolean;
}

export type ColumnDifference = Pick<Difference, "kind" | "column" | "to" | "note">;

interface Named {
  readonly path: string;
  readonly fingerprint: Fingerprint;
}

export function compareColumns(before: Version, after: Version): ColumnDifference[] {
  const differences: ColumnDifference[] = [];
  const gone: Named[] = [];
  const fresh: Named[] = [];
  for (const name of namesOf(before, after)) {
    const [old, now] = [columnNamed(before.output.columns, name), columnNamed(after.output.columns, name)];
    if (old && now) {
      differences.push(...compareListed(before, old, after, now, ""));
      continue;
    }
    const [oldFingerprint, newFingerprint] = [fingerprintOf(before, after, name), fingerprintOf(after, before, name)];
    if (oldFingerprint === newFingerprint) continue;
    if (newFingerprint === undefined) gone.push({ path: name, fingerprint: oldFingerprint ?? "" });
    else if (oldFingerprint === undefined) fresh.push({ path: name, fingerprint: newFingerprint });
    else if (old && !isKnownSource(after, name))
      differences.push({ kind: "unknown", column: name, note: NOW_BEHIND_STAR });
    else if (now && !isKnownSource(before, name) && !isExcepted(after, name))
      fresh.push({ path: name, fingerprint: newFingerprint });
    else differences.push({ kind: "modified", column: name });
  }
  return [...differences, ...pairRenames(gone, fresh), ...compareStars(before, after)];
}

/** Whether the columns that both versions have stand in another order. */
export function isReordered(before: Output, after: Output): boolean {
  const shared = (output: Output, other: Output): string => {
    const names = new Set(other.columns.map(({ name }) => name.toLowerCase()));
    return output.columns
      .map(({ name }) => name.toLowerCase())
      .filter((name) => names.has(name))
      .join();
  };
  return shared(before, after) !== shared(after, before);
}

const NOW_BEHIND_STAR = "It now exists only if a table of unknown schema has it.";

function namesOf(...versions: Version[]): string[] {
  const names = versions.flatMap(({ output, unlisted }) => [
    ...unlisted,
    ...output.stars.flatMap(({ except }) => except),
    ...output.columns.map(({ name }) => name),
  ]);
  return sortedUniqueBy(names, (name) => name.toLowerCase());
}

/** Undefined where this version surely lacks the column. */
function fingerprintOf(version: Version, other: Version, name: string): Fingerprint | undefined {
  const { output, meaning } = version;
  if (columnNamed(output.columns, name)) return meaning.ofColumn({ table: output.table, column: name });
  // Where the other version lists the name beside the same star, the star does not have it: that would be twice.
  const beside = columnNamed(other.output.columns, name) ? starsThatMayHave(other.output, name) : [];
  const taken = new Set(beside.map((star) => starFingerprint(other, star)));
  const stars = starsThatMayHave(output, name).filter((star) => !taken.has(starFingerprint(version, star)));
  const sources = stars
    .flatMap(({ from }) => from)
    .map(({ table, column }) => ({ table, column: joinPath(column, name) }));
  if (sources.some(version.lacks)) return undefined;
  return stars.length > 0 ? sources.map((source) => meaning.ofSource(source)).join() : undefined;
}

function isKnownSource({ unlisted }: Version, name: string): boolean {
  return unlisted.some((known) => sameName(known, name));
}

function isExcepted({ output }: Version, name: string): boolean {
  return output.stars.length > starsThatMayHave(output, name).length;
}

function compareListed(before: Version, old: Column, after: Version, now: Column, parent: string): ColumnDifference[] {
  const named = ({ output, meaning }: Version, path: string): Named => ({
    path,
    fingerprint: meaning.ofColumn({ table: output.table, column: path }),
  });
  const path = joinPath(parent, now.name);
  const isScalarIn = ({ schema }: Version): boolean => isScalar(schemaColumnAt(schema, path));
  // A saved schema that denied the fields before is out of date, and tells nothing of this change.
  if (old.fields && !now.fields && isScalarIn(after) && !isScalarIn(before)) {
    const lost = old.fields.map(({ name }): ColumnDifference => ({ kind: "removed", column: joinPath(path, name) }));
    return [{ kind: "modified", column: path }, ...lost];
  }
  // A row that is taken as a struct has the same fingerprint under any names, so its fields are compared in any case.
  const [oldFields, newFields] = old.fields && now.fields ? [old.fields, now.fields] : [[], []];
  const lacking = (version: Version, fields: readonly Column[], others: readonly Column[]): Named[] =>
    fields.filter(({ name }) => !columnNamed(others, name)).map(({ name }) => named(version, joinPath(path, name)));
  const inFields = [
    ...oldFields.flatMap((field) => {
      const counterpart = columnNamed(newFields, field.name);
      return counterpart ? compareListed(before, field, after, counterpart, path) : [];
    }),
    ...pairRenames(lacking(before, oldFields, newFields), lacking(after, newFields, oldFields)),
  ];
  if (inFields.length > 0) return inFields;
  return named(before, path).fingerprint === named(after, path).fingerprint ? [] : [{ kind: "modified", column: path }];
}

/** A column is renamed when exactly one that went and one that came have the same meaning. */
function pairRenames(gone: readonly Named[], fresh: readonly Named[]): ColumnDifference[] {
  const goneByMeaning = groupBy(gone, ({ fingerprint }) => fingerprint);
  const freshByMeaning = groupBy(fresh, ({ fingerprint }) => fingerprint);
  const isPair = (fingerprint: Fingerprint): boolean =>
    goneByMeaning.get(fingerprint)?.length === 1 && freshByMeaning.get(fingerprint)?.length === 1;
  return [
    ...gone.map(({ path, fingerprint }): ColumnDifference => {
      const to = isPair(fingerprint) ? freshByMeaning.get(fingerprint)?.[0]?.path : undefined;
      return to === undefined ? { kind: "removed", column: path } : { kind: "renamed", column: path, to };
    }),
    ...fresh
      .filter(({ fingerprint }) => !isPair(fingerprint))
      .map(({ path }): ColumnDifference => ({ kind: "added", column: path })),
  ];
}

function compareStars(before: Version, after: Version): ColumnDifference[] {
  const fingerprint = (version: Version): string =>
    [
      ...version.output.stars.map((star) => starFingerprint(version, star)),
      ...version.meaning.ofStars(version.output.table),
    ].join();
  if (fingerprint(before) === fingerprint(after)) return [];
  return [
    { kind: "unknown", note: "A star over a table of unknown schema changed, so not all columns can be compared." },
  ];
}

function starFingerprint({ meaning }: Version, { from, pairedWith = [] }: OpenStar): Fingerprint {
  return [...from, ...pairedWith].map((source) => meaning.ofSource(source)).join();
}
