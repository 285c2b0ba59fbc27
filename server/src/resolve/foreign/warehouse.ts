// The SQL of a Dataform 2 project on another warehouse. Its tables are found, but not its columns.
import type { Span } from "../../text/span";
import type { Context } from "../context";
import type { TableWrite } from "../resolution";
import { isNode, nameIn, nodesIn, parseForeign, type Grammar } from "./parser";

const GRAMMARS = new Map<string, Grammar>([
  ["snowflake", "snowflake"],
  ["sqldatawarehouse", "transactsql"],
]);

const WRITES: readonly TableWrite["how"][] = ["create", "insert", "update", "delete", "alter", "drop"];

export function readForeignPiece(context: Context, dialect: string): void {
  const { text } = context.state.source;
  if (text.trim() === "") return;
  const script = parseForeign(text, GRAMMARS.get(dialect) ?? "postgresql");
  if (!script) return context.gap("unsupported", `The ${dialect} SQL could not be read.`, { start: 0, end: 0 });
  const commonTables = commonTableNames(script.statements);
  for (const { verb, path } of script.tables) {
    const name = path.at(-1) ?? "";
    if (path.length === 1 && commonTables.has(name.toLowerCase())) continue;
    const { id } = context.pass.catalog.table(path);
    const at = placeOf(name, text);
    const how = verb === "truncate" ? "delete" : WRITES.find((each) => each === verb);
    if (how) context.pass.writes.push({ table: id, object: "table", how, at: context.locate(at), indirect: true });
    else context.pass.reads.push({ table: id, object: "table", at: context.locate(at), indirect: true });
  }
}

/** The library gives no positions, so this is only the first place where the name is spelt. */
function placeOf(name: string, text: string): Span {
  const start = Math.max(text.indexOf(name), 0);
  return { start, end: start + name.length };
}

function commonTableNames(statements: readonly unknown[]): Set<string> {
  const names = new Set<string>();
  const nodes = new Set(statements.filter(isNode));
  for (const node of nodes) {
    for (const { name } of nodesIn(node.with)) names.add(nameIn(name)?.toLowerCase() ?? "");
    for (const child of Object.values(node).filter(isNode)) nodes.add(child);
  }
  return names;
}
