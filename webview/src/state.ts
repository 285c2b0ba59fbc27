// What the user has chosen, and how each thing that they can do changes it.
import type { ViewSubject } from "../../server/src/protocol/changes";
import type {
  Direction,
  Expansion,
  ExportFormat,
  FocusQuery,
  Place,
  ViewColumnRef,
} from "../../server/src/protocol/view";

/** A card, or one of its columns. */
export type Selected = ViewSubject;

export interface CardState {
  readonly open?: boolean;
  /** How many rows to show beyond the usual. */
  readonly extraRows?: number;
  readonly filter?: string;
}

export interface Filters {
  readonly tag: string;
  readonly kind: string;
  readonly selector: string;
}

export interface ViewState {
  readonly project?: string;
  readonly mode: "focus" | "overview" | "changes";
  /** The git ref whose changes are on show, for after a reload. */
  readonly base?: string;
  /** The details list all changes while nothing is selected. */
  readonly listsChanges?: boolean;
  readonly center?: string;
  readonly selected?: Selected;
  readonly pinned: boolean;
  readonly expansions: readonly Expansion[];
  readonly columns: FocusQuery["columns"];
  readonly cards: Readonly<Record<string, CardState>>;
  readonly indirect: boolean;
  readonly legend: boolean;
  readonly detailsFolded: boolean;
  readonly groupBy: "dataset" | "folder";
  /** Whether groups are open where `groups` does not say. Unset, they are in a small project. */
  readonly groupsOpen?: boolean;
  readonly groups: Readonly<Record<string, boolean>>;
  readonly filters: Filters;
}

export const NO_FILTERS: Filters = { tag: "", kind: "", selector: "" };

export const INITIAL_STATE: ViewState = {
  mode: "focus",
  pinned: false,
  expansions: [],
  columns: "near",
  cards: {},
  indirect: true,
  legend: false,
  detailsFolded: false,
  groupBy: "dataset",
  groups: {},
  filters: NO_FILTERS,
};

/** Changes the state. */
export type Choice =
  | { readonly type: "set"; readonly values: Partial<ViewState> }
  | { readonly type: "center"; readonly id: string; readonly column?: ViewColumnRef }
  | { readonly type: "select"; readonly selected?: Selected }
  | { readonly type: "card"; readonly id: string; readonly values: CardState }
  | { readonly type: "expand" | "collapse"; readonly id: string; readonly direction: Direction }
  | { readonly type: "group"; readonly id: string; readonly open: boolean };

export type Intent =
  | Choice
  /** Selects, and opens the source. */
  | { readonly type: "activate"; readonly selected: Selected }
  | { readonly type: "open"; readonly place: Place }
  | { readonly type: "export"; readonly format: ExportFormat }
  | { readonly type: "run"; readonly command: "manageTrust" | "showLog" }
  | { readonly type: "copy"; readonly text: string }
  | { readonly type: "emit" | "retry" | "closeOverlay" };

export type Dispatch = (intent: Intent) => void;

export const CARDS_PER_EXPANSION = 12;

export function choose(state: ViewState, choice: Choice): ViewState {
  switch (choice.type) {
    case "set":
      return { ...state, ...choice.values };
    case "center":
      return choice.id === state.center && state.mode === "focus"
        ? { ...state, selected: choice.column ?? state.selected }
        : { ...state, mode: "focus", center: choice.id, selected: choice.column, expansions: [], cards: {} };
    case "select":
      return { ...state, selected: choice.selected };
    case "card":
      return { ...state, cards: { ...state.cards, [choice.id]: { ...state.cards[choice.id], ...choice.values } } };
    case "expand": {
      const { id, direction } = choice;
      return { ...state, expansions: [...state.expansions, { id, direction, count: CARDS_PER_EXPANSION }] };
    }
    case "collapse": {
      const others = state.expansions.filter(({ id, direction }) => id !== choice.id || direction !== choice.direction);
      return { ...state, expansions: others };
    }
    case "group":
      return { ...state, groups: { ...state.groups, [choice.id]: choice.open } };
  }
}

export function selectedColumn({ selected }: ViewState): ViewColumnRef | undefined {
  return selected?.column === undefined ? undefined : { table: selected.table, column: selected.column };
}
