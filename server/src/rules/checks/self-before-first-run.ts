import type { AnalyzedAction } from "../../analysis/analyzed-action";
import { insert } from "../../project/object-edits";
import type { SqlSpan, TableWrite } from "../../resolve/resolution";
import { locateInOwnFile, sqlTextAt } from "../../semantics/locate";
import { nodesAround } from "../../semantics/syntax";
import type { Statement } from "../../sql/tree";
import { sqlxOf } from "../../sqlx/blocks";
import { encloses } from "../../text/span";
import type { Fix } from "../diagnostic";
import type { Rule } from "../rule";
import { findingAt, runsOwnSql } from "../support/sql-findings";

const NEEDS_TABLE: readonly TableWrite["how"][] = ["insert", "update", "merge", "delete", "alter"];
const CHANGES_ROWS = ["insert", "update", "merge", "delete"];
/** A branch or an exception handler may be the guard, and a routine's body does not run here. */
const MAY_NOT_RUN = ["choice", "loop", "for", "create_routine"];

export const selfBeforeFirstRun: Rule<Fix> = {
  code: "self-before-first-run",
  severity: "warning",
  hasNoSafeFix: true,
  docs: {
    what: "A table's query or `pre_operations` read or change the table itself, outside `when(incremental())`.",
    why: "It works while the table exists. The first run fails, and so does each run in a new dataset or workspace.",
    example: {
      "definitions/events.sqlx":
        'config { type: "incremental" }\npre_operations { DELETE FROM ${self()} WHERE day = CURRENT_DATE() }\nSELECT CURRENT_DATE() AS day',
    },
    fix: "Put it inside `when(incremental(), ...)`. The quick fix does that for a statement that changes rows.",
  },

  checkAction(action) {
    const { id, compiled, resolution } = action;
    if (!["table", "incremental", "view"].includes(compiled.type) || !runsOwnSql(action)) return [];
    const query = compiled.sql.findIndex(({ role }) => role === "query");
    const isEarly = ({ piece, start, end }: SqlSpan): boolean => piece <= query && end > start;
    const writes = resolution.writes.filter(({ table, at }) => table === id && isEarly(at));
    const reads = resolution.reads.filter(({ table, object, at }) => table === id && object === "table" && isEarly(at));
    const uses = [...reads, ...writes.filter(({ how }) => NEEDS_TABLE.includes(how))];
    const mayExist =
      writes.some(({ how }) => how === "create" || how === "load") ||
      resolution.gaps.some(({ at }) => at.piece <= query) ||
      (uses.length > 0 && compiled.sql.slice(0, query).some(({ text }) => /\bCALL\s/i.test(text)));
    if (mayExist) return [];

    const remedy =
      compiled.type === "incremental"
        ? "Put this inside when(incremental(), ...)."
        : 'Create it first, or use type: "incremental" and when(incremental(), ...).';
    const message = `${compiled.refTarget.name} does not exist yet on its first run, so that run fails here. ${remedy}`;
    const statements = new Set<unknown>();
    return uses
      .toSorted((a, b) => a.at.start - b.at.start)
      .flatMap(({ at, indirect }) => {
        const [statement] = nodesAround(action, at) as Statement[];
        if (!statement || statements.has(statement) || indirect || isGuarded(action, at)) return [];
        statements.add(statement);
        return findingAt(action, at, message, guarding(action, at.piece, statement));
      });
  },

  fixes: (fix) => [fix],
};

function isGuarded(action: AnalyzedAction, at: SqlSpan): boolean {
  return (
    /\bIF\s+EXISTS\s*$/i.test(sqlTextAt(action, { ...at, start: 0, end: at.start })) ||
    nodesAround(action, at).some(
      (node) => MAY_NOT_RUN.includes(node.kind) || (node.kind === "block" && node.branches.length > 1),
    )
  );
}

function guarding(action: AnalyzedAction, piece: number, { kind, start, end }: Statement): Fix | undefined {
  const { compiled, file } = action;
  if (compiled.type !== "incremental" || !CHANGES_ROWS.includes(kind) || !file.path.endsWith(".sqlx")) return undefined;
  const { span } = locateInOwnFile(action, { piece, start, end });
  const written = file.text.slice(span.start, span.end);
  const isInBlock = sqlxOf(file).blocks.some(({ kind, body }) => kind === "pre_operations" && encloses(body, span));
  // These mean something else in a template literal.
  if (!isInBlock || !/^\w/.test(written) || /[`\\]|--|\/\*|\$\{\s*when/.test(written)) return undefined;
  const semicolon = /^\s*;/.exec(file.text.slice(span.end))?.[0] ?? "";
  const edits = [insert(file, span.start, "${when(incremental(), `"), insert(file, span.end + semicolon.length, "`)}")];
  return { title: "Run it only when the table is incremental", safe: false, edits };
}
