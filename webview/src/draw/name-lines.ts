// Fits a name into one or two lines. Where it must be cut, what tells it from similar names is kept.
import { sum } from "d3";
import { textWidth } from "./text";

const GAP = "…";
/** Fewer letters than this are shared by chance. */
const MIN_SHARED = 5;

export function nameLines(name: string, widths: readonly number[], rivals: readonly string[] = []): string[] {
  const whole = wrapped(name, widths);
  if (whole) return whole;
  const characters = [...name];
  const others = rivals.filter((other) => other !== name);
  const room = sum(widths);
  const headShare = headShareOf(characters, others);
  let ambiguous: string[] | undefined;
  const most = Math.min(characters.length - 1, Math.floor((characters.length * room) / textWidth(name, "name")));
  for (let kept = most; kept > 1 && (!ambiguous || kept > most / 2); kept--) {
    for (const [at, cut] of cutsOf(characters, kept, headShare).entries()) {
      const isDistinct = !others.some((other) => mayStandFor(cut, other));
      const lines = isDistinct || (at === 0 && !ambiguous) ? wrapped(cut.join(GAP), widths) : undefined;
      if (lines && isDistinct) return lines;
      ambiguous ??= lines;
    }
  }
  return ambiguous ?? [GAP];
}

/** How much of a cut name should be its start. An end that it shares with other names says least, and goes first. */
function headShareOf(characters: readonly string[], others: readonly string[]): number {
  const shared = (read: (text: readonly string[]) => readonly string[]): number => {
    const own = read(characters);
    return sum(others, (other) => {
      const length = read([...other]).findIndex((character, at) => character !== own[at]);
      return length >= MIN_SHARED ? length : 0;
    });
  };
  const [starts, ends] = [shared((text) => text), shared((text) => text.toReversed())];
  return starts === ends ? 0.5 : Number(ends > starts);
}

/** The parts that are kept, with a gap between each two: both ends, or else a stretch of the middle too. */
function cutsOf(characters: readonly string[], kept: number, headShare: number): string[][] {
  const part = (start: number, length: number): string => characters.slice(start, start + length).join("");
  const ending = (length: number): string => part(characters.length - length, length);
  const heads = Array.from({ length: kept + 1 }, (_, head) => head).sort(
    (a, b) => Math.abs(a - kept * headShare) - Math.abs(b - kept * headShare),
  );
  const third = Math.floor((kept - 1) / 3);
  const middle = kept - 1 - 2 * third;
  const starts = Array.from({ length: characters.length - kept - 1 }, (_, at) => third + 1 + at);
  return [
    ...heads.map((head) => [part(0, head), ending(kept - head)]),
    ...starts.map((start) => [part(0, third), part(start, middle), ending(third)]),
  ];
}

function mayStandFor(cut: readonly string[], name: string): boolean {
  const [head = "", tail = "", middle = ""] = [cut[0], cut.at(-1), cut.slice(1, -1).join("")];
  return (
    name.startsWith(head) && name.endsWith(tail) && name.slice(head.length, name.length - tail.length).includes(middle)
  );
}

/** Broken after an underscore or a space where the rest then fits. Undefined if the text is too long. */
function wrapped(text: string, [first = 0, second]: readonly number[]): string[] | undefined {
  const fits = (line: string, width: number): boolean => textWidth(line, "name") <= width;
  if (fits(text, first)) return [text];
  if (second === undefined || !fits(text, first + second)) return undefined;
  const characters = [...text];
  const split = (at: number): [string, string] => [characters.slice(0, at).join(""), characters.slice(at).join("")];
  let end = characters.length;
  while (end > 0 && !fits(split(end)[0], first)) end--;
  const boundary = characters.slice(0, end).findLastIndex((character) => /[_ .…-]/.test(character)) + 1;
  return [boundary, end]
    .filter(Boolean)
    .map(split)
    .find(([, rest]) => fits(rest, second));
}
