// Finds the events in one file: JSON, JSON Lines, or a log that has some among its lines.
import { isRecord, parseJsonOrUndefined } from "../../text/json";
import { ObjectScanner } from "./object-scanner";

export interface EventSink {
  event(json: Record<string, unknown>, line: number): void;
  badLine(line: number, cause: string): void;
}

const NOT_JSON = "The event is cut off, or is not valid JSON.";
const NO_EVENT = "This is not an OpenLineage event.";
/** Before an object or between two of them: a list's punctuation, and the byte order mark of a file that was appended. */
const BETWEEN = /[\s,[\]]*/y;
const LOG_LINE = /^\W{0,8}\d{2,4}[-/]\d\d[-/]\d\d|\b(DEBUG|INFO|WARN|WARNING|ERROR)\b/;
/** Where Airflow 3, Cloud Logging and other structured logs keep a record's text. */
const MESSAGE_KEYS = ["event", "message", "msg", "textPayload", "log"];
const LIKE_AN_EVENT = /\\?"eventType\\?"\s*:\s*\\?"(START|RUNNING|COMPLETE|ABORT|FAIL|OTHER)|^\{\s*\\?"eventTime\\?"/;
/** An object that goes on for longer than this was never closed. */
const MAX_OBJECT_LENGTH = 256 * 2 ** 20;

interface Pending {
  readonly line: number;
  readonly scanner: ObjectScanner;
  readonly parts: string[];
  length: number;
}

export class EventFinder {
  private pending: Pending | undefined;
  /** Lines that are faults in a file of events, and ordinary in a log. */
  private readonly otherLines: { line: number; cause: string }[] = [];
  private isLog = false;
  private hasEvents = false;
  /** The rest of an indented object that is broken is the same fault. */
  private inBrokenObject = false;

  constructor(private readonly sink: EventSink) {}

  read(text: string, line: number): void {
    const start = this.pending ? this.continueObject(this.pending, text, line) : 0;
    if (start !== undefined) this.readFrom(text, start, line);
  }

  end(): void {
    while (this.pending) this.abandon(this.pending);
    if (this.isLog) return;
    // One fault is enough for a file of another kind altogether.
    const faults = this.hasEvents ? this.otherLines : this.otherLines.slice(0, 1);
    for (const { line, cause } of faults) this.sink.badLine(line, cause);
  }

  private readFrom(text: string, from: number, line: number): void {
    for (let start = afterPunctuation(text, from); start < text.length; start = afterPunctuation(text, start)) {
      if (text[start] !== "{") return this.readText(text.slice(from), line);
      const scanner = new ObjectScanner();
      const end = scanner.scan(text, start);
      if (typeof end === "number") {
        this.readObject(text.slice(start, end), line);
        from = start = end;
        continue;
      }
      if (end === "broken") this.broken(text.slice(start), line);
      else this.pending = { line, scanner, parts: [text.slice(start)], length: 0 };
      return;
    }
  }

  /** Where the rest of the line starts, if the object ends on it. */
  private continueObject(pending: Pending, text: string, line: number): number | undefined {
    const end = (pending.length += text.length) > MAX_OBJECT_LENGTH ? "broken" : pending.scanner.scan(text, 0);
    if (end === "more") {
      pending.parts.push(text);
    } else if (end === "broken") {
      this.abandon(pending);
      this.read(text, line);
    } else {
      this.pending = undefined;
      this.readObject([...pending.parts, text.slice(0, end)].join("\n"), pending.line);
      return end;
    }
    return undefined;
  }

  /** The lines that a cut-off object swallowed may hold events of their own. */
  private abandon({ parts, line }: Pending): void {
    this.pending = undefined;
    const isIndented = !parts[0]?.includes('"');
    this.broken(isIndented ? parts.join("") : (parts[0] ?? ""), line);
    this.inBrokenObject = isIndented;
    parts.slice(1).forEach((text, index) => this.read(text, line + 1 + index));
  }

  private readObject(text: string, line: number): void {
    const json = parseJsonOrUndefined(text);
    if (!isRecord(json)) return this.broken(text, line);
    // A list of events, as Marquez gives it.
    const events = (Array.isArray(json.events) ? json.events : [json]).filter(isRecord).filter(isEvent);
    for (const event of events) this.found(event, line);
    if (events.length > 0) return;

    const message = MESSAGE_KEYS.map((key) => json[key]).find((value) => typeof value === "string");
    if (message !== undefined && ["timestamp", "time", "asctime", "level", "severity"].some((key) => key in json)) {
      this.isLog = true;
      this.readMessage(message, line);
    } else if (!this.isLog && "eventType" in json) {
      this.sink.badLine(line, "The event has no job.");
    } else {
      this.noteOtherLine(line, NO_EVENT);
    }
  }

  private readText(text: string, line: number): void {
    this.isLog ||= LOG_LINE.test(text);
    if (!this.readMessage(text, line)) this.noteOtherLine(line, NO_EVENT);
  }

  /** Whether the text holds an event, sound or not. */
  private readMessage(text: string, line: number): boolean {
    if (!text.includes('"eventT')) return false;
    const start = text.search(/\{\s*"/);
    // At the DEBUG level, Python's client logs each event once more, as a literal.
    if (start < 0 || text[start - 1] === "'") return false;
    const end = new ObjectScanner().scan(text, start);
    const json = typeof end === "number" ? parseJsonOrUndefined(text.slice(start, end)) : undefined;
    if (isRecord(json) && isEvent(json)) this.found(json, line);
    else if (json === undefined && LIKE_AN_EVENT.test(text.slice(start))) this.sink.badLine(line, NOT_JSON);
    else return false;
    return true;
  }

  private found(event: Record<string, unknown>, line: number): void {
    this.hasEvents = true;
    this.inBrokenObject = false;
    this.sink.event(event, line);
  }

  private broken(text: string, line: number): void {
    if (LIKE_AN_EVENT.test(text)) this.sink.badLine(line, NOT_JSON);
    else this.noteOtherLine(line, "This is not valid JSON.");
  }

  private noteOtherLine(line: number, cause: string): void {
    if (!this.isLog && !this.inBrokenObject) this.otherLines.push({ line, cause });
  }
}

function afterPunctuation(text: string, start: number): number {
  BETWEEN.lastIndex = start;
  BETWEEN.test(text);
  return BETWEEN.lastIndex;
}

function isEvent(json: Record<string, unknown>): boolean {
  return ("eventTime" in json || "eventType" in json) && (isRecord(json.job) || isRecord(json.dataset));
}
