// Literals, which coerce further than other expressions do, but only where their text is a value of the other type.
import type { Type } from "./type";
import { BIGNUMERIC, BOOL, DATE, DATETIME, FLOAT64, INT64, JSON_TYPE, NUMERIC, TIME, TIMESTAMP } from "./type";

/** All that coercion asks of an expression. */
export interface Operand {
  readonly type: Type;
  /** Absent for a literal that spells its type, such as `DATE '2024-01-01'`. */
  readonly literal?: Literal | undefined;
}

export type Literal =
  | { readonly kind: "null" | "number" }
  | { readonly kind: "string"; readonly value: string }
  /** The parts of a constructor, some of which are literals. */
  | { readonly kind: "array" | "struct"; readonly parts: readonly Operand[] };

export const NULL_LITERAL: Literal = { kind: "null" };
export const NUMBER_LITERAL: Literal = { kind: "number" };

const DAY = /^\s*(\d{1,5})-(\d\d?)-(\d\d?)(?!\d)(.*)$/s;
const DAYS_IN_MONTH = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
const CLOCK = /^(\d\d?):(\d\d?):(\d\d?)(?:\.\d*)?(?![\d:])(.*)$/s;
const ZONE = /^\s*([+-]\d|[a-z])/i;
const DECIMAL = /^\s*[+-]?\s*(\d+\.?\d*|\.\d+)(e[+-]?\d+)?\s*$/i;

const FORMS = new Map<Type, { readonly example: string; readonly accepts: (text: string) => boolean }>([
  [DATE, { example: "2024-01-31", accepts: (text) => afterDay(text)?.trim() === "" }],
  [TIME, { example: "13:30:00", accepts: (text) => afterClock(text.trim()) === "" }],
  [DATETIME, { example: "2024-01-31 13:30:00", accepts: (text) => afterMoment(text)?.trim() === "" }],
  [TIMESTAMP, { example: "2024-01-31 13:30:00+01", accepts: isTimestamp }],
  [BOOL, { example: "true", accepts: (text) => /^\s*(true|false)\s*$/i.test(text) }],
  [INT64, { example: "12", accepts: (text) => /^\s*[+-]?\s*(\d+|0x[\da-f]+)\s*$/i.test(text) }],
  [NUMERIC, { example: "1.5", accepts: (text) => DECIMAL.test(text) }],
  [BIGNUMERIC, { example: "1.5", accepts: (text) => DECIMAL.test(text) }],
  [FLOAT64, { example: "1.5", accepts: (text) => DECIMAL.test(text) || /^\s*[+-]?(inf|nan|0x)/i.test(text) }],
  [JSON_TYPE, { example: '{"a": 1}', accepts: isJson }],
]);

/** If the text surely is no value of the type, one that is. */
export function betterLiteral(text: string, type: Type): string | undefined {
  const form = FORMS.get(type);
  return !form || form.accepts(text) ? undefined : form.example;
}

/** The text that follows a real day. */
function afterDay(text: string): string | undefined {
  const [, year, month, day, rest] = DAY.exec(text) ?? [];
  return Number(day) >= 1 && Number(day) <= daysIn(Number(year), Number(month)) ? rest : undefined;
}

function daysIn(year: number, month: number): number {
  const isLeapYear = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  return month === 2 && isLeapYear ? 29 : (DAYS_IN_MONTH[month - 1] ?? 0);
}

function afterClock(text: string): string | undefined {
  const [, hour, minute, second, rest] = CLOCK.exec(text) ?? [];
  return Number(hour) <= 24 && Number(minute) < 60 && Number(second) <= 60 ? rest : undefined;
}

/** The text that follows a day and any time of day. */
function afterMoment(text: string): string | undefined {
  const rest = afterDay(text);
  const clock = rest && /^(?:T|\s+)(\d.*)$/is.exec(rest)?.[1];
  return clock ? afterClock(clock) : rest;
}

function isTimestamp(text: string): boolean {
  const zone = afterMoment(text);
  return zone !== undefined && (zone.trim() === "" || ZONE.test(zone));
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
