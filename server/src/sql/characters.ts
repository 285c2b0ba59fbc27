// Classes of UTF-16 code units. Past the end of a text the code is NaN, which is in no class.

const LINE_FEED = 0x0a;
const CARRIAGE_RETURN = 0x0d;
const DOUBLE_QUOTE = 0x22;
export const HASH = 0x23;
export const DOLLAR = 0x24;
const SINGLE_QUOTE = 0x27;
export const STAR = 0x2a;
export const DASH = 0x2d;
export const DOT = 0x2e;
export const SLASH = 0x2f;
export const AT_SIGN = 0x40;
export const BACKSLASH = 0x5c;
export const BACKTICK = 0x60;

export function isDigit(code: number): boolean {
  return code >= 0x30 && code <= 0x39;
}

export function isWordCharacter(code: number): boolean {
  if (code < 0x80)
    return (code >= 0x61 && code <= 0x7a) || (code >= 0x41 && code <= 0x5a) || code === 0x5f || isDigit(code);
  return code >= 0x80 && /[\p{L}\p{M}\p{N}]/u.test(String.fromCharCode(code));
}

/** With the Unicode spaces and the byte order mark. */
export function isSpace(code: number): boolean {
  if (code < 0x80) return code === 0x20 || (code >= 0x08 && code <= CARRIAGE_RETURN);
  return code >= 0x80 && /\s/.test(String.fromCharCode(code));
}

export function isLineBreak(code: number): boolean {
  return code === LINE_FEED || code === CARRIAGE_RETURN;
}

export function isQuote(code: number): boolean {
  return code === SINGLE_QUOTE || code === DOUBLE_QUOTE;
}

/** Where a run of characters of one class ends. */
export function endOfRun(text: string, start: number, belongs: (code: number) => boolean): number {
  let end = start;
  while (end < text.length && belongs(text.charCodeAt(end))) end++;
  return end;
}
