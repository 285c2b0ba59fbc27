// Events that have yet to be delivered, kept in the project but out of git.
//
// A batch is a file of JSON lines: a header, then a line for each run with its events, then a line for each event that
// has been settled since. It is written before the first request, so that not even a crash loses an event.
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { open } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { v7 as uuidV7 } from "uuid";
import * as z from "zod";
import { messageOf, UserError } from "../../text/errors";
import { isRecord, parseJsonOrUndefined } from "../../text/json";
import type { Sequence } from "../spec";
import { addressSchema, type Address } from "./address";
import { SUPERSEDED_SUFFIX, supersededFileOf } from "./superseded-jobs";

export const OUTBOX = ".sqlx-lineage/undelivered";
const VERSION = 1;
const ABANDONED_AFTER_MS = 15 * 60_000;
const WRITE_CHUNK = 1 << 20;
/** While a process works on a batch, the name carries the process's id. */
const BATCH_NAME = /^([\w-]+)(?:\.sending-(\d+))?\.jsonl$/;

export interface BatchFile {
  readonly file: string;
  /** Ids sort by age. */
  readonly id: string;
  /** False while a running process is working on it. */
  readonly isWaiting: boolean;
}

const header = z.object({ version: z.literal(VERSION), address: addressSchema });
const named = z.looseObject({ namespace: z.string(), name: z.string() });
const entry = z.union([
  z.object({ events: z.array(z.looseObject({ job: named, inputs: z.array(named), outputs: z.array(named) })) }),
  z.object({ settled: z.tuple([z.int(), z.int()]) }),
]);

/** The files that this process is working on. After a crash, a later process may get the same id. */
const inUse = new Set<string>();

export class Batch {
  private constructor(
    readonly file: string,
    readonly address: Address,
    /** What is left of each run. */
    readonly sequences: readonly Sequence[],
  ) {}

  static async create(root: string, address: Address, sequences: readonly Sequence[]): Promise<Batch> {
    const folder = join(root, OUTBOX);
    const file = sendingName(join(folder, `${uuidV7()}.jsonl`));
    inUse.add(file);
    await writeBatch(file, address, sequences);
    return new Batch(file, address, sequences);
  }

  /** Takes a waiting batch for this process. Undefined when another was faster. A damaged one is left as it is. */
  static async claim(waiting: string): Promise<Batch | undefined> {
    const file = sendingName(waiting);
    try {
      renameSync(waiting, file);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
      throw new UserError(`${waiting} cannot be taken for sending: ${messageOf(error)}`);
    }
    inUse.add(file);
    try {
      const { address, sequences } = await readBatch(file);
      // Positions in the log of settled events must count from what is left now.
      await writeBatch(file, address, sequences);
      return new Batch(file, address, sequences);
    } catch (error) {
      throw new UserError(`${release(file)} cannot be resent: ${messageOf(error)}`);
    }
  }

  settle(sequence: number, event: number): void {
    try {
      appendFileSync(this.file, `${JSON.stringify({ settled: [sequence, event] })}\n`);
    } catch {
      // At worst a crash now has the event sent twice.
    }
  }

  /** Leaves the batch waiting with these events in it, or removes it if there are none. */
  async close(left: readonly Sequence[]): Promise<void> {
    const sequences = left.filter((sequence) => sequence.length > 0);
    if (sequences.length === 0) {
      for (const file of [this.file, supersededFileOf(this.file)]) rmSync(file, { force: true });
      inUse.delete(this.file);
      return removeIfEmpty(dirname(this.file));
    }
    // If this fails, as on a full disk, the file still has every event and its log.
    await writeBatch(this.file, this.address, sequences).catch(() => undefined);
    release(this.file);
  }
}

/** Oldest first. */
export function listBatches(root: string): BatchFile[] {
  const folder = join(root, OUTBOX);
  return (existsSync(folder) ? readdirSync(folder).sort() : []).flatMap((name) => {
    const [, id, owner] = BATCH_NAME.exec(name) ?? [];
    const file = join(folder, name);
    return id ? { file, id, isWaiting: !(owner && isWorkedOn(file, Number(owner))) } : [];
  });
}

export async function readBatch(file: string): Promise<{ address: Address; sequences: Sequence[] }> {
  const [first, ...rest] = await readLines(file);
  if (isRecord(first) && typeof first.version === "number" && first.version > VERSION) {
    throw new Error("a newer version of sqlx-lineage wrote it");
  }
  const address = header.safeParse(first).data?.address;
  if (!address) throw new Error("line 1 is damaged");
  const sequences: Sequence[] = [];
  const settled = new Map<number, number>();
  for (const [index, line] of rest.entries()) {
    const value = entry.safeParse(line).data;
    if (!value) throw new Error(`line ${index + 2} is damaged`);
    if ("settled" in value) settled.set(value.settled[0], value.settled[1] + 1);
    // As they were read, since checking reorders keys.
    else sequences.push((line as { events: Sequence }).events);
  }
  const left = sequences.map((sequence, index) => sequence.slice(settled.get(index) ?? 0));
  return { address, sequences: left.filter((sequence) => sequence.length > 0) };
}

async function readLines(file: string): Promise<unknown[]> {
  const values: unknown[] = [];
  for await (const line of (await open(file)).readLines()) {
    const value = parseJsonOrUndefined(line.trim());
    // A crash can cut a line of the log short.
    const isCutLog = value === undefined && '{"settled":'.startsWith(line.trim().slice(0, 11));
    if (!isCutLog) values.push(value);
  }
  return values;
}

/** Replaces the file in one step. It is written in pieces, since a large project's events exceed the longest string. */
async function writeBatch(file: string, address: Address, sequences: readonly Sequence[]): Promise<void> {
  const draft = `${file}.draft`;
  makeIgnoredFolder(dirname(file));
  try {
    const handle = await open(draft, "wx", 0o600);
    try {
      let text = `${JSON.stringify({ version: VERSION, address })}\n`;
      for (const events of sequences) {
        text += `${JSON.stringify({ events })}\n`;
        if (text.length < WRITE_CHUNK) continue;
        await handle.writeFile(text);
        text = "";
      }
      await handle.writeFile(text);
      await handle.sync();
    } finally {
      await handle.close();
    }
    renameSync(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
}

function makeIgnoredFolder(folder: string): void {
  mkdirSync(folder, { recursive: true });
  try {
    // Exclusive, so that it never writes through a link that a repository brought along.
    writeFileSync(join(folder, ".gitignore"), "*\n", { flag: "wx" });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
  }
}

function sendingName(file: string): string {
  return join(dirname(file), basename(file).replace(BATCH_NAME, `$1.sending-${process.pid}.jsonl`));
}

function release(file: string): string {
  const waiting = join(dirname(file), basename(file).replace(BATCH_NAME, "$1.jsonl"));
  inUse.delete(file);
  renameSync(file, waiting);
  return waiting;
}

function isWorkedOn(file: string, pid: number): boolean {
  if (pid === process.pid) return inUse.has(file);
  try {
    // Signal 0 only asks whether the process exists. It may be another program that was given the id after a crash.
    return Date.now() - statSync(file).mtimeMs < ABANDONED_AFTER_MS && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

/** A successful emit leaves nothing behind in the project. */
function removeIfEmpty(folder: string): void {
  try {
    const names = readdirSync(folder);
    if (names.some((name) => name !== ".gitignore" && !name.endsWith(SUPERSEDED_SUFFIX))) return;
    for (const name of names) rmSync(join(folder, name), { force: true });
    rmdirSync(folder);
    rmdirSync(dirname(folder));
  } catch {
    // Something else is in there.
  }
}
