// Reads the cases of fixtures/cases, and resolves them against fixtures/tables.sql.
import { readdirSync, readFileSync } from "node:fs";
import { resolveAction } from "../../server/src/resolve/resolve-action";
import { action, catalogWith, schemasIn } from "./catalogs";

const FIXTURES = "test/resolve/fixtures";
const read = (path) => readFileSync(`${FIXTURES}/${path}`, "utf8");
const PIECE = /^-- (query|script|incremental query|incremental script|view \w+|library)\n/m;

export { action };
export const catalogOf = (schemas = KNOWN_TABLES, routines = []) => catalogWith(schemas, routines);

const KNOWN_TABLES = schemasIn(read("tables.sql"));

export const CASE_FILES = readdirSync(`${FIXTURES}/cases`).map((file) => ({
  file,
  cases: read(`cases/${file}`).split(/^=== /m).slice(1).map(readCase),
}));

export const CASES = CASE_FILES.flatMap(({ cases }) => cases);

function readCase(block) {
  const [, title, body, expected] = /^(.*)\n([^]*?)^---\n([^]*)/m.exec(block);
  const parts = (PIECE.exec(body)?.index === 0 ? body : `-- query\n${body}`).split(PIECE).slice(1);
  const schemas = new Map(KNOWN_TABLES);
  const routines = [];
  const catalog = catalogOf(schemas, routines);
  const found = { title, catalog, sql: { self: "self", pieces: [] }, marks: [], cursor: undefined };
  for (let at = 0; at < parts.length; at += 2) {
    const [words, text] = [parts[at].split(" "), parts[at + 1].trimEnd()];
    if (words[0] === "view") schemas.set(words[1], resolveAction(action(text), catalog).schema);
    else if (words[0] === "library") routines.push(...resolveAction(action(text, "script"), catalog).routines);
    else addPiece(found, words.at(-1), words.length > 1 ? "incremental" : "full", text);
  }
  return { ...found, standsAlone: parts.length === 2, expected: expected.split("\n").filter(Boolean) };
}

function addPiece(found, role, run, marked) {
  const piece = found.sql.pieces.length;
  let text = "";
  for (const part of marked.split(/(\$0|\[\||\|\])/)) {
    if (part === "$0") found.cursor = { piece, offset: text.length };
    else if (part === "[|") found.marks.push(`${piece}:${text.length}`);
    else if (part !== "|]") text += part;
  }
  found.sql.pieces.push({ role, run, text });
}
