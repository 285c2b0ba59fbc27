import fc from "fast-check";
import library from "node-sql-parser/build/bigquery";
import { describe, expect, test } from "vitest";
import { namesAt, resolveAction, resolveDetail } from "../../server/src/resolve/resolve-action";
import { tokenize } from "../../server/src/sql/lexer";
import { parseScript } from "../../server/src/sql/parse";
import { action, CASES } from "./cases";
import { lineageLines } from "./notation";

const SEED = 20_300_101;

/** The cases that are one valid query. */
const QUERIES = CASES.filter(({ sql, standsAlone, cursor, expected }) => {
  const isFaulty = expected.some((line) => /^(problem|gap) /.test(line));
  return standsAlone && sql.pieces[0].role === "query" && !cursor && !isFaulty;
}).map(({ sql, catalog }) => ({ text: sql.pieces[0].text, catalog }));

function meaningOf(text, catalog) {
  const resolution = resolveAction(action(text), catalog);
  const faults = [...resolution.problems, ...resolution.gaps].map(({ message }) => message);
  const uses = resolution.uses.map(({ table, column }) => `${table}.${column}`);
  // The order of a list depends on the case of its names.
  return [...lineageLines(resolution), uses.join(" "), ...faults].map((line) => line.toLowerCase().split(" ").sort());
}

function expectSameMeaning(rewrites, rewrite) {
  const property = fc.property(fc.constantFrom(...QUERIES), rewrites, ({ text, catalog }, choice) => {
    expect(meaningOf(rewrite(text, choice), catalog)).toEqual(meaningOf(text, catalog));
  });
  fc.assert(property, { seed: SEED, numRuns: 500 });
}

function mapTokens(text, change) {
  let end = 0;
  return tokenize(text)
    .map((token, at) => {
      const gap = text.slice(end, token.start);
      end = token.end;
      return change(text.slice(token.start, token.end), gap, at);
    })
    .join("");
}

/** The names of CTEs and the aliases of FROM items, less any that is also a table or an output column. */
function aliasesOf(text, catalog) {
  const aliases = new Set();
  const nodes = new Set([parseScript(text)]);
  for (const node of nodes) {
    if (node.source && node.alias) aliases.add(node.alias.name.toLowerCase());
    if (node.query && node.name) aliases.add(node.name.name.toLowerCase());
    for (const child of Object.values(node)) if (child && typeof child === "object") nodes.add(child);
  }
  const resolution = resolveAction(action(text), catalog);
  const kept = [...lineageLines(resolution), ...resolution.uses.map(({ column }) => column)].join(" ").toLowerCase();
  for (const word of kept.split(/\W+/)) aliases.delete(word);
  return aliases;
}

describe("lineage stays the same", () => {
  const WRAPPERS = [
    (text) => `SELECT * FROM (${text})`,
    (text) => `SELECT outer_q.* FROM (${text}) AS outer_q`,
    (text) => `WITH outer_q AS (${text}) SELECT * FROM outer_q`,
    (text) => `FROM (${text}) |> SELECT *`,
    (text) => `(${text})`,
  ];

  test("when a query is wrapped", () => {
    const wrappers = fc.array(fc.constantFrom(...WRAPPERS), { minLength: 1, maxLength: 4 });
    expectSameMeaning(wrappers, (text, chosen) => chosen.reduce((inner, wrap) => wrap(inner), text));
  });

  test("when case and spacing change", () => {
    const styles = fc.array(fc.tuple(fc.boolean(), fc.constantFrom(" ", "\r\n\t", " /* x, */ ", " -- y\n")), {
      minLength: 1,
    });
    const isTable = (word) => /^(books|authors|loans|shelves|topics|feed|logs)$|\W/.test(word);
    expectSameMeaning(styles, (text, chosen) =>
      mapTokens(text, (word, gap, at) => {
        const [upper, space] = chosen[at % chosen.length];
        return (gap && space) + (isTable(word) ? word : upper ? word.toUpperCase() : word.toLowerCase());
      }),
    );
  });

  test("when aliases are renamed", () => {
    let renamed = 0;
    for (const { text, catalog } of QUERIES) {
      const aliases = aliasesOf(text, catalog);
      const changed = mapTokens(
        text,
        (word, gap) => gap + (aliases.has(word.toLowerCase()) ? `${word}_renamed` : word),
      );
      if (changed !== text) renamed++;
      expect(meaningOf(changed, catalog), changed).toEqual(meaningOf(text, catalog));
    }
    expect(renamed).toBeGreaterThan(40);
  });
});

test("node-sql-parser finds the same tables wherever it can parse", () => {
  let compared = 0;
  for (const { text, catalog } of QUERIES) {
    // It takes an array path for a table, and misses the arguments of table functions.
    if (/(FROM|JOIN) s\.slots|\(TABLE |EXTERNAL_QUERY|ML\./.test(text)) continue;
    let listed;
    try {
      listed = new library.Parser().tableList(text, { database: "bigquery" });
    } catch {
      continue;
    }
    const ctes = resolveDetail(action(text), catalog).relations.map(({ name }) => name.toLowerCase());
    const lasting = (names) => [...new Set(names)].filter((name) => !ctes.includes(name.toLowerCase())).sort();
    const ours = resolveAction(action(text), catalog).reads.map(({ table }) => table);
    expect(lasting(ours), text).toEqual(lasting(listed.map((entry) => entry.split(/::|\./).at(-1))));
    compared++;
  }
  expect(compared).toBeGreaterThan(100);
});

test("any mutation of a case is resolved, with spans inside its text", () => {
  const words = [...new Set(CASES.flatMap(({ sql }) => sql.pieces.flatMap(({ text }) => text.split(/\b/))))];
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(4), fc.constantFrom("", ...words)), { minLength: 1, maxLength: 3 });
  const property = fc.property(fc.constantFrom(...CASES), edits, fc.nat(), ({ sql, catalog }, chosen, cut) => {
    const pieces = sql.pieces.map((piece) => {
      const parts = piece.text.split(/\b/);
      for (const [at, count, word] of chosen) parts.splice(at % (parts.length + 1), count, word);
      return { ...piece, text: parts.slice(0, cut % 3 === 0 ? cut % (parts.length + 1) : undefined).join("") };
    });
    const mutant = { ...sql, pieces };
    const { problems, gaps, reads, writes, schema } = resolveAction(mutant, catalog);
    const { names } = resolveDetail(mutant, catalog);
    for (const { at } of [...problems, ...gaps, ...reads, ...writes, ...names]) {
      expect(0 <= at.start && at.start <= at.end && at.end <= pieces[at.piece].text.length).toBe(true);
    }
    if (gaps.some(({ reason }) => reason === "syntax")) {
      expect(schema.open).toBe(true);
      const first = problems.findIndex(({ kind }) => kind === "syntax");
      expect(problems.slice(first).filter(({ kind }) => kind !== "syntax")).toEqual([]);
    }
    expect(namesAt(mutant, catalog, 0, cut % (pieces[0].text.length + 1)).every(({ name }) => name !== "")).toBe(true);
  });
  fc.assert(property, { seed: SEED, numRuns: 1500 });
});
