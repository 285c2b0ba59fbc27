// An action's SQL as one script, as Dataform would run it.
import type { AnalyzedAction } from "../analysis/analyzed-action";
import type { CompiledSql } from "../project/action";
import type { SqlSpan } from "../resolve/resolution";
import { actionsOf } from "../rules/causes";
import type { Diagnostic } from "../rules/diagnostic";
import { kindName } from "../semantics/display-names";
import { locate, sqlPositionsAt } from "../semantics/locate";
import { UserError } from "../text/errors";
import { START_OF_FILE, type Span } from "../text/span";

export interface CompiledScript {
  readonly text: string;
  /** For each piece that is in it, what to add to an offset in that piece. */
  readonly shifts: ReadonlyMap<number, number>;
}

export function hasIncrementalRun({ compiled }: AnalyzedAction): boolean {
  return compiled.sql.some(({ run }) => run === "incremental");
}

/** Only an incremental table has two runs. Any other action runs the same SQL either way. */
export function compiledScript(action: AnalyzedAction, wanted: CompiledSql["run"]): CompiledScript {
  const { compiled } = action;
  const { name } = compiled.refTarget;
  if (compiled.failure) throw new UserError(`${name} does not compile: ${compiled.failure.message}`);
  if (compiled.sql.length === 0) throw new UserError(`The ${kindName(compiled)} ${name} runs no SQL of its own.`);
  const run = hasIncrementalRun(action) ? wanted : "full";
  const shifts = new Map<number, number>();
  let text = "";
  for (const [index, piece] of compiled.sql.entries()) {
    if (piece.run !== run) continue;
    if (text) text += `${terminatorOf(text)}\n\n`;
    shifts.set(index, text.length - piece.text.search(/\S/));
    text += piece.text.trim();
  }
  return { text: `${text}\n`, shifts };
}

function terminatorOf(sql: string): string {
  const lastLine = sql.slice(sql.lastIndexOf("\n") + 1);
  return /--|#/.test(lastLine) ? "\n;" : lastLine.endsWith(";") ? "" : ";";
}

/** The action's diagnostics at their places in the script. One of the other run is left out, one of the config leads. */
export function placedInScript(
  action: AnalyzedAction,
  { shifts }: CompiledScript,
  diagnostics: readonly Diagnostic[],
): { diagnostic: Diagnostic; span: Span }[] {
  return diagnostics
    .filter((diagnostic) => actionsOf(diagnostic).includes(action.id))
    .flatMap((diagnostic) => {
      const places = sqlSpansOf(action, diagnostic);
      if (places.length === 0) return { diagnostic, span: START_OF_FILE };
      return places.flatMap(({ piece, start, end }) => {
        const shift = shifts.get(piece);
        return shift === undefined ? [] : { diagnostic, span: { start: start + shift, end: end + shift } };
      });
    });
}

/** The resolver's own spans are exact even where a place in the file is not. */
function sqlSpansOf(action: AnalyzedAction, { file, span }: Diagnostic): SqlSpan[] {
  const { problems, reads } = action.resolution;
  const isThere = ({ at }: { at: SqlSpan }): boolean => {
    const place = locate(action, at);
    return place.file === file && place.span.start === span.start && place.span.end === span.end;
  };
  const resolved = [problems.filter(isThere), reads.filter(isThere)].find(({ length }) => length > 0);
  return (
    resolved?.map(({ at }) => at) ??
    sqlPositionsAt(action, span.start, file).map(({ piece, offset }) => {
      return { piece, start: offset, end: offset + span.end - span.start };
    })
  );
}
