// The parser's state: its position in the tokens, its errors and its depth.
import type { Span } from "../text/span";
import { dangling, earlyQuote, earlySemicolon, unclosedBracket, type Blamer } from "./blame";
import { Brackets } from "./brackets";
import { isLineBreak } from "./characters";
import { token, tokenize, type Token, type TokenKey } from "./lexer";
import { BLAME_LIMIT, NESTING_LIMIT, NestingLimitError, TOO_DEEP } from "./limits";
import { continuingKeywords, describeChoice, describeInvalid, describeToken, misspeltKeyword } from "./messages";
import type { Missing, ParseError } from "./tree";

/**
 * The parser's place in the tokens, and its errors. It only moves forward. A mistake never throws: the grammar reports
 * it and goes on, and what follows from the same mistake stays unreported until `resume`.
 */
export class Cursor {
  token: Token;
  index = 0;
  /** Where the node that is being read ends so far. */
  end = 0;
  readonly errors: ParseError[] = [];
  /** How many mistakes, reported or not, no node is yet marked `damaged` for. */
  faults = 0;
  /** The last word that was taken as an alias without AS. A misspelt keyword or a missing comma makes one. */
  bareAlias: Token | undefined;
  /** How many CASE expressions await their END. */
  openCases = 0;
  /** How many blocks of statements await theirs. */
  openBlocks = 0;

  private readonly tokens: readonly Token[];
  private readonly last: Token;
  private pairs: Brackets | undefined;
  private recovering = false;
  private depth = 0;
  /** The depth of the deepest node under the one that is being read. */
  private deepest = 0;

  /** A `fragment` may leave blocks open, and may divide or close blocks that it did not open. */
  constructor(
    readonly text: string,
    readonly fragment = false,
  ) {
    this.tokens = tokenize(text);
    this.last = token("end", "", text.length, text.length);
    this.token = this.peek(0);
  }

  get brackets(): Brackets {
    return (this.pairs ??= new Brackets(this.tokens));
  }

  peek(ahead: number): Token {
    return this.tokens[this.index + ahead] ?? this.last;
  }

  at(key: TokenKey): boolean {
    return this.token.key === key;
  }

  atBoth(first: TokenKey, second: TokenKey): boolean {
    return this.token.key === first && this.peek(1).key === second;
  }

  atStatementEnd(): boolean {
    return this.token.key === ";" || this.token === this.last;
  }

  advance(): Token {
    const taken = this.token;
    if (taken === this.last) return taken;
    this.end = taken.end;
    this.token = this.tokens[++this.index] ?? this.last;
    return taken;
  }

  eat(key: TokenKey): boolean {
    if (this.token.key !== key) return false;
    this.advance();
    return true;
  }

  /** Takes a phrase that its first word announces. */
  eatPhrase(first: TokenKey, ...rest: TokenKey[]): boolean {
    if (!this.eat(first)) return false;
    for (const key of rest) this.expect(key);
    return true;
  }

  eatOneOf<Key extends TokenKey>(...keys: Key[]): Key | undefined {
    return keys.includes(this.token.key as Key) ? (this.advance().key as Key) : undefined;
  }

  expect(key: TokenKey): boolean {
    return this.eat(key) || this.expectOneOf(key) !== undefined;
  }

  expectOneOf<Key extends TokenKey>(...keys: Key[]): Key | undefined {
    const found = this.eatOneOf(...keys);
    if (found === undefined) this.expected(describeChoice(keys), keys);
    return found;
  }

  textOf(span: Span): string {
    return this.text.slice(span.start, span.end);
  }

  startsLine({ start }: Token): boolean {
    let at = start - 1;
    while (this.text[at] === " " || this.text[at] === "\t") at--;
    return isLineBreak(this.text.charCodeAt(at));
  }

  get seeksBlame(): boolean {
    return this.errors.length < BLAME_LIMIT;
  }

