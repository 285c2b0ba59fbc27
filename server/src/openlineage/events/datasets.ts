import { isDeepStrictEqual } from "node:util";
import type { Snapshot } from "../../analysis/snapshot";
import { joinPath, topLevelName } from "../../graph/column-path";
import type { ColumnRef } from "../../graph/model";
import type { ActionType, CompiledAction } from "../../project/action";
import type { SchemaColumn } from "../../resolve/catalog";
import { descriptionOn } from "../../semantics/column-notes";
import { getOrCreate } from "../../text/maps";
import { shortTypeName } from "../../types/spelling";
import { fieldsIn } from "../../types/type";
import { facet, type Dataset, type Facet, type Facets, type SchemaField } from "../spec";
import { flattenFields, PARTIAL_SCHEMA } from "./catalog-form";
import type { ColumnNames } from "./column-names";
import { datasetName } from "./dataset-name";
import type { EventContext } from "./options";
import { tagsOf } from "./tags";
import type { VariableMask } from "./variable-mask";

/** What an operation creates, or what a declaration stands for, is not known. */
const DATASET_TYPES: Partial<Record<ActionType, object>> = {
  table: { datasetType: "TABLE" },
  incremental: { datasetType: "TABLE", subType: "INCREMENTAL" },
  data_preparation: { datasetType: "TABLE" },
  view: { datasetType: "VIEW" },
  materialized_view: { datasetType: "VIEW", subType: "MATERIALIZED" },
  assertion: { datasetType: "VIEW", subType: "ASSERTION" },
  property_graph: { datasetType: "PROPERTY_GRAPH" },
};

/** Without a type, Marquez adds a field again at every event, and OpenMetadata refuses the event. */
const UNKNOWN_TYPE = "UNKNOWN";

/** Describes each table once, so that it is the same as an input and as an output. */
export class Datasets {
  private readonly described = new Map<string, Dataset>();

  constructor(
    private readonly snapshot: Snapshot,
    private readonly names: ColumnNames,
    private readonly mask: VariableMask,
    private readonly context: EventContext,
  ) {}

  describe(table: string): Dataset {
    return getOrCreate(this.described, table, () => {
      const action = this.snapshot.definerOf(table)?.compiled;
      const description = this.snapshot.descriptionOf(table);
      const type = action && DATASET_TYPES[action.type];
      return {
        ...datasetName(table, this.snapshot.compiled.warehouse),
        facets: {
          ...this.schemaFacets(table),
          documentation: description
            ? facet("DocumentationDataset", { description: this.mask.text(description) })
            : undefined,
          datasetType: type && facet("DatasetTypeDataset", type),
          tags: action && tagsFacet(action, this.mask),
        },
      };
    });
  }

  /** A schema replaces the catalog's own, so a partial one is sent only when asked for, or when links need it. */
  private schemaFacets(table: string): Facets {
    const { schemas = "auto", jobEvents, faulty } = this.context;
    if (schemas === "none" || faulty.has(table)) return {};
    if (schemas === "partial") return { schema: this.schemaFacet(table, true) };
    const schema = this.schemaFacet(table, false);
    const partial =
      schemas === "auto" && !jobEvents && this.names.hasColumnLinks(table) && this.schemaFacet(table, true);
    return partial && !isDeepStrictEqual(partial, schema) ? { schema, [PARTIAL_SCHEMA]: partial } : { schema };
  }

  private schemaFacet(table: string, isPartial: boolean): Facet | undefined {
    const { columns, open } = this.snapshot.schemaOf(table);
    if (open && !isPartial) return undefined;

    const known = this.fieldsOf({ table, column: "" }, columns, isPartial);
    const fields = isPartial ? this.withEveryPath(table, known, open) : known;
    return fields.length > 0 ? facet("SchemaDataset", { fields }) : undefined;
  }

  private fieldsOf(parent: ColumnRef, columns: readonly SchemaColumn[], isPartial: boolean): SchemaField[] {
    return columns
      .filter(({ name }) => name !== "")
      .map(({ name, type }) => {
        const fields = fieldsIn(type);
        const own = { table: parent.table, column: joinPath(parent.column, name) };
        const description = descriptionOn(this.snapshot, own);
        return {
          name,
          type: shortTypeName(type) ?? UNKNOWN_TYPE,
          description: description && this.mask.text(description),
          fields: fields && (!fields.open || isPartial) ? this.fieldsOf(own, fields.columns, isPartial) : undefined,
        };
      });
  }

  /** Marquez links a column only if the top level of a schema has its very name, dots and all. */
  private withEveryPath(table: string, known: SchemaField[], open: boolean): SchemaField[] {
    const byPath = new Map(flattenFields(known).map((field) => [field.name, field]));
    const paths = this.names.pathsOf(table).filter((path) => open || byPath.has(topLevelName(path)));
    const listed = new Set(known.map(({ name }) => name));
    return [
      ...known,
      ...paths.filter((path) => !listed.has(path)).map((name) => byPath.get(name) ?? { name, type: UNKNOWN_TYPE }),
    ];
  }
}

function tagsFacet({ config }: CompiledAction, mask: VariableMask): Facet | undefined {
  const tags = [
    ...tagsOf(config.tags, mask),
    ...config.columns.flatMap(({ path, tags }) => tagsOf(tags, mask).map((tag) => ({ ...tag, field: path.join(".") }))),
  ];
  return tags.length > 0 ? facet("TagsDataset", { tags }) : undefined;
}
