// The deepest and the longest SQL that the parser reads.
/**
 * How deep a tree may be. A bracket, call, operator, type or block is one level, and a subquery two or three. Lists,
 * runs of one operator, CASE branches, joins, CTEs, set operations and pipes are flat, and may be of any length.
 */
export const NESTING_LIMIT = 600;

/** In characters. BigQuery itself takes about a million. */
export const LENGTH_LIMIT = 16_000_000;

/** To find where an error is to be mended may take a look at its whole statement, so only this many get that. */
export const BLAME_LIMIT = 100;

export const TOO_DEEP = `This is nested too deeply to analyse. The limit is ${NESTING_LIMIT} levels.`;

/** Unwinds the parser to the statement that holds the deep part. */
export class NestingLimitError extends Error {}
