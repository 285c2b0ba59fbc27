// The jobs of a batch for which a destination has newer static lineage.
//
// They are listed in a file beside the batch, a line for each newer emit, so that a process that is still sending the
// batch can learn of them.
import { appendFileSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import * as z from "zod";
import { parseJsonOrUndefined } from "../../text/json";
import { destinationId, type Destination } from "../config/destination";
import { isParentRun, isStaticAnalysis, jobKeyOf, type Sequence } from "../spec";

export const SUPERSEDED_SUFFIX = ".superseded";

const line = z.object({ destination: z.string(), jobs: z.array(z.string()) });

export class SupersededJobs {
  private readonly file: string;
  private readonly destination: string;
  private jobs = new Set<string>();
  private size = 0;

  constructor(batchFile: string, destination: Destination) {
    this.file = supersededFileOf(batchFile);
    this.destination = destinationId(destination);
  }

  has(sequence: Sequence): boolean {
    if (!canBeSuperseded(sequence)) return false;
    const size = statSync(this.file, { throwIfNoEntry: false })?.size ?? 0;
    if (size > this.size) [this.jobs, this.size] = [this.read(), size];
    return this.jobs.has(jobKeyOf(sequence));
  }

  add(sequences: readonly Sequence[]): void {
    appendFileSync(this.file, `\n${JSON.stringify({ destination: this.destination, jobs: sequences.map(jobKeyOf) })}`);
  }

  private read(): Set<string> {
    const lines = readFileSync(this.file, "utf8").split("\n");
    const entries = lines.map((text) => line.safeParse(parseJsonOrUndefined(text)).data);
    return new Set(entries.flatMap((entry) => (entry?.destination === this.destination ? entry.jobs : [])));
  }
}

export function supersededFileOf(batchFile: string): string {
  return join(dirname(batchFile), basename(batchFile).replace(/\..*/, SUPERSEDED_SUFFIX));
}

/** The events of a real run are history, and a parent run holds no lineage. */
export function canBeSuperseded(sequence: Sequence): boolean {
  return sequence.length > 0 && sequence.every(isStaticAnalysis) && !isParentRun(sequence);
}
