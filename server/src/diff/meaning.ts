// What an action's SQL means, in a form that two versions can be compared by.
import type { AnalyzedAction } from "../analysis/analyzed-action";
import { columnKey } from "../graph/column-path";
import type { ColumnRef } from "../graph/model";
import type { ColumnSymbol, Detail, NameUse, Step } from "../resolve/detail";
import type { SqlSpan } from "../resolve/resolution";
import { lastStepsOf } from "../semantics/edge-expressions";
import { groupBy } from "../text/maps";
import { lastIndexAtOrBefore } from "../text/order";
import { canonicalTokens, type CanonicalToken } from "./canonical-tokens";
import type { Fingerprint, Fingerprints } from "./fingerprints";

/** Functions whose result spells out the names of a row's fields. */
const NAME_WRITERS = new Set(["TO_JSON", "TO_JSON_STRING"]);
const WHOLE_ROW_WORDS = new Set(["DISTINCT", "UNION"]);

/** Translates the names of one version to those of the newer one. An empty column stands for the table. */
export type Renaming = (ref: ColumnRef) => ColumnRef;

/**
 * Describes each value by its expression, with every name replaced by what it stands for. So aliases, the names of
 * CTEs and columns that are only passed on leave no mark, while any change to a calculation does.
 */
export class Meaning {
  private readonly tokens: CanonicalToken[][];
  private readonly names = new Map<string, NameUse>();
  private readonly tables = new Map<string, { id?: string; end: number }>();
  /** The number of each CTE or temporary table, wherever its name stands. */
  private readonly localNumbers = new Map<string, number>();
  private readonly bySpan = new Map<string, Fingerprint>();
  private readonly byStep = new Map<Step, Fingerprint>();

  constructor(
    private readonly action: AnalyzedAction,
    private readonly detail: Detail,
    private readonly fingerprints: Fingerprints,
    private readonly renaming: Renaming,
    /** In a join of a table with itself, the alias before a column is all that tells the two sides apart. */
    private readonly qualifiersMatter: boolean,
  ) {
    const { reads, writes } = action.resolution;
    this.tokens = action.compiled.sql.map(({ text }) => canonicalTokens(text));
    for (const name of detail.names) this.names.set(startKey(name.at), name);
    for (const { table, at, indirect } of [...reads, ...writes]) {
      if (!indirect) this.tables.set(startKey(at), { id: renaming({ table, column: "" }).table, end: at.end });
    }
    const locals = detail.relations.filter(({ kind }) => kind !== "routine");
    for (const at of locals.flatMap(({ uses }) => uses)) this.tables.set(startKey(at), { end: at.end });
    for (const [number, { at, uses }] of locals.entries()) {
      for (const mention of [at, ...uses]) this.localNumbers.set(startKey(mention), number);
    }
  }

  ofColumn(ref: ColumnRef): Fingerprint {
    return this.ofSteps(lastStepsOf(this.detail, ref));
  }

  ofRows(table: string): Fingerprint {
    return this.fingerprints.of(lastStepsOf(this.detail, { table }).map((step) => this.ofStep(step)));
  }

  /** Of what is done to the columns that pass through each open star. */
  ofStars(table: string): Fingerprint[] {
    const { starSteps = [] } = this.detail.rows.find((derivation) => derivation.table === table) ?? {};
    return starSteps.map((steps) => this.ofSteps(steps));
  }

  /** Of the EXCEPT lists of open stars, where a DISTINCT or a union may count columns that reach no output. */
  ofExcepted(): Fingerprint {
    const lists = this.detail.stars.flatMap(({ at, isOpen }) => {
      const tokens = this.tokens[at.piece] ?? [];
      const [, next] = this.indexesOf(at);
      if (!isOpen || tokens[next]?.text !== "EXCEPT" || !tokens.some(({ text }) => WHOLE_ROW_WORDS.has(text)))
        return [];
      const words = tokens.slice(next).map(({ text }) => text);
      return words.slice(0, words.indexOf(")")).sort();
    });
    return this.fingerprints.of(lists);
  }

  /** Of a column that is read and left as it is. */
  ofSource(ref: ColumnRef): Fingerprint {
    return columnKey(this.renaming(ref));
  }

