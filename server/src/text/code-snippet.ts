/** A run of backticks that nothing in the code can close. */
export function fenceFor(code: string, atLeast: number): string {
  return "`".repeat([...code.matchAll(/`+/g)].reduce((most, [run]) => Math.max(most, run.length + 1), atLeast));
}

/** For code that is cut out of a file: its first line starts at the cut, so only the others carry the indentation. */
export function dedented([first = "", ...rest]: readonly string[]): string {
  const indent = Math.min(...rest.map((line) => line.search(/\S/)).filter((width) => width >= 0));
  return [first, ...rest.map((line) => line.slice(indent))].join("\n");
}
