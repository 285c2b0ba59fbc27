// The transports that need no network. They send one event at a time, so that the order is always the same.
import { appendFile, mkdir, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import type { FileDestination } from "../config/destination";
import type { Transport } from "./transport";

export function consoleTransport(print: (line: string) => Promise<void> | void): Transport {
  return { concurrency: 1, send: async (event) => print(JSON.stringify(event)) };
}

export function fileTransport({ path, append }: FileDestination, now: () => number): Transport {
  let folder: Promise<unknown> | undefined;
  let microseconds = 0;
  return {
    concurrency: 1,
    async send(event) {
      await (folder ??= mkdir(dirname(path), { recursive: true }));
      const line = `${JSON.stringify(event)}\n`;
      if (append) return appendFile(path, line);
      microseconds = Math.max(microseconds + 1, now() * 1000);
      await writeFile(`${path}-${stamp(microseconds)}.json`, line, { flag: "wx" });
    },
  };
}

/** YYYYMMDD-HHMMSS.ffffff, as the Python client names its files. */
function stamp(microseconds: number): string {
  const seconds = new Date(microseconds / 1000).toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", "-");
  return `${seconds}.${String(microseconds % 1_000_000).padStart(6, "0")}`;
}
