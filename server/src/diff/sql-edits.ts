// Finds the expressions, clauses and statements whose editing made a difference.
import { sameName } from "../graph/column-path";
import type { Step } from "../resolve/detail";
import type { SqlSpan } from "../resolve/resolution";
import { lastStepsOf } from "../semantics/edge-expressions";
import { statementsIn } from "../semantics/syntax";
import { getOrCreate, groupBy, uniqueBy } from "../text/maps";
import { memoizeWithin } from "../text/memoize";
import { encloses } from "../text/span";
import type { Edit, Evidence, LocalDifference } from "./change";
import type { Compared, Excerpts } from "./excerpts";
import { stepsBehind, type Meaning } from "./meaning";
import { spanKey } from "./sql-index";
import { unmatched } from "./unmatched";

type Run = NonNullable<Edit["run"]>;
type Both<T> = readonly [old: T, now: T];

/** A stretch of SQL that may have been edited. */
interface Candidate {
  readonly at: SqlSpan;
  /** Equal where the text is, layout apart. */
  readonly text: string;
  /** Equal where one can stand in place of the other: the name of a value, or the kind of a clause. */
  readonly role: string;
  /** It means nothing but the steps inside it. */
  readonly isWrapper?: boolean;
  /** A bare star or column, which only hands a value on. */
  readonly passesOn?: boolean;
}

export class SqlEdits {
  private readonly runs: readonly Run[];
  private readonly byPair = new Map<string, Compared>();
  private readonly wholeTexts = new Map<Run, Both<string>>();
  private readonly candidates = new Map<Step, Candidate>();

  constructor(
    private readonly meanings: Both<Meaning>,
    private readonly excerpts: Excerpts,
  ) {
    const areIncremental = meanings.every(({ action }) => action.compiled.type === "incremental");
    this.runs = areIncremental ? ["full", "incremental"] : ["full"];
  }

  /** `tables` are the ids that the written table has in the two versions. */
  ofOutput({ kind, column, to = column }: LocalDifference, tables: Both<string>): Evidence {
    if (kind === "unknown" && column === undefined) return this.ofText();
    const last = this.both((meaning, side) => {
      const isAbsent = kind === (side === 0 ? "added" : "removed");
      if (isAbsent) return [];
      return lastStepsOf(meaning.detail, { table: tables[side], column: side === 0 ? column : to });
    });
    const isOfName = kind === "added" || kind === "removed" || kind === "renamed";
    return this.inEachRun((run) => {
      const [old, now] = this.both((meaning, side) =>
        last[side].filter(({ at }) => piecesOf(meaning, run).has(at.piece)),
      );
      const { written, reworded, chains } = this.editedBehind([old, now], run);
      const everyReworded = (): Both<Candidate[]> => unmatched(this.asCandidates(chains), ({ text }) => text);
      const otherwise = (): Both<Candidate[]> =>
        isOfName ? this.asCandidates([old, now], "column") : isEmpty(reworded) ? everyReworded() : reworded;
      const edited = isEmpty(written) ? otherwise() : written;
      return this.both((_, side) => outermost(edited[side]));
    });
  }

  ofStatements(): Evidence {
    return this.inEachRun((run) => {
      const statements = this.both(({ action }) =>
        statementsIn(action).flatMap((inPiece, piece) =>
          action.compiled.sql[piece]?.run !== run || action.compiled.sql[piece].role === "query"
            ? []
            : inPiece.map(({ kind, start, end }): Candidate => {
                const at = { piece, start, end };
                return { at, text: this.excerpts.keyOf(action, at), role: kind };
              }),
        ),
      );
      const edited = unmatched(statements, ({ text }) => text);
      // The same statements in another order.
      return isEmpty(edited) ? statements : edited;
    });
  }

  /** For SQL that has no tree to go by. */
  ofText(): Evidence {
    return this.inEachRun((run) =>
      unmatched(
        this.both(({ action }) =>
          action.compiled.sql.flatMap(({ run: own, role, text }, piece): Candidate | [] => {
            const at = { piece, start: 0, end: text.length };
            return own === run ? { at, text: this.excerpts.keyOf(action, at), role } : [];
          }),
        ),
        ({ text }) => text,
      ),
    );
  }

  /**
   * Of the steps whose meaning differs, `reworded` have no twin that merely reads something else, and `written` are
   * those of them whose text is not found as often in the other version.
   */
  private editedBehind(
    last: Both<readonly Step[]>,
    run: Run,
  ): { chains: Both<Step[]>; reworded: Both<Candidate[]>; written: Both<Candidate[]> } {
    const chains = this.both((_, side) => stepsBehind(last[side]));
    const fingerprinted = this.both((meaning, side) =>
      chains[side].map((step) => ({ step, of: meaning.ofStep(step) })),
    );
    const differing = unmatched(fingerprinted, ({ of }) => of);
    const steps = this.asCandidates(this.both((_, side) => differing[side].map(({ step }) => step)));
    const reworded = unmatched(steps, ({ text }) => text);
    const whole = this.wholeText(run);
    const count = (side: number, { text }: Candidate): number => whole[side]?.split(` ${text} `).length ?? 0;
    const surplus = this.both((_, side) => reworded[side].filter((each) => count(side, each) > count(1 - side, each)));
    // `JOIN` is still found in `LEFT JOIN`, which took its place.
    const roles = this.both((_, side) => new Set(surplus[side].map(({ role }) => role)));
    const isReplaced = (side: number, { role }: Candidate): boolean =>
      !roles[side]?.has(role) && !!roles[1 - side]?.has(role);
    const written = this.both((_, side) =>
      reworded[side].filter((each) => surplus[side].includes(each) || isReplaced(side, each)),
    );
    return { chains, reworded, written };
  }

