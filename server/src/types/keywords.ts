// The arguments that look like names and are not: date parts and the like.

const CLOCK = ["MICROSECOND", "MILLISECOND", "SECOND", "MINUTE", "HOUR"];
const STEPS = ["DAY", "WEEK", "MONTH", "QUARTER", "YEAR"];
const PERIODS = [...STEPS, "ISOWEEK", "ISOYEAR"];
const FIELDS = [...PERIODS, "DAYOFWEEK", "DAYOFYEAR"];

/** By the name that signatures use. Those that end in `Step` are written `INTERVAL 1 DAY`. */
export const KEYWORD_SETS: Readonly<Record<string, readonly string[]>> = {
  DatePart: PERIODS,
  DatetimePart: [...CLOCK, ...PERIODS],
  TimePart: CLOCK,
  FixedPart: [...CLOCK, "DAY"],
  LongPart: PERIODS.filter((part) => part !== "DAY"),
  DateField: FIELDS,
  DatetimeField: [...CLOCK, ...FIELDS],
  IntervalPart: [...CLOCK, ...STEPS],
  DateStep: STEPS,
  DatetimeStep: [...CLOCK, ...STEPS],
  TimeStep: CLOCK,
  FixedStep: [...CLOCK, "DAY"],
  NormalForm: ["NFC", "NFKC", "NFD", "NFKD"],
};

/** Only a TIMESTAMP(12) has these. Precisions are not followed, so they pass wherever MICROSECOND does, unoffered. */
const FINER_PARTS = ["NANOSECOND", "PICOSECOND"];

export function isAmong(keyword: string, words: readonly string[]): boolean {
  return words.includes(FINER_PARTS.includes(keyword) ? "MICROSECOND" : keyword);
}

export const WEEKDAYS = ["SUNDAY", "MONDAY", "TUESDAY", "WEDNESDAY", "THURSDAY", "FRIDAY", "SATURDAY"];
