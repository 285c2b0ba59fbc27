// What the format string of FORMAT asks of the arguments after it.
import { INT64, NUMBERS, STRING, UNKNOWN, type Type } from "./type";

const SPECIFIER = /%[-+ #0']*(\*|\d*)(?:\.(\*|\d*))?(.?)/gs;

/** The types that will do for each argument. Nothing if the format has a part that is not known here. */
export function formatArguments(format: string): (readonly Type[])[] | undefined {
  const wanted: (readonly Type[])[] = [];
  for (const [, width, precision, letter = ""] of format.matchAll(SPECIFIER)) {
    if (letter === "%") continue;
    if (width === "*") wanted.push([INT64]);
    if (precision === "*") wanted.push([INT64]);
    if (/[dioxX]/.test(letter)) wanted.push([INT64]);
    else if (/[fFeEgG]/.test(letter)) wanted.push(NUMBERS.filter((type) => type !== INT64));
    else if (letter === "s") wanted.push([STRING]);
    else if (/[tTpP]/.test(letter)) wanted.push([UNKNOWN]);
    else return undefined;
  }
  return wanted;
}
