// Where the branches of a set operation of unlike widths part, if their names show it.
import { encloses, type Span } from "../../text/span";
import { listed } from "../../text/wording";
import type { Row } from "../model/row";

/** Gives nothing unless leaving some columns out of the wider row gives the names of the other, in their order. */
export function oddColumn(branch: Row, node: Span, model: Row): { at: Span; advice: string } | undefined {
  if (branch.open) return undefined;
  const isWider = branch.columns.length > model.columns.length;
  const [wide, narrow] = isWider ? [branch, model] : [model, branch];
  const odd = wide.columns.filter(({ key }) => narrow.find(key).length === 0);
  const shared = wide.columns.filter(({ key }) => narrow.find(key).length > 0);
  const agree =
    shared.length === narrow.columns.length && shared.every(({ key }, at) => key === narrow.columns[at]?.key);
  const [first] = odd;
  if (!first || !agree || wide.columns.some(({ key }) => key === "")) return undefined;
  // What is lacking belongs after the column before it.
  const { at } = isWider ? first : (branch.columns[Math.max(0, wide.columns.indexOf(first) - 1)] ?? {});
  const names = listed(odd.map(({ name }) => name));
  return { at: at && encloses(node, at) ? at : node, advice: ` ${isWider ? "That one" : "This one"} lacks ${names}.` };
}
