/** Where two versions of a list, of one length, hold other objects. Every keystroke asks this of all files and actions. */
export function differingPositions<T>(before: readonly T[], after: readonly T[]): number[] {
  const positions: number[] = [];
  if (before === after) return positions;
  for (let at = 0; at < after.length; at++) if (before[at] !== after[at]) positions.push(at);
  return positions;
}
