// Picks the names that fit what has been typed, so that a list of 10,000 need not be sent.

/** Those that are the query, then start with it, then contain it, then have its letters in order. Case is ignored. */
export function bestMatches<T>(items: Iterable<T>, nameOf: (item: T) => string, query: string, most: number): T[] {
  const wanted = query.toLowerCase();
  const ranks: T[][] = [[], [], [], []];
  for (const item of items) {
    const rank = ranks[rankOf(nameOf(item).toLowerCase(), wanted)];
    if (rank && rank.length < most) rank.push(item);
  }
  return ranks.flat().slice(0, most);
}

function rankOf(name: string, query: string): number {
  const at = name.indexOf(query);
  if (at >= 0) return at > 0 ? 2 : Number(name !== query);
  let from = 0;
  for (const letter of query) if ((from = name.indexOf(letter, from) + 1) === 0) return -1;
  return 3;
}
