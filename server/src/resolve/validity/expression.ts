// Where aggregates and window functions may stand.
import { operandsOf } from "../../sql/parts";
import type * as Tree from "../../sql/tree";
import { visit, type Subtree } from "../../sql/visit";
import type { Context } from "../context";
import { keyOf } from "../model/row";
import type { Scope } from "../query/scope";
import { checkCallForm } from "./call";
import { checkFrom } from "./from";
import { checkQuery } from "./query";
import { refuse } from "./refuse";

/** What a clause allows. */
export interface Place {
  /** As in "cannot stand in ...". */
  readonly clause: string;
  readonly aggregates?: boolean;
  readonly windows?: boolean;
  readonly query?: Surroundings | undefined;
}

/** The query that an expression belongs to. */
export interface Surroundings {
  readonly scope: Scope | undefined;
  readonly windows: ReadonlyMap<string, Tree.Window>;
  /** What the item behind each alias holds. */
  readonly aliases: Map<string, Contents>;
}

/** The calls in an expression, outside its subqueries. */
export interface Contents {
  aggregate?: Tree.Call | undefined;
  window?: Tree.Call | undefined;
  /** A function that is not known may be an aggregate. */
  unknown?: boolean | undefined;
}

export function checkExpressions(context: Context, root: Subtree, place: Place, found: Contents = {}): Contents {
  visit(root, (node) => {
    switch (node.kind) {
      case "path":
        if (place.query?.aliases.size) checkAlias(context, node, place, found);
        return false;
      case "call":
        checkCall(context, node, place, found);
        return false;
      case "query":
        checkQuery(context, node);
        return false;
      case "from":
      case "from_item":
        checkFrom(context, node);
        return false;
      case "condition":
        checkExpressions(context, node.expression, { ...place, clause: node.keyword }, found);
        return false;
      case "struct": {
        const alias = node.type?.fields && node.fields.find((field) => field.alias)?.alias;
        if (alias) refuse(context, "The type of this struct names its fields, so they take no alias.", alias);
        return true;
      }
      case "unary":
      case "binary":
      case "comparison":
        checkNullOperand(context, node);
        return true;
      default:
        return node.kind !== "literal" && node.kind !== "string" && node.kind !== "identifier" && node.kind !== "type";
    }
  });
  return found;
}

/** For clauses that have rules of their own for what aggregates, such as those of MATCH_RECOGNIZE. */
export function checkQueriesIn(context: Context, root: Subtree): void {
  visit(root, (node) => {
    if (node.kind === "query") checkQuery(context, node);
    return node.kind !== "query";
  });
}

/** `= NULL` and `!= NULL` have a rule of their own. */
function checkNullOperand(context: Context, node: Tree.Unary | Tree.Binary | Tree.Comparison): void {
  const operand = operandsOf(node).find((each) => each.kind === "literal" && each.type === "NULL");
  const operator = node.kind === "binary" ? node.operators[0] : node.operator;
  if (operand && !/^(AND|OR|IS .*|!?=)$/.test(operator ?? ""))
    refuse(context, "This operator does not take a bare NULL. Its result would always be NULL.", operand);
}

function checkCall(context: Context, call: Tree.Call, place: Place, found: Contents): void {
  const meaning = context.meanings?.calls.get(call);
  const isSound = !meaning || checkCallForm(context, call, meaning, place.query);
  const name = meaning?.name ?? call.name.parts.at(-1)?.name;
  let inner = place;
  if (call.over) {
    found.window ??= call;
    if (!place.windows && isSound)
      refuse(context, `The window function ${name} ${misplaced(place, "QUALIFY")}`, call.name);
    inner = {
      ...place,
      clause: "another window function",
      windows: false,
      aggregates: place.aggregates || !place.windows,
    };
  } else if (meaning?.kind === "aggregate" && isSound) {
    if (place.aggregates) found.aggregate ??= call;
    else refuse(context, `The aggregate ${name} ${misplaced(place, "HAVING")}`, call.name);
    inner = { clause: `the aggregate ${name}`, aggregates: call.modifiers?.groupBy !== undefined, query: place.query };
  }
  if (!meaning || !isSound) found.unknown = true;
  for (const argument of call.args) checkExpressions(context, argument, inner, found);
  if (call.named.length > 0 || call.modifiers || call.over)
    checkExpressions(context, [call.named, call.modifiers, call.over], inner, found);
}

function misplaced({ clause }: Place, remedy: string): string {
  return `cannot stand in ${clause}.${clause === "WHERE" ? ` Filter on it in ${remedy}.` : ""}`;
}

/** An alias stands for its expression, and comes before a column of the same name. */
function checkAlias(context: Context, path: Tree.Path, place: Place, found: Contents): void {
  const meaning = context.meanings?.ofPath(path);
  if (meaning?.kind !== "alias" || meaning.owner !== place.query?.scope) return;
  const name = path.parts[0]?.name ?? "";
  const held = place.query?.aliases.get(keyOf(name)) ?? {};
  found.unknown ||= held.unknown;
  const what =
    held.window && !place.windows ? "a window function" : held.aggregate && !place.aggregates && "an aggregate";
  if (what)
    refuse(context, `Here ${name} is the select list's alias of ${what}, which cannot stand in ${place.clause}.`, path);
}
