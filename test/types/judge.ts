// Holds what the resolver makes of a statement against ZetaSQL's answer. fixtures/README.md gives the notation.
import { readFileSync } from "node:fs";
import { resolveAction } from "../../server/src/resolve/resolve-action";
import { exactTypeName } from "../../server/src/types/spelling";
import { action, catalogWith, schemasIn } from "../resolve/catalogs";

export const fixture = (name) => `test/types/fixtures/${name}`;

export const KNOWN = catalogWith(schemasIn(readFileSync(fixture("tables.sql"), "utf8")));
export const UNKNOWN = catalogWith(new Map());

export function readAnswers(name) {
  const pairs = readFileSync(fixture(name), "utf8").matchAll(/^([^\s#].*)\n {2}(.*)$/gm);
  return [...pairs].map(([, sql, answer]) => ({ sql, answer }));
}

export function resolve(sql, catalog) {
  const { problems, schema } = resolveAction(
    action(sql, /^(INSERT|UPDATE|DELETE|MERGE|CREATE)/.test(sql) ? "script" : "query"),
    catalog,
  );
  return {
    problems: problems.filter((each) => !each.failsAtRunTime),
    types: schema.open ? [] : schema.columns.map(({ type }) => exactTypeName(type)),
  };
}

/** `right`, `caught`, `missed`, `untyped`, `false error` or `wrong type`. */
export function verdictOn({ sql, answer }, catalog) {
  const { problems, types } = resolve(sql, catalog);
  if (answer.startsWith("refused")) return problems.length > 0 ? "caught" : "missed";
  if (problems.length > 0) return "false error";
  const wanted = answer === "valid" ? [] : answer.split("; ");
  if (wanted.some((type, at) => types[at] && types[at] !== type)) return "wrong type";
  return wanted.every((_, at) => types[at]) ? "right" : "untyped";
}
