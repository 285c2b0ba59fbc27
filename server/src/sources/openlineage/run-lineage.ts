// From the merged datasets of a run to the stored form.
import { joinPath } from "../../graph/column-path";
import { uniqueBy } from "../../text/maps";
import { sortedUnique, sortedUniqueBy } from "../../text/order";
import { datasetId, isBigQueryNamespace } from "../ids";
import type { ImportedDataset, ImportedJob, ImportedOutput, ImportedSource } from "../import-file";
import { DIRECT_SUBTYPES, INDIRECT_SUBTYPES, sourcesOf } from "../import-file";
import type { EventDataset, InputField, SchemaField } from "./event";
import type { Run } from "./run";

type Transformation = InputField["transformations"][number];
type IdOf = (dataset: Pick<EventDataset, "namespace" | "name">) => string;

export function importedJob(run: Run): ImportedJob {
  const linked = new Map([...run.inputs, ...run.outputs].map((each) => [plainId(each), tableOf(each)]));
  const idOf: IdOf = (dataset) => linked.get(plainId(dataset)) ?? plainId(dataset);
  const outputs = sortedUniqueBy(
    run.outputs.map((output) => outputOf(output, idOf)),
    ({ table }) => table,
  );
  const inputs = sortedUnique([...run.inputs.map(idOf), ...outputs.flatMap(sourcesOf).map(({ table }) => table)]);
  const { job, completedAt: time, dataform, hasStarted } = run;
  return { ...job, time, ...(dataform && { dataform }), inputs, outputs, ...(!hasStarted && { lacksStart: true }) };
}

export function importedDataset(dataset: EventDataset, time: string): ImportedDataset | undefined {
  const fields = withNested(dataset.facets.schema?.fields ?? []);
  // Another system may mean something else by the same word: Spark's TIMESTAMP, or its FLOAT.
  const columns = isBigQueryNamespace(dataset.namespace)
    ? fields
    : fields.map(({ name, description }) => ({ name, description }));
  const description = dataset.facets.documentation?.description;
  return columns.length > 0 ? { id: tableOf(dataset), time, description, columns } : undefined;
}

function plainId({ namespace, name }: Pick<EventDataset, "namespace" | "name">): string {
  return datasetId(namespace, name);
}

/** A dataset in storage may say which BigQuery table it is. */
function tableOf(dataset: EventDataset): string {
  const names = [dataset, ...(dataset.facets.symlinks?.identifiers ?? [])];
  return plainId(names.find(({ namespace }) => isBigQueryNamespace(namespace)) ?? dataset);
}

function withNested(fields: readonly SchemaField[], parent = ""): ImportedDataset["columns"] {
  return uniqueBy(fields, ({ name }) => name.toLowerCase()).flatMap(({ name, type, description, fields: nested }) => {
    const path = joinPath(parent, name);
    return [{ name: path, type, description }, ...withNested(nested, path)];
  });
}

function outputOf(dataset: EventDataset, idOf: IdOf): ImportedOutput {
  const { columnLineage, schema } = dataset.facets;
  const table = idOf(dataset);
  if (!columnLineage) return { table, columns: [] };

  const told = Object.entries(columnLineage.fields ?? {}).map(([name, field]) => {
    const inputs = field?.inputFields.flatMap((input) => (input?.field ? input : [])) ?? [];
    // With an input missing, the others would pass for all of them.
    if (!field || inputs.length < field.inputFields.length) return { name };
    const older = olderTransformation(field.transformationType, field.transformationDescription);
    return { name, sources: distinct(inputs.flatMap((input) => sourcesFrom(input, older, idOf))) };
  });
  const toldNames = new Set(told.map(({ name }) => name.toLowerCase()));
  const untold = (schema?.fields ?? []).flatMap(({ name }) => (toldNames.has(name.toLowerCase()) ? [] : { name }));
  const influences = distinct(columnLineage.dataset.flatMap((input) => sourcesFrom(input, { type: "INDIRECT" }, idOf)));
  const columns = sortedUniqueBy([...untold, ...told], ({ name }) => name).filter(({ name }) => name !== "");
  return { table, columns, ...(influences.length > 0 && { influences }) };
}

/** Before each input had `transformations`, a column had one type and one description. */
function olderTransformation(type: string | undefined, description: string | undefined): Transformation {
  return { subtype: type, description, masking: type?.toUpperCase() === "MASKED" };
}

function sourcesFrom(input: InputField, fallback: Transformation, idOf: IdOf): ImportedSource[] {
  const { field: column, transformations } = input;
  if (column === undefined) return [];
  return (transformations.length > 0 ? transformations : [fallback]).map((how) => {
    const description = how.description ?? fallback.description;
    return {
      table: idOf(input),
      column,
      subtype: subtypeOf(how),
      ...(how.masking && { masking: true }),
      ...(description && { operations: [description] }),
    };
  });
}

/** One that the specification does not list becomes the one of its type that claims least. */
function subtypeOf({ type, subtype }: Transformation): ImportedSource["subtype"] {
  const listed = [...DIRECT_SUBTYPES, ...INDIRECT_SUBTYPES].find((each) => each === subtype?.toUpperCase());
  return listed ?? (type?.toUpperCase() === "INDIRECT" ? "CONDITIONAL" : "TRANSFORMATION");
}

function distinct(sources: readonly ImportedSource[]): ImportedSource[] {
  return sortedUniqueBy(sources, (source) => JSON.stringify(source));
}
