// The lineage of one table that an action writes, as plain data.
import type * as Graph from "../../graph/model";
import type { Source } from "../../graph/model";
import { sortedUniqueBy } from "../../text/order";
import { Budget, LimitError, limitMessage, LIMITS } from "../limits";
import { projectField, rowOf, UNKNOWN_FIELDS } from "../model/fields";
import type { Column, OpenStar, Row } from "../model/row";
import { templateOf, type Value } from "../model/value";
import type { TableState } from "../pass";
import type { WrittenTable } from "../resolution";
import { SourceFinder, type Sources } from "./sources";

/** Walks the columns of a table and the fields of its built structs, as far as the limits allow. */
export class TableWalk {
  /** The message of the limit that was passed, if one was. */
  limit: string | undefined;
  private readonly budget = new Budget();
  private readonly columns = new SourceFinder(this.budget, false);
  private readonly wholeTables = new SourceFinder(this.budget, true);
  private fieldsLeft = LIMITS.fields;

  sources(value: Value, wholeTables = false): Sources {
    try {
      return (wholeTables ? this.wholeTables : this.columns).sourcesOf(value);
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      this.limit ??= error.message;
      return { sources: [], candidates: [], unknown: error.message };
    }
  }

  /** The fields of a struct that the SQL builds, or merges by position with one that has other fields. */
  builtFields(value: Value, depth: number): readonly Column[] {
    if (templateOf(value)?.kind !== "struct" && !this.renamesFields(value)) return [];
    if (depth >= LIMITS.fieldDepth || this.fieldsLeft <= 0) {
      this.limit ??=
        this.fieldsLeft <= 0
          ? limitMessage("The table has", LIMITS.fields, "nested fields")
          : limitMessage("Structs are nested", LIMITS.fieldDepth, "deep");
      return [];
    }
    const { columns } = rowOf(value);
    this.fieldsLeft -= columns.length;
    return columns.map((field, at) => (field.name ? field : { ...field, name: `_field_${at + 1}` }));
  }

  /** Whether some field of a merged struct is not the field of that name in each of the struct's sources. */
  private renamesFields(value: Value): boolean {
    const template = value.mixed ? templateOf(value) : undefined;
    if (template?.kind !== "stored" || template.fields?.open !== false) return false;
    const whole = this.directPaths(value);
    return rowOf(value).columns.some(
      (field) =>
        this.directPaths(field.value).join() !== whole.map((path) => `${path}.${field.key}`).join() ||
        this.renamesFields(field.value),
    );
  }

  private directPaths(value: Value): string[] {
    const direct = this.sources(value).sources.filter((source) => !isIndirect(source));
    return direct.map(({ table, column }) => `${table} ${column.toLowerCase()}`);
  }
}

export function describeTable({ row, influence }: TableState, walk: TableWalk): WrittenTable {
  const columns = row.columns.map((column) => describeColumn(column, walk, 0));
  const rows = walk.sources(influence);
  let { sources: influences, candidates } = rows;
  const stars = starsWithPositions(row).map(([star, position]) => {
    const found = walk.sources(projectField(star.of, UNKNOWN_FIELDS), true);
    // An open star has no named column to carry its indirect sources, so they count as the table's.
    influences = union(influences, found.sources.filter(isIndirect));
    candidates = union(
      candidates,
      found.candidates.filter((source) => !isPaired(source) && source.column !== ""),
    );
    return describeStar(star, position, found);
  });
  return candidates.length > 0 ? { columns, stars, influences, candidates } : { columns, stars, influences };
}

function describeColumn({ name, value }: Column, walk: TableWalk, depth: number): Graph.Column {
  const { sources: found, candidates, unknown } = walk.sources(value);
  const fields = walk.builtFields(value, depth).map((field) => describeColumn(field, walk, depth + 1));
  // With its fields left out at a limit, a built struct would pass for a copy of each of their sources.
  const sources = fields.length === 0 && walk.limit && templateOf(value)?.kind === "struct" ? found.map(asPart) : found;
  if (fields.length === 0 && unknown === undefined) return { name, sources };
  return {
    name,
    sources,
    ...(fields.length > 0 && { fields }),
    ...(unknown !== undefined && { unknown }),
    ...(candidates.length > 0 && { candidates }),
  };
}

function describeStar(star: OpenStar, position: number, { sources, candidates, unknown }: Sources): Graph.OpenStar {
  const pairedWith = candidates.filter(isPaired).map(({ table, column }) => ({ table, column }));
  return {
    position,
    except: [...star.except.values()].sort(),
    from: sources.filter((source) => !isIndirect(source)),
    ...(pairedWith.length > 0 && { pairedWith }),
    ...(unknown !== undefined && { unknown }),
  };
}

function starsWithPositions(row: Row): [OpenStar, number][] {
  const stars: [OpenStar, number][] = [];
  if (row.open) row.entries.forEach((entry, at) => entry.kind === "star" && stars.push([entry, at - stars.length]));
  return stars;
}

const asPart = (source: Source): Source =>
  source.subtype === "IDENTITY" ? { ...source, subtype: "TRANSFORMATION" } : source;
const isIndirect = (source: Source): boolean => source.type === "INDIRECT";
const isPaired = (source: Source): boolean => source.type === "DIRECT" && source.column === "";

function union(a: Source[], b: readonly Source[]): Source[] {
  if (b.length === 0) return a;
  const keyOf = ({ table, column, type, subtype, keys = [] }: Source): string =>
    [table, column, type, subtype, ...keys].join("\n");
  return sortedUniqueBy([...a, ...b], keyOf);
}
