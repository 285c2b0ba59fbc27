// Everything that the scene draws, with its place worked out.
import type { ViewChange } from "../../../server/src/protocol/changes";
import type { Direction, LinkKind, NodeKind, ViewColumn, ViewEdge, ViewNode } from "../../../server/src/protocol/view";
import { textWidth, type Font } from "../draw/text";
import { boundsOf, type Box, type Point } from "../layout/geometry";

export const HEADER_HEIGHT = 46;
export const FILTER_HEIGHT = 28;
export const ROW_HEIGHT = 21;
export const ROWS_PADDING = 4;
export const ROW_INSET = 12;
export const GROUP_HEADER_HEIGHT = 46;
export const CLOSED_GROUP_HEIGHT = 72;
/** What a header needs beside the name: the icon before it and the button after. */
export const NAME_LEFT = 42;
export const NAME_RIGHT = 26;
const CARD_WIDTH = { min: 188, max: 320 };

/** How something stands to the selection. */
export type Highlight = "plain" | "lit" | "dim";

export interface Row {
  readonly column: ViewColumn;
  /** From the top of the card. */
  readonly y: number;
  readonly light: Highlight;
  readonly selected: boolean;
  readonly change?: ViewChange;
}

export interface Body {
  readonly rows: readonly Row[];
  /** The text of the filter box, if the card has one. */
  readonly filter?: string;
  /** The last line: how many rows are left out, and how many extra ones are on show. */
  readonly footer?: { readonly y: number; readonly hidden: number; readonly extra: number };
  readonly height: number;
}

export interface Handle {
  readonly direction: Direction;
  readonly hidden: number;
  /** Neighbours that a partial export lacks. */
  readonly absent: number;
  readonly expanded: boolean;
  /** A link already meets the header on this side. */
  readonly linked: boolean;
}

export interface Card extends Box {
  readonly node: ViewNode;
  /** The other names on show that its own, if it is cut, must not be taken for. */
  readonly rivals?: readonly string[];
  readonly light: Highlight;
  readonly current: boolean;
  readonly selected: boolean;
  readonly openable: boolean;
  readonly body?: Body;
  readonly handles: readonly Handle[];
  readonly change?: ViewChange;
}

export interface Group extends Box {
  readonly id: string;
  readonly name: string;
  readonly open: boolean;
  readonly light: Highlight;
  readonly size: number;
  /** The commonest first. */
  readonly kinds: readonly (readonly [NodeKind, number])[];
  readonly errors: number;
  readonly warnings: number;
}

export interface Connector {
  readonly key: string;
  /** A `bundle` stands for all the links between two groups. */
  readonly kind: LinkKind | ViewEdge["kind"] | "bundle" | "removed";
  readonly level: "table" | "column";
  /** The keys of the cards, rows or groups at its ends. */
  readonly from: string;
  readonly to: string;
  readonly start: Point;
  readonly end: Point;
  readonly path: string;
  readonly light: Highlight;
  readonly title: string;
  readonly weight?: number;
}

export interface Picture {
  readonly groups: readonly Group[];
  readonly cards: readonly Card[];
  readonly connectors: readonly Connector[];
}

export const EMPTY_PICTURE: Picture = { groups: [], cards: [], connectors: [] };

export function extentOf({ groups, cards }: Picture): Box {
  return boundsOf([...groups, ...cards]);
}

/** One width for all the cards, so that they line up, and enough for the longest name within reason. */
export function cardWidthFor(nodes: readonly { name: string }[], columns: readonly string[] = []): number {
  const widest = (texts: readonly string[], font: Font): number =>
    Math.max(
      ...texts
        .toSorted((a, b) => b.length - a.length)
        .slice(0, 5)
        .map((text) => textWidth(text, font)),
    );
  const names = nodes.map(({ name }) => name);
  const needed = Math.max(widest(names, "name") + NAME_LEFT + NAME_RIGHT, widest(columns, "row") + 2 * ROW_INSET);
  return Math.ceil(Math.max(CARD_WIDTH.min, Math.min(CARD_WIDTH.max, needed)));
}

export function rowAt({ body }: Pick<Card, "body">, column: string | undefined): Row | undefined {
  return body?.rows.find((row) => row.column.path.toLowerCase() === column?.toLowerCase());
}
