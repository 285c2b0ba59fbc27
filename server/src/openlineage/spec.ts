// The part of OpenLineage 2-0-2 that is sent.
import { name, version } from "../../../package.json";

const PRODUCER = `pkg:npm/${name}@${version}`;
const SPEC = "https://openlineage.io/spec/2-0-2/OpenLineage.json";

const FACET_VERSIONS = {
  ColumnLineageDataset: "1-2-0",
  DatasetTypeDataset: "1-0-1",
  DocumentationDataset: "1-1-0",
  DocumentationJob: "1-1-0",
  ErrorMessageRun: "1-0-1",
  ExternalQueryRun: "1-0-2",
  ExtractionErrorRun: "1-1-2",
  GcpLineageJob: "1-0-0",
  JobTypeJob: "2-0-4",
  LineageJob: "1-0-0",
  OutputStatisticsOutputDataset: "1-0-2",
  ParentRun: "1-2-0",
  ProcessingEngineRun: "1-1-1",
  SQLJob: "1-1-0",
  SchemaDataset: "1-2-0",
  SourceCodeLocationJob: "1-1-0",
  TagsDataset: "1-0-0",
  TagsJob: "1-0-0",
  TagsRun: "1-0-0",
};

export interface Facet {
  readonly _producer: string;
  readonly _schemaURL: string;
}

/** A facet that is undefined is left out of the JSON. */
export type Facets = Readonly<Record<string, Facet | undefined>>;

export interface Name {
  readonly namespace: string;
  readonly name: string;
}

export interface Dataset extends Name {
  readonly facets?: Facets;
  readonly outputFacets?: Facets;
}

/** A job with its tables. Every event repeats them, since Marquez retires the links that an event lacks. */
export interface Lineage {
  readonly job: Name & { readonly facets?: Facets };
  readonly inputs: readonly Dataset[];
  readonly outputs: readonly Dataset[];
}

/** An entry of the job facet `lineage`: one output, with the tables and columns that feed it. */
export interface Flow extends Name {
  readonly type: "DATASET";
  readonly inputs: readonly (Name & { readonly type: "DATASET" })[];
  readonly fields?: Readonly<Record<string, { readonly inputs: Flow["inputs"] }>>;
}

export interface SchemaField {
  readonly name: string;
  readonly type: string;
  readonly description?: string;
  readonly fields?: readonly SchemaField[];
}

export type EventType = "START" | "RUNNING" | "COMPLETE" | "FAIL" | "ABORT";

/** A RunEvent or, without `eventType` and `run`, a JobEvent. */
export interface LineageEvent extends Lineage {
  readonly eventType?: EventType;
  readonly eventTime: string;
  readonly run?: { readonly runId: string; readonly facets?: Facets };
  readonly producer: string;
  readonly schemaURL: string;
}

/** The events of one job, which must arrive in this order. */
export type Sequence = readonly LineageEvent[];

export function facet(kind: keyof typeof FACET_VERSIONS, fields: object): Facet {
  const stem = kind === "LineageJob" ? "Lineage" : kind;
  const file = `https://openlineage.io/spec/facets/${FACET_VERSIONS[kind]}/${stem}Facet.json`;
  return { _producer: PRODUCER, _schemaURL: `${file}#/$defs/${kind}Facet`, ...fields };
}

export function runEvent(eventType: EventType, eventTime: string, run: LineageEvent["run"], of: Lineage): LineageEvent {
  return { eventType, eventTime, run, ...of, producer: PRODUCER, schemaURL: `${SPEC}#/$defs/RunEvent` };
}

export function jobEvent(eventTime: string, of: Lineage): LineageEvent {
  return { eventTime, ...of, producer: PRODUCER, schemaURL: `${SPEC}#/$defs/JobEvent` };
}

export function engineFacet(coreVersion = "unknown"): Facet {
  return facet("ProcessingEngineRun", { name: "Dataform", version: coreVersion, openlineageAdapterVersion: version });
}

/** The run facet that says that nothing ran. */
export const STATIC_ANALYSIS = {
  sqlxLineage_staticAnalysis: {
    _producer: PRODUCER,
    _schemaURL: `${SPEC}#/$defs/RunFacet`,
    staticAnalysis: true,
    description: "Found by static analysis of the project's source. No query was executed.",
  },
};

/** False for the events of a real run. */
export function isStaticAnalysis({ run }: LineageEvent): boolean {
  return run === undefined || run.facets?.sqlxLineage_staticAnalysis !== undefined;
}

/** The type of the job that stands for the project. Atlan knows a parent by it. */
export const PARENT_JOB_TYPE = "DAG";

/** Whether these are events of our own parent run, which the runs of the actions belong under. */
export function isParentRun([event]: Sequence): boolean {
  return (event?.job.facets?.jobType as { jobType?: string } | undefined)?.jobType === PARENT_JOB_TYPE;
}

/** The names of the jobs that have events here, apart from the parent. */
export function jobNamesIn(sequences: readonly Sequence[]): string[] {
  return sequences.flatMap((sequence) => (isParentRun(sequence) ? [] : (sequence[0]?.job.name ?? [])));
}

export function jobKeyOf([event]: Sequence): string {
  return JSON.stringify([event?.job.namespace, event?.job.name]);
}

/** The events that end runs whose START has been delivered. */
export function openRunEnds(sequence: Sequence): LineageEvent[] {
  const start = sequence.findIndex(({ eventType }) => eventType === "START");
  return sequence.slice(0, start < 0 ? undefined : start).filter(({ run }) => run);
}

/** Undefined where every input feeds every output. */
export function flowsOf({ job }: Lineage): readonly Flow[] | undefined {
  return (job.facets?.lineage as { entries?: readonly Flow[] } | undefined)?.entries;
}

export function countEvents(sequences: readonly Sequence[]): number {
  return sequences.reduce((count, sequence) => count + sequence.length, 0);
}
