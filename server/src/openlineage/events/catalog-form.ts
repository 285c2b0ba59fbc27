// An event as each catalog needs it. It takes this form only as it is sent, so that kept events suit any catalog.
import { joinPath } from "../../graph/column-path";
import { uniqueBy } from "../../text/maps";
import type { Catalog } from "../config/catalog";
import { engineFacet, isParentRun } from "../spec";
import type { Dataset, Facet, LineageEvent, SchemaField, Sequence } from "../spec";

/** A dataset facet that is never sent under this key. Marquez gets it as the schema, and the others not at all. */
export const PARTIAL_SCHEMA = "sqlxLineage_partialSchema";

/** Marquez shows a parent as running until its own event ends it, and Atlan makes the workflow from its events. */
export function sequencesFor(sequences: readonly Sequence[], catalog: Catalog | undefined): readonly Sequence[] {
  return catalog === "marquez" || catalog === "atlan" ? sequences : sequences.filter((one) => !isParentRun(one));
}

export function eventFor(event: LineageEvent, catalog: Catalog = "generic"): LineageEvent {
  const adapt = (dataset: Dataset): Dataset => datasetFor(dataset, catalog);
  const adapted = { ...event, inputs: event.inputs.map(adapt), outputs: event.outputs.map(adapt) };
  if (catalog !== "datahub" || !event.run) return adapted;
  // DataHub answers 500 unless it can name the orchestrator. It takes the run's from the engine, but the parent's
  // only from a producer that it knows.
  const facets = { processing_engine: engineFacet(), ...event.run.facets, parent: undefined };
  return { ...adapted, run: { ...event.run, facets } };
}

/** What a catalog gets, in the order of sending. */
export function eventsFor(sequences: readonly Sequence[], catalog: Catalog | undefined): LineageEvent[] {
  const parents = sequencesFor(sequences, catalog).filter(isParentRun).flat();
  return [
    ...parents.filter(({ eventType }) => eventType === "START"),
    ...sequences.filter((sequence) => !isParentRun(sequence)).flat(),
    ...parents.filter(({ eventType }) => eventType !== "START"),
  ].map((event) => eventFor(event, catalog));
}

function datasetFor(dataset: Dataset, catalog: Catalog): Dataset {
  if (!dataset.facets) return dataset;
  const { [PARTIAL_SCHEMA]: partialSchema, ...facets } = dataset.facets;
  const { schema, columnLineage } = facets;
  switch (catalog) {
    case "marquez":
      return { ...dataset, facets: { ...facets, schema: partialSchema ?? schema } };
    case "datahub": {
      // It ignores nested fields, and older releases fail on column lineage that has no columns.
      const flat = schema && { ...schema, fields: flattenFields((schema as Facet & { fields: SchemaField[] }).fields) };
      const hasColumns = Object.keys((columnLineage as { fields?: object } | undefined)?.fields ?? {}).length > 0;
      return { ...dataset, facets: { ...facets, schema: flat, columnLineage: hasColumns ? columnLineage : undefined } };
    }
    case "openmetadata":
      // Its first releases with this endpoint look for column lineage only among the output facets.
      return { ...dataset, facets, ...(columnLineage && { outputFacets: { ...dataset.outputFacets, columnLineage } }) };
    default:
      return { ...dataset, facets };
  }
}

/** Every field at the top level, under its dotted path. */
export function flattenFields(fields: readonly SchemaField[], parent = ""): SchemaField[] {
  const all = fields.flatMap(({ fields: children = [], ...field }) => {
    const name = joinPath(parent, field.name);
    return [{ ...field, name }, ...flattenFields(children, name)];
  });
  return uniqueBy(all, ({ name }) => name);
}
