// The parts of an OpenLineage event that an import needs. A facet that does not fit is taken to be absent.
import * as z from "zod";
import { name as ownName } from "../../../../package.json";
import { storedTime } from "../import-progress";
import { listOf, maybe } from "../lenient";

const name = z.string().min(1);
/** Imports are committed, so a password in a namespace is left out. */
const namespace = z.string().transform((uri) => uri.replace(/(?<=:\/\/)[^/@:]*:[^/]*@/, ""));
const named = z.object({ namespace, name });
const text = maybe(name);

const inputField = named.extend({
  field: text,
  transformations: listOf(z.object({ type: text, subtype: text, description: text, masking: maybe(z.boolean()) })),
});

export interface SchemaField {
  name: string;
  type?: string;
  description?: string;
  fields: SchemaField[];
}
const schemaField: z.ZodType<SchemaField> = z.lazy(() =>
  z.object({ name, type: text, description: text, fields: listOf(schemaField) }),
);

const columnLineage = z.object({
  fields: maybe(
    z.record(
      z.string(),
      maybe(
        z.object({
          inputFields: z.array(maybe(inputField)),
          transformationType: text,
          transformationDescription: text,
        }),
      ),
    ),
  ),
  dataset: listOf(inputField),
});

const facets = maybe(
  z.object({
    schema: maybe(z.object({ fields: listOf(schemaField) })),
    columnLineage: maybe(columnLineage),
    documentation: maybe(z.object({ description: name })),
    symlinks: maybe(z.object({ identifiers: listOf(named) })),
  }),
);

/** Facets given to the Python client by position end up among those of the input or the output. */
const dataset = named
  .extend({ facets, inputFacets: facets, outputFacets: facets })
  .transform(({ inputFacets, outputFacets, ...rest }) => ({
    ...rest,
    facets: { ...inputFacets, ...outputFacets, ...rest.facets },
  }));

const event = z.object({
  eventTime: z.string().transform(storedTime).pipe(z.string("Expected a time such as 2030-01-31T12:00:00Z")),
  eventType: maybe(name.toUpperCase()),
  producer: text,
  run: z.object({ runId: name }).nullish(),
  job: named.extend({ facets: maybe(z.object({ jobType: maybe(z.object({ integration: name })) })) }).nullish(),
  inputs: z.array(dataset).nullish(),
  outputs: z.array(dataset).nullish(),
  dataset: dataset.nullish(),
});

export type Event = z.infer<typeof event>;
export type EventDataset = z.infer<typeof dataset>;
export type InputField = z.infer<typeof inputField>;

/** The event, or why it cannot be used. */
export function parseEvent(json: unknown): Event | string {
  try {
    const result = event.safeParse(json);
    if (result.success) return result.data;
    const [issue] = result.error.issues;
    return `The event's ${issue?.path.join(".")} is faulty. ${issue?.message}.`;
  } catch (error) {
    if (error instanceof RangeError) return "The event's schema is nested too deeply.";
    throw error;
  }
}

/** Whether Dataform itself or this tool sent the event. */
export function isFromDataform({ producer = "", job }: Event): boolean {
  const names = [job?.namespace, job?.facets?.jobType?.integration];
  return names.some((each) => each?.toLowerCase() === "dataform") || producer.startsWith(`pkg:npm/${ownName}@`);
}
