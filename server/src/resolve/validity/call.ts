// What each kind of function asks of its window, its modifiers and its constant arguments.
import { isNumeral, numberIn } from "../../sql/parts";
import type * as Tree from "../../sql/tree";
import { findAll, type Subtree } from "../../sql/visit";
import type { Span } from "../../text/span";
import type { Context } from "../context";
import { keyOf } from "../model/row";
import type { Surroundings } from "./expression";
import { formOf } from "./form";
import type { CallMeaning } from "./meanings";
import { refuse } from "./refuse";

type Fault = readonly [message: string, at: Span] | undefined;

/** The names of the constant parameters that count from 1. */
const COUNTS = ["buckets", "shares", "how_many", "n"];
const SIDES: readonly Tree.FrameBound["side"][] = ["PRECEDING", "CURRENT ROW", "FOLLOWING"];

/** Reports the first fault, and says whether there was none. */
export function checkCallForm(context: Context, call: Tree.Call, meaning: CallMeaning, query?: Surroundings): boolean {
  const fault =
    kindFault(call, meaning) ??
    (call.over ? windowFault(context, call, call.over, meaning, query) : orderFault(context, call, meaning)) ??
    constantFault(context, call, meaning, query);
  if (fault) refuse(context, ...fault);
  return !fault;
}

function kindFault({ name: at, over }: Tree.Call, { name, kind, traits }: CallMeaning): Fault {
  if (traits?.has("matching")) return [`${name} can stand only in MATCH_RECOGNIZE.`, at];
  if (!over) return kind === "window" ? [`${name} needs an OVER clause.`, at] : undefined;
  return kind === "scalar" || traits?.has("windowless") ? [`${name} takes no OVER clause.`, at] : undefined;
}

function orderFault(context: Context, { name: at, modifiers, args }: Tree.Call, { name }: CallMeaning): Fault {
  if (modifiers?.star && modifiers.distinct) return [`${name} cannot take both DISTINCT and *. Name a column.`, at];
  for (const { expression: key } of modifiers?.orderBy?.items ?? []) {
    if (isNumeral(key)) return [`${name} cannot be ordered by a position.`, key];
    if (modifiers?.distinct && !args.some((argument) => formOf(context, argument) === formOf(context, key)))
      return [`With DISTINCT, ${name} can be ordered only by its argument.`, key];
  }
  return undefined;
}

function windowFault(
  context: Context,
  { name: at, modifiers }: Tree.Call,
  over: Tree.Window,
  { name, traits }: CallMeaning,
  query: Surroundings | undefined,
): Fault {
  const chain = [over];
  for (let { base } = over; base;) {
    const next = query?.windows.get(keyOf(base.name));
    // The fault of a named window is reported where that is defined.
    if (!next || chain.includes(next)) return chain.length > 1 ? undefined : definitionFault(over, query?.windows);
    chain.push(next);
    ({ base } = next);
  }
  const keys = chain.flatMap(({ orderBy }) => orderBy);
  const frame = chain.find((window) => window.frame)?.frame;
  if (traits?.has("sorted") && keys.length === 0) return [`${name} needs an ORDER BY in its window.`, at];
  if (traits?.has("unsorted") && keys.length > 0) return [`${name} takes no ORDER BY in its window.`, at];
  if (traits?.has("frameless") && frame) return [`${name} takes no window frame.`, at];
  if (modifiers?.distinct && (frame || keys.length > 0))
    return [`With DISTINCT, the window of ${name} can have only a PARTITION BY.`, at];
  const clause = modifiers?.orderBy ?? modifiers?.limit;
  if (clause) return [`With a window, ${name} takes no ORDER BY or LIMIT among its arguments.`, clause];
  return definitionFault(over, query?.windows) ?? (frame && frameFault(context, frame, keys.length, query));
}

/** `defined` has the named windows that it may extend. */
export function definitionFault(window: Tree.Window, defined: ReadonlyMap<string, Tree.Window> | undefined): Fault {
  const { base, partitionBy, orderBy, frame } = window;
  if (!base) return undefined;
  const extended = defined?.get(keyOf(base.name));
  if (!extended) return [`No WINDOW clause of this query defines ${base.name}.`, base];
  const again =
    (orderBy.length > 0 && extended.orderBy.length > 0 && "ORDER BY") || (frame && extended.frame && "frame");
  if (again) return [`The window ${base.name} has its ${again} already.`, base];
  return partitionBy.length > 0 ? [`A window that extends ${base.name} cannot add a PARTITION BY.`, base] : undefined;
}

function frameFault(context: Context, frame: Tree.Frame, keys: number, query: Surroundings | undefined): Fault {
  const { unit, from, to } = frame;
  const isBackwards =
    SIDES.indexOf(from.side) > SIDES.indexOf(to.side) ||
    (from.side === "FOLLOWING" && !from.offset) ||
    (to.side === "PRECEDING" && !to.offset);
  if (isBackwards) return ["The frame ends before it starts.", frame];
  const negative = [from.offset, to.offset].find((offset) => numberIn(offset) < 0);
  if (negative) return ["The bound of a frame cannot be negative.", negative];
  const column = columnIn(context, [from.offset, to.offset], query);
  if (column) return ["The bound of a frame must be a constant.", column];
  if (unit === "ROWS") return undefined;
  if (from.offset || to.offset)
    return keys === 1 ? undefined : ["A RANGE frame with an offset needs exactly one ORDER BY key.", frame];
  const isRelative = from.side === "CURRENT ROW" || to.side === "CURRENT ROW";
  return isRelative && keys === 0 ? ["A RANGE frame with CURRENT ROW needs an ORDER BY.", frame] : undefined;
}

function constantFault(
  context: Context,
  call: Tree.Call,
  meaning: CallMeaning,
  query: Surroundings | undefined,
): Fault {
  const parameters = meaning.signatures?.[0]?.parameters ?? [];
  for (const [at, given] of call.args.entries()) {
    const parameter = parameters[at];
    if (!parameter?.constant) continue;
    const { name } = parameter;
    const column = columnIn(context, given, query);
    if (column) return [`The argument ${name} of ${meaning.name} must be a constant.`, column];
    const number = numberIn(given);
    if (name === "fraction" && (number < 0 || number > 1))
      return [`${meaning.name} needs a fraction from 0 to 1.`, given];
    if (COUNTS.includes(name) && number < 1)
      return [`The argument ${name} of ${meaning.name} must be 1 or more.`, given];
  }
  const limit = call.modifiers?.limit;
  const column = limit && columnIn(context, limit, query);
  return column && [`The LIMIT of ${meaning.name} must be a constant.`, column];
}

function columnIn({ meanings }: Context, root: Subtree, query: Surroundings | undefined): Tree.Path | undefined {
  return findAll(root, "path").find((path) => query?.scope && meanings?.ofPath(path)?.owner === query.scope);
}
