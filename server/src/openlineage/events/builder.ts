import type { Snapshot } from "../../analysis/snapshot";
import type { Job } from "../../graph/model";
import type { CompiledAction } from "../../project/action";
import { sortedUnique, sortedUniqueBy } from "../../text/order";
import { engineFacet, facet, PARENT_JOB_TYPE } from "../spec";
import type { Dataset, Facet, Facets, Lineage, Name, Sequence } from "../spec";
import { columnLineageFacet, columnLineageOf } from "./column-lineage";
import { ColumnNames } from "./column-names";
import { datasetName } from "./dataset-name";
import { Datasets } from "./datasets";
import { flowsFacet } from "./flows";
import type { Links } from "./links";
import type { EventContext } from "./options";
import { sourceLocationFacet } from "./source-location";
import { tagsOf, userTags } from "./tags";
import { VariableMask } from "./variable-mask";

export interface EventSource {
  /** The events of a job that reports or, if there are none, what the job is in the words of a summary. */
  eventsOf(job: Job, links: Links): Sequence | string;
  /** The events of the parent that those runs name, unless it is a scheduler's. */
  parentRun(): Sequence;
}

/** Makes the parts of events that are the same for static analysis and for real runs. */
export class EventBuilder {
  private readonly names: ColumnNames;
  private readonly datasets: Datasets;
  private readonly namespace: string;
  private readonly mask: VariableMask;

  constructor(
    readonly snapshot: Snapshot,
    readonly context: EventContext,
  ) {
    this.names = new ColumnNames(snapshot);
    this.mask = context.varValues ? VariableMask.NONE : VariableMask.of(snapshot, context.vars);
    this.datasets = new Datasets(snapshot, this.names, this.mask, context);
    this.namespace = context.namespace ?? "dataform";
  }

  /** `executedSql` is what a real run sent to BigQuery. */
  lineageOf(job: Job, links: Links, executedSql?: string): Lineage {
    const action = this.snapshot.action(job.id)?.compiled;
    const name = { namespace: this.namespace, name: job.id };
    const jobType = jobTypeFacet(action?.type.toUpperCase() ?? "JOB");
    if (this.context.asDataform) {
      const bare = (table: string): Dataset => datasetName(table, this.snapshot.compiled.warehouse);
      return {
        job: { ...name, facets: { jobType } },
        inputs: links.inputs.map(bare),
        outputs: links.outputs.map(bare),
      };
    }
    const facets = { jobType, tags: this.jobTags(action), ...(action && this.actionFacets(action, executedSql)) };
    const { flows, ...tables } = this.tablesOf(job, links);
    return { job: { ...name, facets: { ...facets, lineage: flows } }, ...tables };
  }

  /** The job that stands for the project. */
  parentLineage(): Lineage {
    return {
      job: { ...this.parentName(), facets: { jobType: jobTypeFacet(PARENT_JOB_TYPE) } },
      inputs: [],
      outputs: [],
    };
  }

  /** `executedSql` is that of the run whose message it is. */
  errorFacet(job: Job, message: string, executedSql?: string): Facet {
    const mask = this.maskFor(this.snapshot.action(job.id)?.compiled, executedSql);
    return facet("ErrorMessageRun", { message: mask.text(message), programmingLanguage: "SQL" });
  }

  /** `parentRunId` is for a parent of our own, where no scheduler has named one. */
  runFacetsOf(job: Job, parentRunId: string): Facets {
    const ownParent = { run: { runId: parentRunId }, job: this.parentName() };
    const tags = userTags(this.context.runTags);
    return {
      parent: facet("ParentRun", this.context.parent ?? { ...ownParent, root: ownParent }),
      processing_engine: engineFacet(this.snapshot.compiled.core?.version),
      tags: tags.length > 0 ? facet("TagsRun", { tags }) : undefined,
      extractionError: this.context.asDataform ? undefined : extractionError(job, this.mask),
    };
  }

  /** Marquez puts a parent's name before a job's unless it is there already, as the project's is in an action's id. */
  private parentName(): Name {
    return { namespace: this.namespace, name: this.snapshot.compiled.defaults.database ?? "dataform" };
  }

  private maskFor(action: CompiledAction | undefined, executedSql: string | undefined): VariableMask {
    if (!action || executedSql === undefined) return this.mask;
    return this.mask.forRun(action.sql.map(({ text }) => text).join("\n"), executedSql);
  }

  private tablesOf(job: Job, links: Links): Pick<Lineage, "inputs" | "outputs"> & { flows?: Facet } {
    const { snapshot, names, datasets } = this;
    const written = links.outputs.map((table) => ({ table, columns: columnLineageOf(snapshot, names, job, table) }));
    // An UPDATE takes values from its own table without reading it, and catalogs look for sources among the inputs.
    const inputs = sortedUnique([...links.inputs, ...written.flatMap(({ columns }) => columns?.sourceTables ?? [])]);
    return {
      inputs: inputs.map((table) => datasets.describe(table)),
      outputs: written.map(({ table, columns }) => {
        const dataset = datasets.describe(table);
        return { ...dataset, facets: { ...dataset.facets, columnLineage: columns && columnLineageFacet(columns) } };
      }),
      flows: flowsFacet(job, inputs, written, snapshot.compiled.warehouse),
    };
  }

  private actionFacets(action: CompiledAction, executedSql: string | undefined): Facets {
    const { sql, repository } = this.context;
    const query = sql !== false && this.maskFor(action, executedSql).sql(executedSql ?? fullRunSql(action));
    const description = this.mask.text(action.config.description ?? "");
    return {
      sql: query ? facet("SQLJob", { query, dialect: this.snapshot.compiled.warehouse }) : undefined,
      documentation: description ? facet("DocumentationJob", { description }) : undefined,
      sourceCodeLocation: repository && sourceLocationFacet(repository, action.file),
    };
  }

  private jobTags(action: CompiledAction | undefined): Facet | undefined {
    const all = [...tagsOf(action?.config.tags ?? [], this.mask), ...userTags(this.context.jobTags)];
    return all.length > 0 ? facet("TagsJob", { tags: sortedUniqueBy(all, ({ key }) => key) }) : undefined;
  }
}

function jobTypeFacet(jobType: string): Facet {
  return facet("JobTypeJob", { processingType: "BATCH", integration: "DATAFORM", jobType });
}

function fullRunSql({ sql }: CompiledAction): string {
  const pieces = sql.filter(({ run }) => run === "full").map(({ text }) => text.trim());
  // On a line of its own, a semicolon cannot end up in a comment.
  return pieces
    .filter((text) => text !== "")
    .map((text, index, all) => (index === all.length - 1 || text.endsWith(";") ? text : `${text}\n;`))
    .join("\n");
}

/** Each action is one task of extraction. */
function extractionError({ id, gaps }: Job, mask: VariableMask): Facet | undefined {
  if (gaps.length === 0) return undefined;
  const errors = gaps.map(({ reason, message }) => ({ errorMessage: `${reason}: ${mask.text(message)}`, task: id }));
  return facet("ExtractionErrorRun", { totalTasks: 1, failedTasks: 1, errors });
}
