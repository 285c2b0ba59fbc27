// The two ways in which a tree is shown to hold all the meaning of its text.
import { tokenize } from "../../server/src/sql/lexer";
import { parseScript } from "../../server/src/sql/parse";
import { print } from "./print";

/** All of a tree but its spans. Undefined for text with an error. */
export function treeOf(sql) {
  const { statements, errors } = parseScript(sql);
  if (errors.length > 0) return undefined;
  return JSON.stringify(statements, (key, value) => (key === "start" || key === "end" ? undefined : value));
}

export const reprinted = (sql) => parseScript(sql).statements.map(print).join(";\n");

/** The words of a group can stand for each other, and all mean something else. */
// prettier-ignore
const ALTERNATIVES = [
  "+ - * / || & | ^ <<", "= != < <= > >= LIKE", "AND OR", "NULL TRUE FALSE", "CAST SAFE_CAST", "ASC DESC", "FIRST LAST",
  "IGNORE RESPECT", "MAX MIN", "ROWS RANGE PERCENT", "PRECEDING FOLLOWING", "ROLLUP CUBE", "ANY ALL DISTINCT",
  "UNION INTERSECT EXCEPT", "LEFT RIGHT FULL INNER CROSS", "WHERE HAVING QUALIFY", "OFFSET ORDINAL SAFE_OFFSET",
  "INCLUDE EXCLUDE", "STRUCT VALUE", "ARRAY EXISTS", "TABLE VIEW MODEL", "TYPE TABLE", "SOURCE TARGET", "IN OUT INOUT",
  "BREAK CONTINUE", "COMMIT ROLLBACK", "GRANT REVOKE", "DATE TIME JSON", "COPY CLONE", "INTO OVERWRITE",
].map((group) => group.split(" "));

/** Without one of these the meaning can stay the same. */
// prettier-ignore
const OPTIONAL = new Set([
  "AS", "ASC", "INNER", "OUTER", "INTO", "ALL", "HASH", "LOOKUP", "STRICT", "FROM", "IN", "ARRAY", "TABLE", ",", ";",
]);

/** So can it without the FULL of FULL OUTER UNION, or the label after an END. */
const isOptional = (key, before, after) =>
  OPTIONAL.has(key) ||
  (key === "FULL" && /^\s+OUTER\b/i.test(after)) ||
  /\bEND(\s+(LOOP|WHILE|REPEAT|FOR))?\s+$/i.test(before);

/** The text with one token replaced by one of another meaning, or left out. */
export function* mutationsOf(sql, isWanted = () => true) {
  for (const { kind, key, start, end } of tokenize(sql).filter(isWanted)) {
    const text = sql.slice(start, end);
    const changed = { number: `${text}1`, parameter: `${text}x`, word: `${text}x`, quoted: text.replace("`", "`x") };
    const replacements = [
      ...ALTERNATIVES.flatMap((group) => (group.includes(key) ? group.filter((word) => word !== key) : [])),
      kind === "string" || kind === "bytes" ? text.replace(/'''|"""|'|"/, "$&x") : changed[kind],
      isOptional(key, sql.slice(Math.max(start - 20, 0), start), sql.slice(end, end + 20)) ? undefined : " ",
    ];
    for (const replacement of replacements.filter(Boolean))
      yield { change: `${text} to ${replacement}`, start, sql: sql.slice(0, start) + replacement + sql.slice(end) };
  }
}
