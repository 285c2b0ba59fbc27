// One run of a job, put together from its events.
import { getOrCreate } from "../../text/maps";
import { isFromDataform, type Event, type EventDataset } from "./event";

/** What the events of a run have said so far. Each facet has the time of its event, since they come in any order. */
export class Run {
  hasStarted = false;
  completedAt: string | undefined;
  lastEventAt = "";
  dataform = false;
  private readonly sides = { inputs: new Map<string, EventDataset>(), outputs: new Map<string, EventDataset>() };
  private readonly facetTimes = new Map<string, string>();

  constructor(
    readonly job: { readonly namespace: string; readonly name: string },
    readonly id: string,
  ) {}

  get inputs(): EventDataset[] {
    return [...this.sides.inputs.values()];
  }

  get outputs(): EventDataset[] {
    return [...this.sides.outputs.values()];
  }

  get hasDatasets(): boolean {
    return this.sides.inputs.size + this.sides.outputs.size > 0;
  }

  /** Its START or its COMPLETE is still to come. */
  get isOpen(): boolean {
    return !this.hasStarted || this.completedAt === undefined;
  }

  add(event: Event): void {
    const { eventType, eventTime } = event;
    // An event without a run states a job's lineage by design, and is complete in itself.
    this.hasStarted ||= !event.run || eventType === "START";
    if ((!event.run || eventType === "COMPLETE") && eventTime > (this.completedAt ?? "")) this.completedAt = eventTime;
    if (eventTime > this.lastEventAt) this.lastEventAt = eventTime;
    this.dataform ||= isFromDataform(event);
    for (const side of ["inputs", "outputs"] as const) {
      for (const { namespace, name, facets } of event[side] ?? []) {
        const key = `${namespace}\0${name}`;
        const known = getOrCreate(this.sides[side], key, () => ({ namespace, name, facets: {} }));
        for (const [kind, facet] of Object.entries(facets)) {
          const slot = `${side}\0${key}\0${kind}`;
          if (!facet || eventTime < (this.facetTimes.get(slot) ?? "")) continue;
          this.facetTimes.set(slot, eventTime);
          known.facets = { ...known.facets, [kind]: facet };
        }
      }
    }
  }

  /** One event from which a later import can go on with an open run. */
  asEvent(): Event {
    return {
      eventType: this.completedAt ? "COMPLETE" : this.hasStarted ? "START" : "RUNNING",
      eventTime: this.completedAt ?? this.lastEventAt,
      run: { runId: this.id },
      job: { ...this.job, ...(this.dataform && { facets: { jobType: { integration: "DATAFORM" } } }) },
      inputs: this.inputs,
      outputs: this.outputs,
    };
  }
}