  /**
   * Of the scripts' text that is no part of any column or choice of rows: conditions, loops, grants, options.
   * The names in `leftOut`, in lower case, do not count: a column list that follows a reported change is no news.
   */
  ofRest(leftOut: ReadonlySet<string>): Fingerprint {
    const covered = this.coveredTokens();
    const rest = this.action.compiled.sql.flatMap(({ role }, piece) => {
      if (role === "query") return [];
      const isLeftOut = ({ text, isName }: CanonicalToken): boolean =>
        text === "," || (isName && leftOut.has(text.toLowerCase()));
      const tokens = this.tokens[piece]?.filter((token, index) => !covered[piece]?.[index] && !isLeftOut(token));
      return this.words(piece, tokens ?? [], "spelling");
    });
    return this.fingerprints.of(rest);
  }

  private coveredTokens(): boolean[][] {
    const covered = this.tokens.map((tokens) => new Array<boolean>(tokens.length).fill(false));
    const { columns, rows } = this.detail;
    const steps = new Set([...columns, ...rows].flatMap((derivation) => derivation.steps));
    for (const step of steps) {
      covered[step.at.piece]?.fill(true, ...this.indexesOf(step.at));
      for (const input of step.inputs) steps.add(input);
    }
    return covered;
  }

  /** Every branch of a union counts, even if two are alike. The incremental run may merely repeat the full one. */
  private ofSteps(steps: readonly Step[]): Fingerprint {
    const pieces = [...groupBy(steps, ({ at }) => at.piece).values()];
    return this.fingerprints.of([
      ...new Set(pieces.map((piece) => this.fingerprints.of(piece.map((step) => this.ofStep(step))))),
    ]);
  }

  /** Inputs first, with a stack of our own, since a chain of CTEs can be long. */
  private ofStep(last: Step): Fingerprint {
    const pending = [last];
    for (let step = pending.at(-1); step; step = pending.at(-1)) {
      const waiting = step.inputs.filter((input) => !this.byStep.has(input));
      for (const input of waiting) pending.push(input);
      if (waiting.length > 0) continue;
      if (!this.byStep.has(step)) this.describe(step);
      pending.pop();
    }
    return this.byStep.get(last) ?? "";
  }

  private describe(step: Step): void {
    const tokens = this.tokens[step.at.piece]?.slice(...this.indexesOf(step.at)) ?? [];
    const reads = new Set(step.reads.map((ref) => this.ofSource(ref)));
    const behind = [...reads, ...step.inputs.map((input) => this.byStep.get(input) ?? "")];
    const parts = isPlainGrouping(tokens) ? this.keysOf(step, tokens, behind) : this.partsOf(step, tokens, behind);
    const fingerprint = this.fingerprints.of(parts);
    this.byStep.set(step, fingerprint);
    this.bySpan.set(startKey(step.at), fingerprint);
  }

  private keysOf({ at }: Step, tokens: readonly CanonicalToken[], behind: readonly Fingerprint[]): string[] {
    const named = this.words(
      at.piece,
      tokens.filter(({ isName }) => isName),
      "meaning",
    );
    return ["GROUP BY", ...[...named, ...without(behind, named)].sort()];
  }

  /** The step's words, then whatever else lies behind it. */
  private partsOf({ at: { piece }, inputs }: Step, tokens: CanonicalToken[], behind: readonly Fingerprint[]): string[] {
    const words = this.wordsOfStar(tokens) ?? this.words(piece, this.withoutAlias(piece, tokens), "meaning");
    const unnamed = without(behind, words);
    const writesNames = unnamed.length > 0 && words.some((word) => NAME_WRITERS.has(word));
    return [...words, ...unnamed, ...(writesNames ? inputs.flatMap(({ name }) => name ?? []) : [])];
  }

  /** A star passes a column on as it is, whatever else it excepts or replaces. Undefined for anything but a star. */
  private wordsOfStar(tokens: readonly CanonicalToken[]): string[] | undefined {
    const star = tokens.findIndex(({ text, isName }) => !isName && text !== ".");
    if (tokens[star]?.text !== "*" || (star > 0 && tokens[star - 1]?.text !== ".")) return undefined;
    return this.qualifiersMatter ? tokens.slice(0, star).map(({ text }) => text) : [];
  }

