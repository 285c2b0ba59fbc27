// Which problems may only follow from SQL that could not be read.
import type { Pass } from "../pass";
import type { SqlProblem } from "../resolution";

/** Keeps the syntax errors, and what is wrong before any of them can change the meaning of the SQL. */
export function withoutFollowOns({ problems, gaps, damaged }: Pass): SqlProblem[] {
  const errors = problems.filter(({ kind }) => kind === "syntax");
  if (damaged && (errors.length === 0 || gaps.some(({ reason }) => reason === "limit"))) return errors;
  const soundEnds = new Map<number, number>();
  for (const { at, soundUpTo = 0 } of errors)
    soundEnds.set(at.piece, Math.min(soundUpTo, soundEnds.get(at.piece) ?? Infinity));
  // The body of a procedure that is not called spoils no later piece.
  const lastPiece = damaged ? Math.min(...soundEnds.keys()) : Infinity;
  return problems.filter(
    ({ kind, at }) => kind === "syntax" || (at.piece <= lastPiece && at.end <= (soundEnds.get(at.piece) ?? Infinity)),
  );
}
