// Which edits to compiled SQL can be made in the files. A JavaScript literal is edited only if every use of it, in
// every action, asks for that same edit.
import type { AnalyzedAction } from "../../analysis/analyzed-action";
import type { Snapshot } from "../../analysis/snapshot";
import { placeKey } from "../../semantics/action-references";
import { actionsUsingLiteral, sqlPositionsAt } from "../../semantics/locate";
import type { TextEdit } from "../../text/edit";
import { applyEdits } from "../../text/edit";
import { groupBy } from "../../text/maps";
import { distinctEdits, isEditable } from "./plan";
import { inLiteral, inOwnSql, type SqlEdit } from "./sql-text";

export interface Placement {
  readonly edits: readonly TextEdit[];
  /** Those that are left to make by hand. */
  readonly left: readonly SqlEdit[];
}

export function placeEdits(snapshot: Snapshot, sqlEdits: readonly SqlEdit[], editsLiterals: boolean): Placement {
  const placed = new Map(sqlEdits.map((edit) => [edit, inOwnSql(edit)]));
  const inLiterals = (editsLiterals ? sqlEdits : []).flatMap((edit) => {
    const written = inLiteral(edit);
    return written ? { edit, written } : [];
  });
  for (const group of groupBy(inLiterals, ({ written }) => placeKey(written) + written.text).values()) {
    const { file, span } = (group[0] as (typeof group)[number]).written;
    const wanted = new Set(group.map(({ edit: { action, at } }) => `${action.id} ${at.piece} ${at.start}`));
    const isWantedByAll = [...actionsUsingLiteral(snapshot, file, span.start)].every((action) =>
      sqlPositionsAt(action, span.start, file).every(({ piece, offset }) =>
        wanted.has(`${action.id} ${piece} ${offset}`),
      ),
    );
    if (isWantedByAll) for (const { edit, written } of group) placed.set(edit, written);
  }
  return {
    edits: [...placed.values()].flatMap((edit) => edit ?? []),
    left: sqlEdits.filter((edit) => !placed.get(edit)),
  };
}

/** What each action's SQL is once the placed edits are made. Nothing unless a literal is among them. */
export function expectedSqlOf(
  snapshot: Snapshot,
  sqlEdits: readonly SqlEdit[],
  { left }: Placement,
): Map<string, string[]> | undefined {
  const unmade = new Set(left);
  const made = sqlEdits.filter((edit) => !unmade.has(edit));
  if (made.every(inOwnSql)) return undefined;
  const byAction = groupBy(made, ({ action }) => action);
  // A built-in assertion follows its config.
  const actions = snapshot.allActions.filter(
    ({ compiled, file }) => compiled.parent === undefined && compiled.sql.length > 0 && isEditable(snapshot, file.path),
  );
  return new Map(
    actions.map((action) => {
      const edits = byPiece(action, byAction.get(action) ?? []);
      return [action.id, action.compiled.sql.map(({ text }, piece) => applyEdits(text, edits[piece] ?? []))];
    }),
  );
}

/** Written text is in both runs of an incremental table, so an edit that is meant for one reaches the other too. */
export function byPiece(action: AnalyzedAction, edits: readonly SqlEdit[]): TextEdit[][] {
  const { sql } = action.compiled;
  const all = edits.flatMap((edit): SqlEdit[] => {
    const { span } = inOwnSql(edit) ?? {};
    if (!span) {
      const original = sql[edit.at.piece]?.text;
      return sql.flatMap(({ text }, piece) => (text === original ? { ...edit, at: { ...edit.at, piece } } : []));
    }
    const length = edit.at.end - edit.at.start;
    return sqlPositionsAt(action, span.start).map(({ piece, offset }) => {
      return { ...edit, at: { piece, start: offset, end: offset + length } };
    });
  });
  return sql.map((_, piece) =>
    distinctEdits(all.filter(({ at }) => at.piece === piece).map(({ at, text }) => ({ file: "", span: at, text }))),
  );
}
