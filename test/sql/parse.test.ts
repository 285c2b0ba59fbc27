import { describe, expect, it } from "vitest";
import { parseExpression, parsePieces, parseScript } from "../../server/src/sql/parse";
import { breachIn, casesIn, nodesOf, outline, VALID_SQL } from "./support";

/** A case is SQL, then one line after `=>` for each thing expected. */
const expectationsIn = (file) =>
  casesIn(file).map((text) => {
    const [sql, ...expected] = text.split("\n=> ");
    return { sql, expected };
  });

const spansIn = (sql, wanted) =>
  nodesOf(parseScript(sql).statements)
    .filter(({ node }) => wanted(node))
    .sort((a, b) => a.node.start - b.node.start)
    .map(({ node }) => sql.slice(node.start, node.end));

describe("valid SQL", () => {
  it.each(VALID_SQL)("parses %s", (sql) => {
    expect(parseScript(sql).errors).toEqual([]);
    expect(breachIn(sql)).toBeUndefined();
  });

  it.each(["", " \n", ";;", "-- nothing", "\ufeff/* nothing */"])("finds no statement and no error in %j", (sql) => {
    expect(parseScript(sql)).toEqual({ statements: [], errors: [] });
  });
});

describe.each(["trees.txt", "recovery.txt"])("the trees of %s", (file) => {
  it.each(expectationsIn(file))("$sql", ({ sql, expected }) => {
    const { statements, errors } = parseScript(sql);
    expect(statements.map(outline)).toEqual(expected);
    expect(errors.length > 0).toBe(file === "recovery.txt");
  });
});

describe("a mistake is reported once, at the place between « and »", () => {
  it.each(expectationsIn("errors.txt"))("$sql", ({ sql, expected: [message] }) => {
    const span = { start: sql.indexOf("«"), end: sql.indexOf("»") - 1 };
    expect(parseScript(sql.replace(/[«»]/g, "")).errors).toEqual([{ kind: "syntax", message, ...span }]);
  });

  it("reports separate mistakes separately", () => {
    const sql = "SELECT a +, b c d FROM t WHERE ORDER BY 1; DELETE";
    const places = parseScript(sql).errors.map(({ start, end }) => sql.slice(start, end));
    expect(places).toEqual([",", "d", "ORDER", "DELETE"]);
  });
});

describe("spans", () => {
  const isIdentifier = (node) => node.kind === "identifier";

  it("gives each part of a name its own", () => {
    const sql = "SELECT o.`a b` . c FROM `p-1.d.t`, my-p-1.d.`t`";
    expect(spansIn(sql, isIdentifier)).toEqual(["o", "`a b`", "c", "p-1", "d", "t", "my-p-1", "d", "`t`"]);
  });

  it("includes the brackets round an expression or a query", () => {
    expect(spansIn("SELECT (a + b) * c", (node) => node.operators?.[0] === "+")).toEqual(["(a + b)"]);
    expect(spansIn("FROM (SELECT 1) t", (node) => node.body?.kind === "select")).toEqual(["(SELECT 1)"]);
  });

  it("leaves the semicolon and comments out of a statement", () => {
    expect(spansIn("/* a */ DROP TABLE t /* b */ ;", (node) => node.kind === "drop")).toEqual(["DROP TABLE t"]);
  });

  it("stretches an unfinished clause over the gap where the cursor is", () => {
    const { where } = parseScript("SELECT a FROM t WHERE   ORDER BY a").statements[0].body;
    expect(where).toMatchObject({ start: 16, end: 24, expression: { kind: "missing", start: 24, end: 24 } });
  });

  it("puts a name that is yet to be typed straight after its dot", () => {
    const [item] = parseScript("SELECT o.  FROM t o").statements[0].body.items;
    expect(item.expression.parts[1]).toEqual({ kind: "identifier", name: "", start: 9, end: 9 });
  });
});

describe("parsePieces", () => {
  const errorCounts = (...pieces) => parsePieces(pieces).map(({ errors }) => errors.length);

  it("lets one piece open a block that a later one closes", () => {
    expect(errorCounts("IF a THEN SET b = 1", "SELECT 1", "ELSEIF c THEN SET b = 2; ELSE SET b = 3; END IF")).toEqual([
      0, 0, 0,
    ]);
    expect(errorCounts("BEGIN REPEAT SELECT 1", "UNTIL a END REPEAT; EXCEPTION WHEN ERROR THEN RAISE; END")).toEqual([
      0, 0,
    ]);
  });

  it("keeps the statements on both sides", () => {
    const [before, after] = parsePieces(["BEGIN DROP TABLE a", "EXCEPTION WHEN ERROR THEN DROP TABLE b; END"]);
    expect(outline(before.statements)).toBe("[(block keyword=BEGIN branches=[[(drop object=table name=a)]] unclosed)]");
    expect(outline(after.statements)).toBe("[(other), (drop object=table name=b), (other)]");
  });

  it("reports a block that nothing closes, or that the wrong word closes", () => {
    expect(errorCounts("IF a THEN SELECT 1", "SELECT 2")).toEqual([1, 0]);
    expect(errorCounts("IF a THEN SELECT 1", "END LOOP")).toEqual([1, 1]);
  });
});

describe("parseExpression", () => {
  it("reads the whole text as one expression", () => {
    const { expression, errors } = parseExpression("DATE_TRUNC(created_at, MONTH)");
    expect(outline(expression)).toBe("(call name=DATE_TRUNC args=[created_at, MONTH])");
    expect(errors).toEqual([]);
  });

  it.each(["a, b", "", "a +"])("reports %j", (text) => {
    expect(parseExpression(text).errors).toHaveLength(1);
  });
});
