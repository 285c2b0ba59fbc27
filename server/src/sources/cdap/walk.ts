// Walks a CDAP or Cloud Data Fusion instance: namespaces, datasets, their lineage, fields and field operations.
import pLimit from "p-limit";
import type * as z from "zod";
import { UserError } from "../../text/errors";
import { parseJsonOrUndefined } from "../../text/json";
import { sortedUniqueBy } from "../../text/order";
import { counted } from "../../text/plural";
import { mergeImports, type Import, type ImportedDataset } from "../import-file";
import { storedTime, type ImportObserver } from "../import-progress";
import { Api, CONCURRENT_REQUESTS, Refusal, type Get } from "../rest";
import { idOf, type Dataset } from "./field-sources";
import { Pipelines } from "./pipelines";
import * as replies from "./replies";

export interface CdapScope {
  /** None means all. */
  readonly namespaces?: readonly string[];
  readonly start?: string;
  readonly end?: string;
}

const DEFAULT_RANGE = { start: "now-30d", end: "now" };

export async function walkCdap(scope: CdapScope, get: Get, observer: ImportObserver): Promise<Import> {
  const range = { start: cdapTime(scope.start ?? DEFAULT_RANGE.start), end: cdapTime(scope.end ?? DEFAULT_RANGE.end) };
  const api = new Api("CDAP", get, observer.signal);
  return new Walk(api, range, observer).run(scope.namespaces ?? []).finally(() => api.end());
}

/** CDAP takes epoch seconds, or a time relative to now. */
function cdapTime(text: string): string {
  if (/^(\d+|now([+-]\d+[smhd])*)$/.test(text)) return text;
  const time = storedTime(text) ?? storedTime(`${text}T00:00`);
  if (!time) throw new UserError(`"${text}" is not a time. Expected now-7d, 2030-01-31 or seconds since 1970.`);
  return String(Math.floor(Date.parse(time) / 1000));
}

class Walk {
  private readonly limit = pLimit(CONCURRENT_REQUESTS);
  private readonly pipelines = new Pipelines();
  private readonly schemas: ImportedDataset[] = [];
  /** The list of a namespace can lack a dataset that lineage names. */
  private readonly found = new Map<string, Dataset>();
  private done = 0;

  constructor(
    private readonly api: Api,
    private readonly range: Record<string, string>,
    private readonly observer: ImportObserver,
  ) {}

  async run(chosen: readonly string[]): Promise<Import> {
    const all = async (): Promise<string[]> => (await this.read(replies.namespaceList, [])).map(({ name }) => name);
    const namespaces = new Set(chosen.length > 0 ? chosen : await all());
    await Promise.all([...namespaces].map((namespace) => this.listDatasets(namespace)));

    for (let visited = 0; visited < this.found.size;) {
      const next = [...this.found.values()].slice(visited).filter(({ namespace }) => namespaces.has(namespace));
      visited = this.found.size;
      await pLimit(CONCURRENT_REQUESTS).map(next, (dataset) => this.visit(dataset));
    }
    for (const message of this.pipelines.undirectedUses()) this.observer.skipped(message);
    // Sorted first, so that the order of the replies does not decide between two datasets of one table.
    const datasets = sortedUniqueBy(this.schemas, ({ id }) => id).map(({ id, columns }) => ({
      id: this.pipelines.tableOf(id) ?? id,
      columns,
    }));
    return mergeImports(undefined, { origin: "cdap", jobs: this.pipelines.jobs(), datasets });
  }

  private async listDatasets(namespace: string): Promise<void> {
    for (const { name, properties } of await this.read(replies.datasetList, [namespace, "data", "datasets"])) {
      const id = idOf({ namespace, name });
      this.found.set(id, { namespace, name });
      const fields = replies.avroSchema.safeParse(parseJsonOrUndefined(properties?.schema ?? "")).data?.fields ?? [];
      const columns = fields.map((field) => ({ name: field.name, description: field.doc }));
      if (columns.length > 0) this.schemas.push({ id, columns });
    }
  }

  private async visit(dataset: Dataset): Promise<void> {
    const path = [dataset.namespace, "datasets", dataset.name, "lineage"];
    const [lineage, fields = []] = await Promise.all([
      this.readIfThere(replies.datasetLineage, path, { levels: "1", rollup: "workflow" }),
      this.readIfThere(replies.fieldList, [...path, "fields"]),
    ]);
    if (lineage) this.addRelations(lineage);
    await Promise.all(fields.map((field) => this.visitField(dataset, field, [...path, "fields", field, "operations"])));
    this.observer.progress(`${++this.done} of ${counted(this.found.size, "dataset")}`);
  }

  private addRelations({ relations, programs, data }: z.infer<typeof replies.datasetLineage>): void {
    for (const relation of relations) {
      // A key is looked up and never split, since names may hold dots.
      const program = programs[relation.program]?.entityId;
      const entity = data[relation.data]?.entityId;
      if (!program || !entity) continue;
      const dataset = { namespace: entity.namespace, name: entity.dataset };
      this.found.set(idOf(dataset), dataset);
      for (const access of relation.accesses) this.pipelines.addAccess(program, dataset, access);
    }
  }

  private async visitField(dataset: Dataset, field: string, path: string[]): Promise<void> {
    const reply = await this.readIfThere(replies.fieldOperations, path, { direction: "incoming" });
    for (const { programs, operations } of reply?.incoming ?? []) {
      for (const { program, lastExecutedTimeInSeconds = 0 } of programs) {
        this.pipelines.addField(program, lastExecutedTimeInSeconds, dataset, field, operations);
      }
    }
  }

  private read<T>(shape: z.ZodType<T>, path: string[], query?: Record<string, string>): Promise<T> {
    return this.limit(() => this.api.read(shape, ["v3", "namespaces", ...path], query));
  }

  /** A dataset may be deleted during the walk. Any other refusal ends it, since a part would pass for the whole. */
  private async readIfThere<T>(shape: z.ZodType<T>, path: string[], query = {}): Promise<T | undefined> {
    try {
      return await this.read(shape, path, { ...this.range, ...query });
    } catch (error) {
      if (!(error instanceof Refusal) || error.status !== 404) throw error;
      this.observer.skipped(error.message);
      return undefined;
    }
  }
}
