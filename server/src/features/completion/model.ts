import type { Span } from "../../text/span";

export interface Completions {
  /** What an item replaces: the word that the cursor is in. */
  readonly span: Span;
  /** In the order in which to offer them. */
  readonly items: readonly Completion[];
  /** Only the best matches are listed, so the editor must ask again as the word grows. */
  readonly partial?: boolean;
}

export interface Completion {
  readonly label: string;
  readonly kind:
    | "action"
    | "dataset"
    | "column"
    | "field"
    | "relation"
    | "variable"
    | "member"
    | "key"
    | "value"
    | "module"
    | "function"
    | "keyword"
    | "snippet";
  /** Where it differs from the label. */
  readonly insert?: string | undefined;
  /** What to insert instead, with the places for the cursor in the protocol's snippet syntax. */
  readonly snippet?: string;
  /** There is more to offer where the snippet leaves the cursor. */
  readonly continues?: boolean;
  /** The snippet leaves the cursor in the brackets of a call. */
  readonly opensCall?: boolean;
  /** A few words, such as the type and the table. */
  readonly detail?: string | undefined;
  /** Plain text. */
  readonly description?: string | undefined;
}

export function detailOf(...parts: readonly (string | false | undefined)[]): string | undefined {
  return parts.filter(Boolean).join(" · ") || undefined;
}

export function escapeSnippet(text: string): string {
  return text.replace(/[\\$}]/g, "\\$&");
}

/** For an editor without snippets: each place has its default text. */
export function plainTextOf(snippet: string): string {
  return snippet.replace(/\\([\\$}])|\$\{\d+:([^}]*)\}|\$\d+/g, "$1$2").replaceAll("\t", "  ");
}
