import type { AnalyzedAction } from "../analysis/analyzed-action";
import type { Snapshot } from "../analysis/snapshot";
import type { Location } from "../text/span";
import type { Fix, Related, Severity } from "./diagnostic";

/** A check, its fixes and its documentation. `Subject` is what a finding must remember for its fixes. */
export interface Rule<Subject = never> {
  readonly code: string;
  readonly severity: Severity | "off";
  readonly docs: RuleDocs;
  /** Runs again only when the action or an answer that it got changes, so it must learn of others through `ask`. */
  checkAction?(action: AnalyzedAction, ask: Ask): Finding<Subject>[];
  /** Runs after every edit. In an untrusted workspace the snapshot has settings but no actions. */
  checkProject?(snapshot: Snapshot): Finding<Subject>[];
  /** A change to a table can bring it to the table's readers, so trials check the actions of linked projects too. */
  readonly crossesProjects?: true;
  /** None of its fixes is ever safe, so `lint` need not work them out. */
  readonly hasNoSafeFix?: true;
  /** The best first. */
  fixes?(subject: Subject, snapshot: Snapshot): Fix[];
}

export interface Finding<Subject = never> extends Location {
  readonly message: string;
  readonly related?: readonly Related[];
  /** For a project check: the id of the action at fault. */
  readonly action?: string;
  /** What is named here and does not exist. `diff` calls the change that brings such a finding breaking. */
  readonly missingNames?: readonly string[];
  /** Plain data. A finding without one has no fix. */
  readonly subject?: Subject;
  /** Lowers the severity of this one finding. */
  readonly atMost?: Severity;
}

/** Markdown, apart from the example. */
export interface RuleDocs {
  readonly what: string;
  readonly why: string;
  /** The files of a small project that has the fault. A test holds it to that. */
  readonly example: Readonly<Record<string, string>>;
  readonly fix: string;
}

/** Something about the rest of the project. It is a top-level function, and its answer is compared by value. */
export type Question<Keys extends readonly string[], Answer> = (snapshot: Snapshot, ...keys: Keys) => Answer;

export type Ask = <Keys extends readonly string[], Answer>(question: Question<Keys, Answer>, ...keys: Keys) => Answer;
