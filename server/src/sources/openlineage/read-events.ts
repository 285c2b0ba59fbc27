import { UserError } from "../../text/errors";
import { counted } from "../../text/plural";
import type { ImportObserver } from "../import-progress";
import { parseEvent } from "./event";
import { EventFinder } from "./event-finder";
import { eventFiles, linesOf } from "./lines";
import { RunCollector } from "./runs";

const LINES_PER_REPORT = 100;

/** The runs in these files and folders. */
export async function readEvents(paths: readonly string[], observer: ImportObserver): Promise<RunCollector> {
  const runs = new RunCollector();
  let events = 0;
  for (const file of await eventFiles(paths)) {
    const badLine = (line: number, cause: string): void => observer.skipped(`${file}:${line}: ${cause}`);
    const finder = new EventFinder({
      badLine,
      event(json, line) {
        const event = parseEvent(json);
        if (typeof event === "string") return badLine(line, event);
        runs.add(event);
        events++;
      },
    });
    let line = 0;
    for await (const text of linesOf(file)) {
      observer.signal?.throwIfAborted();
      finder.read(text, ++line);
      if (line % LINES_PER_REPORT === 0) observer.progress(`${counted(events, "event")} read`);
    }
    finder.end();
  }
  if (events === 0) {
    const where = paths.length === 1 ? paths[0] : `any of the ${paths.length} files`;
    throw new UserError(`There is no usable OpenLineage event in ${where}. Expected JSON, JSON Lines or a task log.`);
  }
  return runs;
}
