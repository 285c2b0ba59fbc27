// The shape of sqlx-lineage.yaml. syntaxes/sqlx-lineage.schema.json is generated from it.
import * as z from "zod";

const text = (description: string): z.ZodOptional<z.ZodString> => z.string().optional().describe(description);

const rules = z
  .record(z.string(), z.enum(["error", "warning", "info", "hint", "off"]))
  .describe("The severity of each rule, by its code.");

const compile = z
  .strictObject({
    vars: z.record(z.string(), z.string("Dataform's variables are text: put the value in quotes.")).optional(),
    schemaSuffix: text("Appended to the dataset of every action."),
    databaseSuffix: text("Appended to the project of every action."),
    tablePrefix: text("Put before the name of every action."),
    defaultDatabase: text("The project of actions that name none."),
    defaultSchema: text("The dataset of actions that name none."),
    defaultLocation: text("The BigQuery location."),
  })
  .describe("Dataform's compile options. Flags on the command line override them.");

const name = z.string("Expected a name. Put it in quotes if YAML reads it as something else.").min(1);

const tables = (description: string): z.ZodOptional<z.ZodArray<z.ZodString>> =>
  z
    .array(name, "Expected a list, such as [orders, raw.refunds].")
    .optional()
    .describe(`${description} Each is an action's name, dataset.table, project.dataset.table or NAMESPACE/NAME.`);

const subtype = z
  .enum(["IDENTITY", "TRANSFORMATION", "AGGREGATION", "JOIN", "GROUP_BY", "FILTER", "SORT", "WINDOW", "CONDITIONAL"])
  .describe("How the column is used. By default TRANSFORMATION.");

const source = z.union(
  [
    name,
    z.strictObject({
      column: name,
      subtype: subtype.optional(),
      masking: z.boolean().optional().describe("The value is hashed, encrypted or only counted."),
    }),
  ],
  `Expected TABLE.COLUMN, or \`column:\` with \`masking:\` or a \`subtype:\` among ${subtype.options.join(", ")}.`,
);

const job = z.strictObject({
  inputs: tables("The tables that it reads."),
  outputs: tables("The tables that it writes."),
  columns: z
    .record(name, z.array(source, "Expected a list, such as [orders.amount]."))
    .optional()
    .describe("For each TABLE.COLUMN that it writes, those it is made from. A main output's TABLE can be left out."),
});

const consumer = z.strictObject({
  inputs: tables("The tables that it reads."),
  columns: z.array(name).optional().describe("Each TABLE.COLUMN that it reads. It reads no others of those tables."),
});

const lineage = z
  .strictObject({
    actions: z.record(name, job).nullish().describe("What actions do besides what their SQL shows, by action."),
    jobs: z.record(name, job).nullish().describe("Jobs outside the project, by a name of your choice."),
    consumers: z.record(name, consumer).nullish().describe("Dashboards and other readers, by a name of your choice."),
  })
  .describe("Lineage that analysis cannot see.");

const cdap = z
  .strictObject({
    datasets: z.record(name, name).nullish().describe("The table behind each CDAP dataset, by NAME or NAMESPACE/NAME."),
  })
  .describe("How imported CDAP lineage joins the project.");

export const configSchema = z.strictObject({
  rules: rules.optional(),
  compile: compile.optional(),
  lineage: lineage.optional(),
  cdap: cdap.optional(),
  projects: z
    .array(name, "Expected a list of folders, such as [../platform].")
    .optional()
    .describe("Other Dataform projects on this disk. A relative path starts at this file."),
});

export type StatedSection = z.infer<typeof lineage>;
export type StatedJob = z.infer<typeof job>;
export type StatedConsumer = z.infer<typeof consumer>;
export type StatedSource = z.infer<typeof source>;
export type Config = z.infer<typeof configSchema>;
