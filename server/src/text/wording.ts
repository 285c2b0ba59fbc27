const MAX_LISTED = 4;

/** "a", "a and b", "a, b, c, d and 7 more". */
export function listed(items: readonly string[]): string {
  const shown =
    items.length > MAX_LISTED + 1 ? [...items.slice(0, MAX_LISTED), `${items.length - MAX_LISTED} more`] : items;
  return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}` : shown.join("");
}

/** "a", "a or b", "a, b or c". */
export function alternatives(items: readonly string[]): string {
  return items.length > 1 ? `${items.slice(0, -1).join(", ")} or ${items.at(-1)}` : items.join("");
}

/** The first `most` items, and then one that counts any others. */
export function capped(
  items: readonly string[],
  most: number,
  more = (count: number): string => `and ${count} more`,
): string[] {
  return items.length > most ? [...items.slice(0, most), more(items.length - most)] : [...items];
}

/** Ends a message from elsewhere with a full stop, so that another sentence can follow. */
export function sentence(message: string): string {
  return /[.?!]$/.test(message) ? message : `${message}.`;
}

/** At most `length` long, with an ellipsis for what is cut off. */
export function clipped(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1).replace(/[\uD800-\uDBFF]$/, "")}…` : text;
}
