// The validity pass: what BigQuery refuses whatever the types. It runs over each statement once that is resolved.
import { isTemplateType } from "../../sql/parts";
import type * as Tree from "../../sql/tree";
import { findAll, visit, visitChildren, type Subtree } from "../../sql/visit";
import { counted } from "../../text/plural";
import { didYouMean, MAX_SUGGESTIONS, nearest } from "../../text/spelling";
import type { Context } from "../context";
import { keyOf } from "../model/row";
import { checkExpressions, checkQueriesIn } from "./expression";
import { checkTargetAlias } from "./from";
import { refuse, refuseRepeats } from "./refuse";

export function checkValidity(context: Context, statement: Tree.Statement): void {
  if (!context.meanings) return;
  checkStatements(context, statement);
  if (context.meanings.strangeTables.size > 0) checkTableNames(context, statement, context.meanings.strangeTables);
}

function checkStatements(context: Context, root: Subtree): void {
  visit(root, (node) => {
    switch (node.kind) {
      case "block":
      case "choice":
      case "loop":
        checkExpressions(context, node.operand, { clause: node.keyword });
        for (const { condition, statements } of node.branches) {
          checkExpressions(context, condition, { clause: node.keyword });
          checkStatements(context, statements);
        }
        break;
      case "for":
        checkStatements(context, [node.query, node.statements]);
        break;
      case "create_routine":
        checkRoutine(context, node);
        break;
      case "create_graph":
        break;
      default:
        checkWrite(context, node);
        checkExpressions(context, node, { clause: "this statement" });
    }
    return false;
  });
}

/** As in resolution, nothing is said of a body that BigQuery reads only when it is called. */
function checkRoutine(context: Context, { object, parameters, body }: Tree.CreateRoutine): void {
  const names = parameters.flatMap(({ name }) => name ?? []);
  refuseRepeats(context, names, (name) => `The routine has two parameters named ${name}.`);
  if (object === "procedure" || parameters.some(({ type }) => isTemplateType(type))) return;
  if (object === "aggregate_function") checkQueriesIn(context, body);
  else checkExpressions(context, body, { clause: "the body of a function" });
}

function checkWrite(context: Context, node: Tree.Node): void {
  if ((node.kind === "update" || (node.kind === "delete" && !node.truncate)) && !node.where) {
    const keyword = node.kind.toUpperCase();
    const at = { start: node.start, end: node.start + keyword.length };
    refuse(context, `${keyword} needs a WHERE clause. For every row, write WHERE TRUE.`, at);
  }
  if (node.kind === "update" && node.alias && node.from) checkTargetAlias(context, node.alias, node.from);
  if (node.kind === "update") checkAssignments(context, node.assignments);
  if (node.kind === "insert") checkInsert(context, node.columns, node.source.kind === "values" ? node.source.rows : []);
  if (node.kind !== "merge") return;
  if (node.alias) checkTargetAlias(context, node.alias, node.source);
  for (const clause of node.clauses) {
    const { when, action } = clause;
    if (action.kind === "insert" && when !== "not_matched_by_target")
      refuse(context, "Only WHEN NOT MATCHED, without BY SOURCE, can INSERT.", clause);
    if (action.kind !== "insert" && when === "not_matched_by_target")
      refuse(context, `WHEN NOT MATCHED has no row to ${action.kind.toUpperCase()}. Was BY SOURCE meant?`, clause);
    if (action.kind === "update") checkAssignments(context, action.assignments);
    if (action.kind === "insert") checkInsert(context, action.columns, []);
  }
}

function checkAssignments(context: Context, assignments: readonly Tree.Assignment[]): void {
  const names = assignments.flatMap(({ column }) =>
    column.kind === "path" ? { ...column, name: column.parts.map(({ name }) => name).join(".") } : [],
  );
  refuseRepeats(context, names, (name) => `SET assigns to ${name} twice.`);
}

function checkInsert(context: Context, columns: readonly Tree.Identifier[] = [], rows: Tree.Values["rows"]): void {
  refuseRepeats(context, columns, (name) => `INSERT lists the column ${name} twice.`);
  const width = rows[0]?.length;
  const odd = rows.find((row) => row.length !== width);
  if (odd?.[0]) refuse(context, `This row has ${counted(odd.length, "value")}, but the first has ${width}.`, odd[0]);
}

/** A job may have a default dataset, so a bare name is refused only where it was plainly meant for a CTE. */
function checkTableNames(context: Context, statement: Tree.Statement, strange: Set<Tree.Path>): void {
  const names = findAll(statement, "common_table").map(({ name }) => name.name);
  const keys = new Set(names.map(keyOf));
  let tried = 0;
  visitChildren(statement, (node) => {
    if (node.kind !== "path" || !strange.delete(node)) return;
    const name = node.parts[0]?.name ?? "";
    const match = tried++ < MAX_SUGGESTIONS ? nearest(name, names) : undefined;
    if (keys.has(keyOf(name)))
      refuse(context, `The CTE ${name} can be read only after it, within its own query.`, node);
    else if (match)
      refuse(context, `There is no CTE named ${name}, and a table needs a dataset.${didYouMean(match)}`, node);
  });
}