  /** Reports the current token, or the mistake that led here. `blamer` knows the likely one at this place. */
  expected(what: string, keywords: readonly TokenKey[] = [], blamer?: Blamer): void {
    if (this.recovering) return this.fail("");
    if (this.token.kind === "invalid") return this.fail(describeInvalid(this.text, this.token));
    if (this.peek(-1) === this.bareAlias) {
      if (this.failIfMisspelt(this.bareAlias, continuingKeywords(this.token))) return;
      if (this.peek(-3).key === "," && this.failIfMisspelt(this.peek(-2), ["FROM"])) return;
    }
    if (this.failIfMisspelt(this.token, [...keywords, ...continuingKeywords(this.peek(1))])) return;
    const blame =
      this.seeksBlame && (earlyQuote(this) ?? earlySemicolon(this) ?? unclosedBracket(this) ?? blamer?.(this, what));
    if (blame) return this.fail(blame.message, blame.at);
    this.fail(`Expected ${what} but found ${describeToken(this.text, this.token)}.`);
  }

  /** Also extends the current node to the next token, so that an editor's cursor in the gap lies inside the node. */
  fail(message: string, at: Span = this.token === this.last ? this.peek(-1) : this.token): void {
    this.end = Math.max(this.end, this.token.start);
    this.faults++;
    if (!this.recovering) this.report(message, at);
    this.recovering = true;
  }

  /** Reports a mistake that leaves the meaning clear. */
  report(message: string, { start, end }: Span, kind: ParseError["kind"] = "syntax"): void {
    if (this.errors.at(-1)?.start !== start) this.errors.push({ kind, message, start, end });
  }

  missing(what: string, keywords?: readonly TokenKey[]): Missing {
    this.expected(what, keywords, dangling);
    return { kind: "missing", start: this.end, end: this.end };
  }

  /** Marks the start of a list item or a clause, where the parser knows its place again unless a bracket is astray. */
  resume(): void {
    if (this.recovering && this.brackets.balancedAt(this.index)) this.recovering = false;
  }

  startStatement(): void {
    // A semicolon inside brackets is one mistake, though it spoils two statements.
    this.recovering &&= this.at(")") || this.brackets.isRestOfBracket(this.index);
    this.openCases = 0;
  }

  /** Whether there were mistakes since `faults` had this value. The caller marks its node, so its parents need not. */
  takeFaultsSince(before: number): boolean {
    if (this.faults === before) return false;
    if (this.brackets.balancedAt(this.index)) this.faults = before;
    return true;
  }

  /** Goes down one level. Hand the result to `leave`. */
  enter(): number {
    const outerReach = this.deepest;
    this.deepest = this.depth++;
    this.deepen();
    return outerReach;
  }

  /** Counts a node that is put on top of what was read at this level, as in `a[0][0]`. */
  deepen(): void {
    if (++this.deepest > NESTING_LIMIT) throw new NestingLimitError();
  }

  leave(outerReach: number): void {
    this.depth--;
    if (outerReach > this.deepest) this.deepest = outerReach;
  }

  /** Runs a part of the grammar. Where that nests too deep, reports the limit and gives nothing. */
  withinLimit<T>(parse: (cursor: Cursor) => T): T | undefined {
    const { depth, deepest } = this;
    try {
      return parse(this);
    } catch (thrown) {
      // A caller that is itself deep in recursion may leave too little stack to reach the limit.
      if (!(thrown instanceof NestingLimitError || thrown instanceof RangeError)) throw thrown;
      this.report(TOO_DEEP, this.peek(-1), "limit");
      this.depth = depth;
      this.deepest = deepest;
      return undefined;
    }
  }

  private failIfMisspelt(word: Token, keywords: readonly TokenKey[]): boolean {
    const meant = word.kind === "word" ? misspeltKeyword(this.textOf(word), keywords) : undefined;
    if (meant) this.fail(`Unexpected ${describeToken(this.text, word)}. Did you mean ${meant}?`, word);
    return meant !== undefined;
  }
}
