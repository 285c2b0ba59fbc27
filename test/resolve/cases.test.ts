import { describe, expect, test } from "vitest";
import { namesAt, resolveAction, resolveDetail } from "../../server/src/resolve/resolve-action";
import { CASE_FILES } from "./cases";
import { chainText, faultLines, lineageLines, nameOf, schemaText, textAt } from "./notation";

const distinct = (texts) => [...new Set(texts)].join(" ");

function leadsTo(symbol, column) {
  return symbol.kind === "table" ? nameOf(symbol) === column : symbol.namedAfter && leadsTo(symbol.namedAfter, column);
}

/** For each word that can start a line, what should follow it. */
const QUESTIONS = {
  uses: ({ resolution }) => resolution.uses.map(nameOf).join(" "),
  reads: ({ resolution }) =>
    distinct(resolution.reads.map(({ table, object }) => (object === "table" ? table : `${table}:${object}`))),
  writes: ({ resolution }) => resolution.writes.map(({ table, how }) => `${table}:${how}`).join(" "),
  calls: ({ resolution }) => resolution.calls.join(" "),
  schema: ({ resolution }) => schemaText(resolution.schema),
  ties: ({ detail }) => detail.nameLinks.map(({ kind }) => kind).join(" "),
  relations: ({ detail }) => detail.relations.map(({ name, uses }) => `${name}:${uses.length}`).join(" "),
  offers: ({ sql, catalog, cursor }) =>
    namesAt(sql, catalog, cursor.piece, cursor.offset)
      .map(({ name }) => name)
      .join(" "),
  names: ({ detail, marks }, column) => {
    const names = detail.names.filter(
      ({ symbols, uncertain }) => !uncertain && symbols.some((each) => leadsTo(each, column)),
    );
    expect(names.map(({ at }) => `${at.piece}:${at.start}`)).toEqual(marks);
    return column;
  },
  steps: ({ sql, detail }, label) => {
    if (label === "rows:")
      return `${label} ${detail.rows[0].steps.map(({ at }) => textAt(sql, at).trim()).join(" | ")}`;
    return `${label} ${chainText(sql, detail.columns.find(({ column }) => `${column}:` === label).steps)}`;
  },
};

describe.each(CASE_FILES)("$file", ({ cases }) => {
  test.each(cases)("$title", (found) => {
    const { sql, catalog, expected, cursor } = found;
    const resolution = resolveAction(sql, catalog);
    const results = { ...found, resolution, detail: resolveDetail(sql, catalog) };
    const isLineage = (line) => /^(\S+: )?\S+ =( |$)/.test(line);
    const answers = expected.flatMap((line) => {
      const [word, argument] = line.split(" ");
      return !isLineage(line) && QUESTIONS[word] ? `${word} ${QUESTIONS[word](results, argument)}`.trim() : [];
    });
    const lineage = expected.some(isLineage) ? lineageLines(resolution) : [];
    expect([...lineage, ...(cursor ? [] : faultLines(sql, resolution)), ...answers]).toEqual(expected);
  });
});
