// The resolver's entry points. None of them throws on any SQL.
import type { Catalog } from "./catalog";
import type { Detail, VisibleName } from "./detail";
import { LimitError } from "./limits";
import { CURSOR } from "./pass";
import { visibleAt } from "./report/completion";
import { detailOf } from "./report/details";
import { Recorder } from "./report/recorder";
import { summarize, unresolved } from "./report/summary";
import type { ActionSql, Resolution } from "./resolution";
import { runAction } from "./script/run-action";

const NO_DETAIL: Detail = { names: [], columns: [], rows: [], nameLinks: [], relations: [], stars: [] };
const NAME_CHARACTER = /[\p{L}\p{N}_]/u;

export function resolveAction(sql: ActionSql, catalog: Catalog): Resolution {
  return withinLimits(
    () => summarize(runAction(sql, catalog, () => ({}))),
    () => unresolved("The SQL is nested too deeply to be analysed."),
  );
}

export function resolveDetail(sql: ActionSql, catalog: Catalog): Detail {
  let recorder = new Recorder();
  return withinLimits(
    () =>
      detailOf(
        runAction(sql, catalog, () => ({ recorder: (recorder = new Recorder()) })),
        recorder,
      ),
    () => NO_DETAIL,
  );
}

/** Puts a name of its own at the cursor, in place of any that is half typed, and sees what is in scope there. */
export function namesAt(sql: ActionSql, catalog: Catalog, piece: number, offset: number): VisibleName[] {
  const pieces = sql.pieces.map((each, at) => (at === piece ? { ...each, text: withCursor(each.text, offset) } : each));
  let names: VisibleName[] | undefined;
  withinLimits(
    () => void runAction({ ...sql, pieces }, catalog, () => ({ onCursor: (place) => (names ??= visibleAt(place)) })),
    () => undefined,
  );
  return names ?? [];
}

function withCursor(text: string, offset: number): string {
  let [start, end] = [offset, offset];
  while (NAME_CHARACTER.test(text.charAt(start - 1))) start--;
  while (NAME_CHARACTER.test(text.charAt(end))) end++;
  return text.slice(0, start) + CURSOR + text.slice(end);
}

function withinLimits<T>(run: () => T, otherwise: () => T): T {
  try {
    return run();
  } catch (error) {
    if (error instanceof RangeError || error instanceof LimitError) return otherwise();
    throw error;
  }
}
