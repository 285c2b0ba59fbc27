// What the graph should show for a place in a file.
import type { AnalyzedAction } from "../../analysis/analyzed-action";
import type { Snapshot } from "../../analysis/snapshot";
import type { ColumnRef } from "../../graph/model";
import type { CursorFocus, ViewColumnRef } from "../../protocol/view";
import type { ColumnDerivation, ColumnSymbol, Detail, NameUse, Step } from "../../resolve/detail";
import type { SqlSpan } from "../../resolve/resolution";
import { sqlPositionsAt } from "../../semantics/locate";
import { touches } from "../../text/span";

/** Where one call defines more actions than this, none of them stands for the place. */
const MAX_OWNERS = 12;

export function focusAt(snapshot: Snapshot, file: string, offset?: number): Omit<CursorFocus, "project"> {
  const owners = ownersAt(snapshot, file, offset ?? 0);
  const [action] = owners;
  if (!action || owners.length > MAX_OWNERS) return {};
  const column = offset === undefined ? undefined : columnAt(snapshot, action, offset);
  return { action: action.id, column };
}

/** The actions that a place belongs to: those defined last before it or, failing that, first in the file. */
export function ownersAt(snapshot: Snapshot, file: string, offset: number): AnalyzedAction[] {
  const actions = snapshot.actionsIn(file).filter(({ compiled }) => compiled.parent === undefined);
  const startOf = ({ compiled }: AnalyzedAction): number => compiled.definedAt?.start ?? 0;
  const starts = [...new Set(actions.map(startOf))].sort((a, b) => a - b);
  const start = starts.findLast((candidate) => candidate <= offset) ?? starts[0];
  return actions.filter((action) => startOf(action) === start);
}

function columnAt(snapshot: Snapshot, action: AnalyzedAction, fileOffset: number): ViewColumnRef | undefined {
  const positions = sqlPositionsAt(action, fileOffset);
  if (positions.length === 0) return undefined;
  const isHere = (at: SqlSpan): boolean =>
    positions.some(({ piece, offset }) => at.piece === piece && touches(at, offset));
  const detail = snapshot.detailOf(action);
  const name = detail.names.find(({ at }) => isHere(at));
  const found = name && columnNamedBy(detail, name, isHere);
  return found && { table: found.table, column: found.column };
}

/** The output that takes its name from here; else the table column that is read; else the output that it is part of. */
function columnNamedBy(detail: Detail, name: NameUse, isHere: (at: SqlSpan) => boolean): ColumnRef | undefined {
  const isWhole = ({ at, name: made }: Step): boolean => isHere(at) && at.end === name.at.end && made === name.name;
  const isAround = ({ steps }: ColumnDerivation): boolean => steps.some(({ at }) => isHere(at));
  const direct = name.sources.filter(({ type }) => type === "DIRECT");
  return (
    detail.columns.find(({ steps }) => steps.some(isWhole)) ??
    detail.columns.find(({ symbols }) =>
      symbols.flatMap(localNamesOf).some((symbol) => name.symbols.includes(symbol)),
    ) ??
    (name.uncertain ? undefined : name.symbols.find((symbol) => symbol.kind === "table")) ??
    detail.columns.findLast(isAround) ??
    (direct.length === 1 ? direct[0] : undefined)
  );
}

/** The symbol and those of the CTEs that it is named after. */
function localNamesOf(symbol: ColumnSymbol): ColumnSymbol[] {
  const chain: ColumnSymbol[] = [];
  for (let link: ColumnSymbol | undefined = symbol; link?.kind === "local"; link = link.namedAfter) chain.push(link);
  return chain;
}
