// The SQL of a file's present text, made without running it. Each `${...}` gives what it gave at the last compile.
import type { AnalyzedAction } from "../analysis/analyzed-action";
import type { Snapshot } from "../analysis/snapshot";
import { UNRESOLVED_DATASET, type CompiledSql } from "../project/action";
import type { SourceFile } from "../project/files";
import { refCallsIn } from "../project/ref-sites";
import { sqlMapOf } from "../project/sql-map";
import type { SqlPosition } from "../resolve/resolution";
import type { Cursor } from "../semantics/cursor";
import { actionsUsingLiteral, sqlPositionsAt } from "../semantics/locate";
import { actionsSpeltBy } from "../semantics/ref-matches";
import { sqlxOf, type SqlxStatement } from "../sqlx/blocks";
import { touches, type Span } from "../text/span";

export interface Draft {
  /** The file's action, with the drafted SQL and an answer for each table that it names. */
  readonly action: AnalyzedAction;
  /** Absent when the cursor is not in SQL. */
  readonly position: SqlPosition | undefined;
}

export function draftOf(cursor: Cursor): Draft | undefined {
  const draft = draftOfFile(cursor);
  return draft?.position ? draft : (draftOfLiteral(cursor) ?? draft);
}

/** In a JavaScript literal: the SQL of an action that uses it, with what has been typed there since the compile. */
function draftOfLiteral({ snapshot, file, offset }: Cursor): Draft | undefined {
  const [old = "", now] = [snapshot.files.get(file.path)?.text, file.text];
  let start = 0;
  while (start < Math.min(offset, old.length) && old[start] === now[start]) start++;
  const end = old.length - (now.length - offset);
  if (end < start || old.slice(end) !== now.slice(offset)) return undefined;
  const [action] = actionsUsingLiteral(snapshot, file.path, start);
  const [position] = action ? sqlPositionsAt(action, start, file.path) : [];
  if (!action || !position) return undefined;
  const typed = now.slice(start, offset);
  const sql = action.compiled.sql.map(({ role, run, text }, piece) => ({
    role,
    run,
    text:
      piece === position.piece
        ? text.slice(0, position.offset) + typed + text.slice(position.offset + end - start)
        : text,
  }));
  const compiled = { ...action.compiled, sql };
  return { action: { ...action, compiled }, position: { ...position, offset: position.offset + typed.length } };
}

/** Nothing where the file has new JavaScript that a compile under way is about to run. */
function draftOfFile({ snapshot, file, offset }: Cursor): Draft | undefined {
  const action = snapshot.actionsIn(file.path).find(({ compiled }) => compiled.parent === undefined);
  if (!action || !/\.sqlx?$/.test(file.path)) return undefined;
  const writer = new DraftWriter(snapshot, action, file, offset);
  const bodyRole = action.compiled.type === "operations" ? "script" : "query";
  if (file.path.endsWith(".sql")) {
    writer.write({ parts: [{ kind: "text", start: 0, end: file.text.length }], placeholders: [] }, bodyRole);
  } else {
    const { blocks, statements } = sqlxOf(file);
    const inBlocks = (kind: string): SqlxStatement[] =>
      blocks.flatMap((block) => (block.kind === kind ? block.statements : []));
    for (const statement of inBlocks("pre_operations")) writer.write(statement, "script");
    for (const statement of statements) writer.write(statement, bodyRole);
    for (const statement of inBlocks("post_operations")) writer.write(statement, "script");
  }
  if (writer.lacksValues && action.file !== file) return undefined;
  const compiled = { ...action.compiled, sql: writer.pieces };
  const inputs = { ...action.inputs, tables: [...writer.tables, ...action.inputs.tables] };
  return { action: { ...action, compiled, inputs }, position: writer.position };
}

class DraftWriter {
  readonly pieces: CompiledSql[] = [];
  readonly tables: AnalyzedAction["inputs"]["tables"][number][] = [];
  position: SqlPosition | undefined;
  lacksValues = false;
  private readonly values: ReadonlyMap<string, string>;

  constructor(
    private readonly snapshot: Snapshot,
    private readonly action: AnalyzedAction,
    private readonly file: SourceFile,
    private readonly cursor: number,
  ) {
    this.values = lastValuesOf(action);
  }

  write({ parts, placeholders }: SqlxStatement, role: CompiledSql["role"]): void {
    let text = "";
    const copy = (span: Span): void => {
      if (span.start > span.end) return;
      if (touches(span, this.cursor))
        this.position = { piece: this.pieces.length, offset: text.length + this.cursor - span.start };
      text += this.file.text.slice(span.start, span.end);
    };
    let [next, start] = [0, 0];
    for (const part of parts) {
      start = Math.max(start, part.start);
      for (let found = placeholders[next]; found && found.start < part.end; found = placeholders[++next]) {
        copy({ start, end: found.start });
        text += this.valueOf(found);
        start = found.end;
      }
      copy({ start, end: part.end });
    }
    this.pieces.push({ role, run: "full", text });
  }

  private valueOf(placeholder: Span): string {
    const code = this.file.text.slice(placeholder.start, placeholder.end);
    const value = this.values.get(code) ?? this.tableNamedBy(placeholder);
    this.lacksValues ||= value === undefined;
    // A name that nothing knows can stand as a table, a column or an alias.
    return value ?? UNRESOLVED_DATASET;
  }

  private tableNamedBy({ start, end }: Span): string | undefined {
    const isBlank = (from: number, to: number): boolean => this.file.text.slice(from, to).trim() === "";
    const site = refCallsIn(this.file).find(
      ({ span }) =>
        span.start > start && span.end < end && isBlank(start + 2, span.start) && isBlank(span.end, end - 1),
    );
    const [match, rival] = !site ? [] : site.via === "self" ? [this.action] : actionsSpeltBy(this.snapshot, site);
    if (!match || rival) return undefined;
    this.tables.push({ path: match.id.split("."), written: match.id, answer: { id: match.id, schema: match.schema } });
    return `\`${match.id}\``;
  }
}

/** By the text of the placeholder, in the full run. */
function lastValuesOf({ compiled, file }: AnalyzedAction): Map<string, string> {
  const values = new Map<string, string>();
  if (compiled.failure || !file.path.endsWith(".sqlx")) return values;
  const codeAt = ({ start, end }: Span): string => file.text.slice(start, end);
  // One that gave no text has no segment.
  for (const placeholder of sqlxOf(file).placeholders) values.set(codeAt(placeholder), "");
  compiled.sql.forEach(({ run, text }, piece) => {
    for (const { source, compiled: at, generated } of run === "full" ? sqlMapOf(compiled, piece, file).segments : []) {
      if (generated && values.has(codeAt(source))) values.set(codeAt(source), text.slice(at.start, at.end));
    }
  });
  return values;
}
