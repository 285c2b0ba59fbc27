import type { Token } from "./lexer";

const CLOSERS: Readonly<Partial<Record<Token["key"], Token["key"]>>> = { "(": ")", "[": "]", "{": "}" };

/** Nothing for a token that opens no bracket. */
export function closerOf({ key }: Token): Token["key"] | undefined {
  return CLOSERS[key];
}

export function isCloser({ key }: Token): boolean {
  return key === ")" || key === "]" || key === "}";
}

const BALANCED = 0;
const HAS_STRAY = 1;
const LACKS_CLOSER = 2;

/** Which brackets pair up, by token index. No pair spans a semicolon. */
export class Brackets {
  private readonly partners: Int32Array;
  private readonly balance: Uint8Array;

  constructor(private readonly tokens: readonly Token[]) {
    this.partners = new Int32Array(tokens.length + 1).fill(-1);
    this.balance = new Uint8Array(tokens.length + 1);
    for (let first = 0; first <= tokens.length;) first = this.pairStatement(first) + 1;
  }

  /** The other bracket of a pair, or -1. */
  partnerOf(index: number): number {
    return this.partners[index] ?? -1;
  }

  /** Whether every bracket of the statement round this token has a partner. If not, any pair may be the wrong one. */
  balancedAt(index: number): boolean {
    return (this.balance[index] ?? BALANCED) === BALANCED;
  }

  /** Whether that statement opens more brackets than it closes. */
  lacksCloserAt(index: number): boolean {
    return this.balance[index] === LACKS_CLOSER;
  }

  /** For the first token of a statement: whether it goes on to close what the statement before left open. */
  isRestOfBracket(index: number): boolean {
    return this.lacksCloserAt(index - 1) && this.balance[index] === HAS_STRAY;
  }

  /** Gives the index of the statement's semicolon. */
  private pairStatement(first: number): number {
    const open: { index: number; closer: Token["key"] }[] = [];
    let stray = false;
    let index = first;
    for (let token = this.tokens[index]; token && token.key !== ";"; token = this.tokens[++index]) {
      if (token.kind !== "symbol") continue;
      const closer = closerOf(token);
      if (closer) open.push({ index, closer });
      if (!isCloser(token)) continue;
      if (open.at(-1)?.closer !== token.key) {
        stray = true;
        if (open.at(-2)?.closer !== token.key) continue;
        open.pop();
      }
      const opener = open.pop()?.index ?? index;
      this.partners[opener] = index;
      this.partners[index] = opener;
    }
    if (stray || open.length > 0) this.balance.fill(stray ? HAS_STRAY : LACKS_CLOSER, first, index + 1);
    return index;
  }
}
