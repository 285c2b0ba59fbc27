// Indexes of the whole project, worked out when a rule first needs them and kept for as long as they hold.
import type { Outline } from "../analysis/outline";
import type { Snapshot } from "../analysis/snapshot";
import { getOrCreate } from "../text/maps";
import type { Question } from "../rules/rule";

/** Once for each snapshot, without keeping it alive. */
export function perSnapshot<T>(compute: (snapshot: Snapshot) => T): (snapshot: Snapshot) => T {
  const values = new WeakMap<Snapshot, T>();
  return (snapshot) => getOrCreate(values, snapshot, () => compute(snapshot));
}

/** Outlasts an edit to a query. `compute` may look only at what an `Outline` stands for, and must give no action back. */
export function perOutline<T>(compute: (snapshot: Snapshot) => T): (snapshot: Snapshot) => T {
  const values = new WeakMap<Outline, T>();
  return (snapshot) => getOrCreate(values, snapshot.outline, () => compute(snapshot));
}

const outlineQuestions = new WeakSet<object>();

/** Marks a question that looks only at what an `Outline` stands for, so that no edit to a query has it asked again. */
export function aboutOutline<Keys extends readonly string[], Answer>(
  question: Question<Keys, Answer>,
): Question<Keys, Answer> {
  outlineQuestions.add(question);
  return question;
}

export function isAboutOutline(question: object): boolean {
  return outlineQuestions.has(question);
}