  /** The whole SQL of a run, in the form of a candidate's `text`. */
  private wholeText(run: Run): Both<string> {
    return getOrCreate(this.wholeTexts, run, () =>
      this.both(({ action }) => {
        const pieces = action.compiled.sql.flatMap(({ run: own, text }, piece) =>
          own === run ? this.excerpts.keyOf(action, { piece, start: 0, end: text.length }) : [],
        );
        return ` ${pieces.join(" ")} `;
      }),
    );
  }

  private asCandidates(steps: Both<readonly Step[]>, role?: string): Both<Candidate[]> {
    return this.both((meaning, side) => {
      return uniqueBy(steps[side], ({ at }) => spanKey(at.piece, at))
        .map((step) => getOrCreate(this.candidates, step, () => this.candidateOf(meaning, step)))
        .map((candidate) => (role ? { ...candidate, role } : candidate))
        .sort(({ at: a }, { at: b }) => a.piece - b.piece || a.start - b.start || b.end - a.end);
    });
  }

  private candidateOf({ action, index }: Meaning, { at, name }: Step): Candidate {
    const node = index.nodeAt(at);
    const clause = node?.kind === "condition" ? node.keyword : (node?.kind ?? "");
    const isWrapper = node?.kind === "from_item" || node?.kind === "subquery" || node?.kind === "query";
    const text = this.excerpts.keyOf(action, at);
    const last = /^(?:\S+ \. )*(\S+)$/.exec(text)?.[1]?.replaceAll("`", "");
    const passesOn = last !== undefined && (last === "*" || sameName(last, name ?? ""));
    return { at, text, role: name ? `value ${name.toLowerCase()}` : clause, isWrapper, passesOn };
  }

  private inEachRun(editedIn: (run: Run) => Both<readonly Candidate[]>): Evidence {
    // A run whose text is as it was has no edit, though the other run's may shift what its names stand for.
    const edited = this.runs.filter((run) => this.wholeText(run)[0] !== this.wholeText(run)[1]);
    const found = (edited.length > 0 ? edited : this.runs).flatMap((run) =>
      withoutPassThroughs(paired(editedIn(run))).map(([old, now]) => {
        const key = [old, now].map((each) => each && spanKey(each.at.piece, each.at)).join();
        return { run, ...getOrCreate(this.byPair, key, () => this.excerpts.of(old?.at, now?.at)) };
      }),
    );
    const edits = [...groupBy(found, ({ editKey }) => editKey).values()].flatMap((alike): Edit[] => {
      const [run, ...others] = new Set(alike.map((each) => each.run));
      const isOfOneRun = others.length === 0 && this.runs.length > 1;
      const edits = alike.flatMap((each) => (each.run === run ? each.edits : []));
      return uniqueBy(edits, (edit) => JSON.stringify(edit)).map((edit) => (isOfOneRun ? { ...edit, run } : edit));
    });
    return { edits, causeKeys: [...new Set(found.flatMap(({ causeKeys }) => causeKeys))] };
  }

  private both<T>(of: (meaning: Meaning, side: 0 | 1) => T): Both<T> {
    return [of(this.meanings[0], 0), of(this.meanings[1], 1)];
  }
}

/** What the incremental run merely repeats has no steps of its own, and goes by those of the full run. */
const piecesOf = memoizeWithin((meaning: Meaning, run: Run): Set<number> => {
  const { sql } = meaning.action.compiled;
  const withSteps = new Set(meaning.allSteps().map(({ at }) => at.piece));
  const standIn = (piece: number): number =>
    withSteps.has(piece) ? piece : sql.findIndex(({ text }) => text === sql[piece]?.text);
  return new Set(sql.flatMap((each, piece) => (each.run === run ? standIn(piece) : [])));
});

function isEmpty(lists: Both<readonly unknown[]>): boolean {
  return lists.every(({ length }) => length === 0);
}

/** The candidates are in the order of the text, each before those inside it. */
function outermost(candidates: readonly Candidate[]): Candidate[] {
  const holds = (outer: Candidate | undefined, inner: Candidate | undefined): boolean =>
    !!outer && !!inner && outer.at.piece === inner.at.piece && encloses(outer.at, inner.at);
  const kept: Candidate[] = [];
  for (const [at, candidate] of candidates.entries()) {
    if (candidate.isWrapper && holds(candidate, candidates[at + 1])) continue;
    if (!holds(kept.at(-1), candidate)) kept.push(candidate);
  }
  return kept;
}

/** By role, in order. A lone value that is left on each side makes a pair too. */
function paired([old, now]: Both<readonly Candidate[]>): Both<Candidate | undefined>[] {
  const waiting = groupBy(old, ({ role }) => role);
  const pairs = now.map((fresh): [Candidate | undefined, Candidate] => [waiting.get(fresh.role)?.shift(), fresh]);
  const gone = [...waiting.values()].flat();
  const [lone, ...others] = pairs.filter(([earlier]) => !earlier);
  const areValues = [gone[0], lone?.[1]].every((each) => each?.role.startsWith("value "));
  if (lone && others.length === 0 && gone.length === 1 && areValues) lone[0] = gone.pop();
  return [...pairs, ...gone.map((each): Both<Candidate | undefined> => [each, undefined])];
}

/** A value that takes a new way gains or loses a star or a bare name at each step. Those would bury the real edit. */
function withoutPassThroughs(pairs: Both<Candidate | undefined>[]): Both<Candidate | undefined>[] {
  const kept = pairs.filter(([old, now]) => (old && now) ?? !(old ?? now)?.passesOn);
  return kept.length > 0 ? kept : pairs;
}
