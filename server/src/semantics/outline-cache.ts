// Caches that stay valid across edits which leave the `Outline` as it was.
import type { Outline } from "../analysis/outline";
import type { Snapshot } from "../analysis/snapshot";
import { getOrCreate } from "../text/maps";
import { memoize } from "../text/memoize";

/** Once for each snapshot. */
export const perSnapshot: <T>(compute: (snapshot: Snapshot) => T) => (snapshot: Snapshot) => T = memoize;

/** Once for each `Outline`. `compute` may look only at what that stands for, and must give no action back. */
export function perOutline<T>(compute: (snapshot: Snapshot) => T): (snapshot: Snapshot) => T {
  const values = new WeakMap<Outline, T>();
  return (snapshot) => getOrCreate(values, snapshot.outline, () => compute(snapshot));
}

const outlineQuestions = new WeakSet<object>();

/** Marks a question that looks only at what an `Outline` stands for, so that the linter need not ask it again. */
export function aboutOutline<Question extends (snapshot: Snapshot, ...keys: never[]) => unknown>(
  question: Question,
): Question {
  outlineQuestions.add(question);
  return question;
}

export function isAboutOutline(question: object): boolean {
  return outlineQuestions.has(question);
}
