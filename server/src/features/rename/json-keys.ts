// TO_JSON makes data of a row's column names, so a rename changes its result and any key that is hashed from it.
import type { AnalyzedAction } from "../../analysis/analyzed-action";
import { actionsAmong } from "../../semantics/actions";
import { locate } from "../../semantics/locate";
import type { ColumnRenaming } from "./column-edits";
import { notice, type Notice } from "./plan";

const ONE_NAME_AS_JSON = /\bTO_JSON(?:_STRING)?\s*\(\s*(\w+)\s*[,)]/dgi;

export function rowsAsJson({ snapshot, search, oldName, newName }: ColumnRenaming): Notice[] {
  const readers = search.columns.flatMap((column) => snapshot.graph.jobsNaming(column));
  const actions = new Set([...search.actions.keys(), ...actionsAmong(snapshot, readers)]);
  const message = `If this row has ${oldName}, its JSON will say ${newName} instead, and any hash of that will change.`;
  const inAction = (action: AnalyzedAction): Notice[] =>
    action.compiled.sql.flatMap(({ text }, piece) =>
      [...text.matchAll(ONE_NAME_AS_JSON)].flatMap(({ indices }) => {
        const [start = 0, end = 0] = indices?.[1] ?? [];
        const isColumn = snapshot.detailOf(action).names.some(({ at }) => at.piece === piece && at.start === start);
        return isColumn ? [] : notice("warning", locate(action, { piece, start, end }), message);
      }),
    );
  return [...actions].flatMap(inAction);
}
