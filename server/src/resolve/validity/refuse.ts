// How the validity pass reports.
import type { Span } from "../../text/span";
import type { Context } from "../context";
import { keyOf } from "../model/row";

export function refuse(context: Context, message: string, at: Span): void {
  context.problem("invalid-query", message, at);
}

/** The same, where the fault is in how many columns a table has. */
export function refuseWidth(context: Context, message: string, at: Span): void {
  context.problem("invalid-query", message, at, { isAboutWidth: true });
}

/** Reports each name that has stood before. */
export function refuseRepeats(
  context: Context,
  names: readonly (Span & { readonly name: string })[],
  message: (name: string) => string,
): void {
  if (names.length < 2) return;
  const seen = new Map<string, Span>();
  for (const each of names) {
    const first = seen.get(keyOf(each.name));
    if (first) context.problem("invalid-query", message(each.name), each, { related: context.locate(first) });
    else seen.set(keyOf(each.name), each);
  }
}
