// Follows CDAP's field operations from a write back to the reads.
import { sortedUniqueBy } from "../../text/order";
import { bigQueryId, cdapDatasetId } from "../ids";
import type { ImportedSource } from "../import-file";
import type { EndPoint, FieldOperation } from "./replies";

export interface Dataset {
  readonly namespace: string;
  readonly name: string;
}

interface Step {
  readonly origin: string;
  readonly name: string;
  /** The operation that took this field, on the way to the write. */
  readonly next?: { readonly operation: FieldOperation; readonly step: Step };
}

export function datasetOf(endPoint: EndPoint, namespace: string): Dataset {
  return { namespace: endPoint.namespace ?? namespace, name: endPoint.name };
}

export function idOf({ namespace, name }: Dataset): string {
  return cdapDatasetId(namespace, name);
}

/** The BigQuery table that an end point names, by its `fqn` or by the name that a blank reference name gives. */
export function bigQueryTableOf({ name, properties }: Omit<EndPoint, "namespace">): string | undefined {
  const [, table] = /^bigquery:(.+)$/.exec(properties?.fqn ?? "") ?? /^bigquery\.(.+\..+\..+)$/.exec(name) ?? [];
  return table && bigQueryId(table);
}

/** Undefined where the operations do not lead all the way back. */
export function sourcesOfField(
  operations: FieldOperation[],
  written: Dataset,
  field: string,
): ImportedSource[] | undefined {
  const byName = new Map(operations.map((operation) => [operation.name, operation]));
  const isWrite = ({ outputs }: FieldOperation): boolean =>
    outputs?.endPoint !== undefined && idOf(datasetOf(outputs.endPoint, written.namespace)) === idOf(written);
  // A write lists all the fields that it takes.
  const steps = new Map<string, Step>();
  for (const input of operations.filter(isWrite).flatMap(({ inputs }) => inputs?.fields ?? [])) {
    if (input.name === field) steps.set(keyOf(input), input);
  }
  if (steps.size === 0) return undefined;

  const sources: ImportedSource[] = [];
  for (const step of steps.values()) {
    const operation = byName.get(step.origin);
    if (!operation) return undefined;
    const { endPoint, fields = [] } = operation.inputs ?? {};
    if (endPoint) sources.push(sourceOf(datasetOf(endPoint, written.namespace), step));
    for (const input of fields) {
      if (!steps.has(keyOf(input))) steps.set(keyOf(input), { ...input, next: { operation, step } });
    }
  }
  return sortedUniqueBy(sources, ({ table, column, subtype }) => `${table}\0${column}\0${subtype}`);
}

function keyOf({ origin, name }: Step): string {
  return `${origin}\0${name}`;
}

function sourceOf(dataset: Dataset, read: Step): ImportedSource {
  const operations: string[] = [];
  for (let { next } = read; next; { next } = next.step) {
    const { name, description } = next.operation;
    operations.push(description ? `${name}: ${description}` : name);
  }
  const source = { table: idOf(dataset), column: read.name };
  if (operations.length === 0) return { ...source, subtype: "IDENTITY" };
  return { ...source, subtype: "TRANSFORMATION", operations: operations.reverse() };
}
