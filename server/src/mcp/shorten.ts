// Keeps an answer small enough for a model to read, and says what was left out.
import { isRecord } from "../text/json";

const MOST_NESTED = 10;
const MOST_CHARACTERS = 8000;
const MOST_NOTES = 10;

/** A list at the top keeps `limit` entries, and one inside an entry a few. `cut` names each that was longer. */
export function shortened(answer: object, limit: number): Record<string, unknown> {
  const cuts: string[] = [];
  const shorten = (value: unknown, path: string, most: number): unknown => {
    if (typeof value === "string" && value.length > MOST_CHARACTERS) {
      cuts.push(`${path}: ${MOST_CHARACTERS} of ${value.length} characters`);
      return value.slice(0, MOST_CHARACTERS);
    }
    if (Array.isArray(value)) {
      if (value.length > most) cuts.push(`${path}: ${most} of ${value.length}`);
      const nested = Math.max(MOST_NESTED, Math.floor(limit / 4));
      return value.slice(0, most).map((item, at) => shorten(item, `${path}[${at}]`, nested));
    }
    if (!isRecord(value)) return value;
    const entries = Object.entries(value).filter(([, item]) => item !== undefined);
    return Object.fromEntries(entries.map(([key, item]) => [key, shorten(item, path ? `${path}.${key}` : key, most)]));
  };
  const short = shorten(answer, "", limit) as Record<string, unknown>;
  const cut = [...cuts.slice(0, MOST_NOTES), "Narrow the question, or raise limit."];
  return cuts.length > 0 ? { ...short, cut } : short;
}
