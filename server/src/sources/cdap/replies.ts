// The replies of CDAP's REST API. It leaves out members that are null.
import * as z from "zod";
import { listOf, maybe } from "../lenient";

const name = z.string().min(1);
const program = z.object({ namespace: name, application: name, program: name });
const endPoint = z.object({ namespace: maybe(name), name, properties: maybe(z.object({ fqn: maybe(name) })) });

const operation = z.object({
  name: z.string(),
  description: maybe(name),
  inputs: maybe(z.object({ endPoint: maybe(endPoint), fields: listOf(z.object({ origin: z.string(), name })) })),
  outputs: maybe(z.object({ endPoint: maybe(endPoint) })),
});

export const namespaceList = z.array(z.object({ name }));

export const datasetList = z.array(z.object({ name, properties: maybe(z.object({ schema: maybe(name) })) }));

export const datasetLineage = z.object({
  relations: z.array(z.object({ data: name, program: name, accesses: listOf(name) })).default([]),
  programs: z.record(z.string(), maybe(z.object({ entityId: program }))).default({}),
  data: z.record(z.string(), maybe(z.object({ entityId: z.object({ namespace: name, dataset: name }) }))).default({}),
});

export const fieldList = z.array(z.union([name, z.object({ name }).transform((field) => field.name)]));

export const fieldOperations = z.object({
  incoming: z
    .array(
      z.object({
        programs: z.array(
          z.object({
            program,
            lastExecutedTimeInSeconds: maybe(
              z
                .number()
                .min(0)
                .max(2 ** 36),
            ),
          }),
        ),
        operations: z.array(operation),
      }),
    )
    .nullish(),
});

export const avroSchema = z.object({ fields: listOf(z.object({ name, doc: maybe(name) })) });

export type Program = z.infer<typeof program>;
export type EndPoint = z.infer<typeof endPoint>;
export type FieldOperation = z.infer<typeof operation>;