  private withoutAlias(piece: number, tokens: CanonicalToken[]): CanonicalToken[] {
    const last = tokens.at(-1);
    const isAlias = last && tokens.length > 1 && this.names.get(startKey({ piece, start: last.start }))?.defines;
    // After a dot it is a field, and after OFFSET it is all that tells one array's positions from another's.
    return isAlias && ![".", "OFFSET"].includes(tokens.at(-2)?.text ?? "") ? tokens.slice(0, -1) : tokens;
  }

  private words(piece: number, tokens: readonly CanonicalToken[], namesBy: "meaning" | "spelling"): string[] {
    const words: string[] = [];
    let skipUntil = 0;
    for (const [index, token] of tokens.entries()) {
      if (token.start < skipUntil) continue;
      const key = startKey({ piece, start: token.start });
      const table = this.tables.get(key);
      const name = this.names.get(key);
      const following = tokens[index + 1]?.text === "." ? tokens[index + 2] : undefined;
      const isQualifier = token.isName && following && this.names.has(startKey({ piece, start: following.start }));
      if (namesBy === "spelling" && this.localNumbers.has(key)) {
        words.push(`local:${this.localNumbers.get(key)}`);
      } else if (table) {
        // A CTE or a temporary table is told by the step's inputs, not by its name.
        if (table.id !== undefined) words.push(`table:${table.id}`);
        skipUntil = table.end;
      } else if (isQualifier && following.start > token.start && (name || !this.qualifiersMatter)) {
        skipUntil = following.start;
      } else {
        const isByMeaning = namesBy === "meaning" && name && !name.defines;
        words.push(isByMeaning ? this.ofSymbols(name.symbols, token.text) : token.text);
      }
    }
    return words;
  }

  private ofSymbols(symbols: readonly ColumnSymbol[], spelling: string): Fingerprint {
    const fingerprints = symbols.map((symbol) =>
      symbol.kind === "table" ? this.ofSource(symbol) : (this.bySpan.get(startKey(symbol.item)) ?? spelling),
    );
    return fingerprints.length > 0 ? this.fingerprints.of(fingerprints) : spelling;
  }

  /** The tokens that overlap the span, so that a span inside a string, as in EXECUTE IMMEDIATE, gets the string. */
  private indexesOf({ piece, start, end }: SqlSpan): [number, number] {
    const tokens = this.tokens[piece] ?? [];
    const first = lastIndexAtOrBefore(tokens, start, (token) => token.end) + 1;
    return [first, lastIndexAtOrBefore(tokens, end - 1, (token) => token.start) + 1];
  }
}

/** Whether one piece of the SQL reads some table or CTE twice. */
export function repeatsTable({ resolution }: AnalyzedAction, { relations }: Detail): boolean {
  const mentions = [
    ...resolution.reads.map(({ table, at }) => `${at.piece} ${table}`),
    ...relations.flatMap(({ kind, name, uses }) =>
      kind === "routine" ? [] : uses.map(({ piece }) => `${piece} ${name}`),
    ),
  ];
  return new Set(mentions).size < mentions.length;
}

/** A GROUP BY of bare names, of positions or of ALL means just the values behind it, in any order. */
function isPlainGrouping([group, by, ...keys]: readonly CanonicalToken[]): boolean {
  if (group?.text !== "GROUP" || by?.text !== "BY") return false;
  return keys.every(({ text, isName }) => isName || /^(,|\d+|ALL)$/.test(text));
}

function startKey({ piece, start }: Pick<SqlSpan, "piece" | "start">): string {
  return `${piece}:${start}`;
}

/** Each of `taken` takes away one fingerprint that is equal to it. */
function without(fingerprints: readonly Fingerprint[], taken: readonly Fingerprint[]): Fingerprint[] {
  const left = groupBy(taken, (fingerprint) => fingerprint);
  return fingerprints.filter((fingerprint) => left.get(fingerprint)?.pop() === undefined);
}
