// Two versions of some SQL as a reviewer reads them: on one line each, and cut down to what differs.
import { diffArrays } from "diff";
import type { AnalyzedAction } from "../analysis/analyzed-action";
import type { Snapshot } from "../analysis/snapshot";
import type { SqlSpan } from "../resolve/resolution";
import { describePlace } from "../semantics/display-names";
import { locate, sqlTextAt } from "../semantics/locate";
import { tokenize } from "../sql/lexer";
import type { Location, Span } from "../text/span";
import { clipped } from "../text/wording";
import type { Edit, Evidence, Excerpt } from "./change";

/** SQL up to this length is shown whole. */
const MAX_WHOLE = 160;
const MAX_EXCERPT = 400;
const CONTEXT_WORDS = 7;
/** Beyond this many differing words the search would be slow, and all counts as replaced. */
const MAX_EDIT_LENGTH = 400;

export interface Side {
  readonly snapshot: Snapshot;
  readonly action: AnalyzedAction;
}

export interface Compared extends Evidence {
  /** Equal where the same words are replaced at the same line, whatever stands round them. */
  readonly editKey: string;
}

interface Word {
  readonly at: SqlSpan;
  readonly text: string;
  /** Equal for words that differ at most in a letter case that does not count. */
  readonly key: string;
  readonly isSpaced: boolean;
}

/** The words that give way to others, by their positions in the two lists. */
interface Hunk {
  readonly old: Span;
  readonly now: Span;
}

export class Excerpts {
  constructor(
    private readonly old: Side,
    private readonly now: Side,
    /** The names, in lower case, whose spelling counts. */
    private readonly recased: ReadonlySet<string>,
  ) {}

  /** Equal for SQL that differs only in layout. */
  keyOf(action: AnalyzedAction, at: SqlSpan): string {
    return keyOf(this.wordsAt(action, at));
  }

  of(before: SqlSpan | undefined, after: SqlSpan | undefined): Compared {
    const [old, now] = [this.wordsAt(this.old.action, before), this.wordsAt(this.now.action, after)];
    const hunks = hunksOf(old, now);
    const [inOld, inNew] = [hunks.map((hunk) => hunk.old), hunks.map((hunk) => hunk.now)];
    const edit: Edit = { before: excerptOf(this.old, old, inOld), after: excerptOf(this.now, now, inNew) };
    const replaced = hunks.map(
      ({ old: gone, now: fresh }) => [old.slice(gone.start, gone.end), now.slice(fresh.start, fresh.end)] as const,
    );
    const places = [edit.before, edit.after].map((side) => side && [side.file, side.line]);
    return {
      edits: hunks.length > 0 ? [edit] : [],
      causeKeys: replaced.flatMap(([gone, fresh]) => this.causeOf(gone, fresh)),
      editKey: JSON.stringify([places, replaced.map((sides) => sides.map(keyOf))]),
    };
  }

  /** The edited line or, where the words come from a file that is as it was, the words themselves. */
  private causeOf(gone: readonly Word[], fresh: readonly Word[]): string[] {
    const lines = [editedLine(this.old, this.now, gone), editedLine(this.now, this.old, fresh)].flatMap((line, side) =>
      line === undefined ? [] : `line ${side} ${line}`,
    );
    return lines.length > 0 ? lines : [`words ${keyOf(gone)}\n${keyOf(fresh)}`];
  }

  private wordsAt(action: AnalyzedAction, at: SqlSpan | undefined): Word[] {
    if (!at) return [];
    const sql = sqlTextAt(action, at);
    return tokenize(sql).flatMap(({ kind, start, end }, index, tokens) => {
      if (kind === "end") return [];
      const text = sql.slice(start, end);
      const ignoresCase = kind === "reserved" || (kind === "word" && !this.recased.has(text.toLowerCase()));
      return {
        at: { piece: at.piece, start: at.start + start, end: at.start + end },
        text,
        key: ignoresCase ? text.toUpperCase() : text,
        isSpaced: index > 0 && tokens[index - 1]?.end !== start,
      };
    });
  }
}

export function excerptAt({ files }: Snapshot, place: Location, text: string): Excerpt {
  return {
    text: clipped(text.replace(/\s*[\r\n]\s*/g, " "), MAX_EXCERPT),
    file: place.file,
    line: files.lineOf(place),
  };
}

export function isSameFile(path: string, a: Snapshot, b: Snapshot): boolean {
  return a.files.get(path)?.text === b.files.get(path)?.text;
}

function keyOf(words: readonly Word[]): string {
  return words.map(({ key }) => key).join(" ");
}

function editedLine({ snapshot, action }: Side, other: Side, [first]: readonly Word[]): string | undefined {
  if (!first) return undefined;
  const place = locate(action, first.at);
  return isSameFile(place.file, snapshot, other.snapshot) ? undefined : describePlace(snapshot, place);
}

function hunksOf(old: Word[], now: Word[]): Hunk[] {
  const parts = diffArrays(old, now, { comparator: (a, b) => a.key === b.key, maxEditLength: MAX_EDIT_LENGTH });
  if (!parts) {
    const firstDifferent = old.findIndex(({ key }, at) => key !== now[at]?.key);
    const start = Math.max(0, firstDifferent);
    return [{ old: { start, end: old.length }, now: { start, end: now.length } }];
  }
  const hunks: Hunk[] = [];
  let [inOld, inNew] = [0, 0];
  for (const { added, removed, count } of parts) {
    const last = hunks.at(-1);
    const continued = (added || removed) && last?.old.end === inOld && last.now.end === inNew ? hunks.pop() : undefined;
    const [oldStart, newStart] = [continued?.old.start ?? inOld, continued?.now.start ?? inNew];
    if (!added) inOld += count;
    if (!removed) inNew += count;
    if (added || removed) hunks.push({ old: { start: oldStart, end: inOld }, now: { start: newStart, end: inNew } });
  }
  return hunks;
}

function excerptOf({ snapshot, action }: Side, words: readonly Word[], changed: readonly Span[]): Excerpt | undefined {
  const first = words[Math.min(changed[0]?.start ?? 0, words.length - 1)];
  if (!first) return undefined;
  const whole = written(words, () => true);
  const isNear = (at: number): boolean =>
    changed.some(({ start, end }) => start - CONTEXT_WORDS <= at && at < end + CONTEXT_WORDS);
  return excerptAt(snapshot, locate(action, first.at), whole.length <= MAX_WHOLE ? whole : written(words, isNear));
}

function written(words: readonly Word[], isShown: (at: number) => boolean): string {
  let [sql, skips] = ["", false];
  for (const [at, { text, isSpaced }] of words.entries()) {
    if (sql.length > MAX_EXCERPT) break;
    if (isShown(at)) sql += (isSpaced || skips ? " " : "") + text;
    else if (!skips) sql += " …";
    skips = !isShown(at);
  }
  return sql.trim();
}
