// What is fuzzed, from which texts, and what must hold whatever the input. A check throws on a fault.
import assert from "node:assert";
import { readdirSync, readFileSync } from "node:fs";
import { SourceError, sqlxToChunks } from "../../server/src/host/compiler/sqlx-code";
import { readConfig } from "../../server/src/project/config";
import { ProjectFiles, SourceFile } from "../../server/src/project/files";
import { refCallsIn } from "../../server/src/project/ref-sites";
import { readSettings } from "../../server/src/project/settings";
import { namesAt, resolveAction, resolveDetail } from "../../server/src/resolve/resolve-action";
import { parseImport } from "../../server/src/sources/import-file";
import { parseEvent } from "../../server/src/sources/openlineage/event";
import { EventFinder } from "../../server/src/sources/openlineage/event-finder";
import { RunCollector } from "../../server/src/sources/openlineage/runs";
import { parseSchemaFile } from "../../server/src/sources/schema-file";
import { sqlxOf } from "../../server/src/sqlx/blocks";
import { isInComment, treesOf } from "../../server/src/sqlx/javascript/code";
import { configBlockOf, scriptOf } from "../../server/src/sqlx/javascript/script";
import { stringSitesOf } from "../../server/src/sqlx/javascript/string-sites";
import { UserError } from "../../server/src/text/errors";
import { exactTypeName, parseType } from "../../server/src/types/spelling";
import { action, CASES, catalogOf } from "../resolve/cases";
import { breachIn, VALID_SQL } from "../sql/support";
import { KNOWN, readAnswers, UNKNOWN } from "../types/judge";

/** A text that is shorter cannot be nested deeply enough to fill the stack. */
const SHALLOW = 1000;
const FOLDERS = ["examples", "examples-linked", "test/host/compiler/fixtures", "test/sources/fixtures"];
const ANSWERS = [...readAnswers("written.txt"), ...readAnswers("generated.txt")];

const filesLike = (pattern) =>
  FOLDERS.flatMap((folder) => readdirSync(folder, { recursive: true }).map((path) => `${folder}/${path}`))
    .filter((path) => pattern.test(path))
    .sort()
    .map((path) => ({ name: path.split(/[\\/]/).at(-1), text: readFileSync(path, "utf8") }));

/** One seed for each piece of the action. */
const piecesOf = (sql, catalog) => sql.pieces.map(({ text }, piece) => ({ text, piece, sql, catalog }));

function assertWithin(text, { start, end }) {
  assert(0 <= start && start <= end && end <= text.length, "A span lies outside its text.");
}

/** For a reader that may refuse its input, in words for the user. */
function allowing(refusal, read) {
  try {
    read();
  } catch (error) {
    if (!(error instanceof refusal)) throw error;
  }
}

function checkResolver({ text, piece, sql, catalog }, random) {
  const mutant = { ...sql, pieces: sql.pieces.with(piece, { ...sql.pieces[piece], text }) };
  const { problems, warnings, gaps, reads, writes, schema } = resolveAction(mutant, catalog);
  // These resolve it all again, and differ in little.
  const extra = random.below(6);
  const names = extra === 0 ? resolveDetail(mutant, catalog).names : [];
  if (extra === 1) namesAt(mutant, catalog, piece, random.below(text.length + 1));
  for (const { at } of [...problems, ...warnings, ...gaps, ...reads, ...writes, ...names])
    assertWithin(mutant.pieces[at.piece].text, at);
  for (const { message } of [...problems, ...warnings, ...gaps]) {
    assert(text.includes("undefined") || !/undefined|\[object /.test(message), `A message is broken: ${message}`);
    // The resolver takes any RangeError for a full stack.
    assert(text.length > SHALLOW || !message.includes("too deeply to be analysed"), "A short text fills the stack.");
  }
  for (const { type } of schema.columns) exactTypeName(type);
}

function checkSource({ name, text }, random) {
  const file = new SourceFile(`definitions/${name}`, text);
  const { calls, strings } = scriptOf(file);
  for (const span of [...calls, ...strings, ...refCallsIn(file).map(({ span }) => span)]) assertWithin(text, span);
  for (const { region, program } of treesOf(file)) stringSitesOf(program, text.slice(region.start, region.end));
  isInComment(file, random.below(text.length + 1));
  if (!name.endsWith(".sqlx")) return;
  const { blocks, placeholders } = sqlxOf(file);
  for (const span of [...blocks.map(({ span }) => span), ...placeholders, ...(configBlockOf(file)?.entries ?? [])])
    assertWithin(text, span);
  allowing(SourceError, () => sqlxToChunks(file, (outline) => outline));
}

function checkEvents({ text }) {
  const runs = new RunCollector();
  const finder = new EventFinder({
    badLine: (_, cause) => assert(cause),
    event(json) {
      const event = parseEvent(json);
      if (typeof event !== "string") runs.add(event);
    },
  });
  text.split("\n").forEach((line, at) => finder.read(line, at + 1));
  finder.end();
}

function checkSettings({ name, text }) {
  const files = ProjectFiles.of([[name, text]]);
  readSettings(files);
  for (const { span } of readConfig(files).problems) assert(span.start <= text.length, "A span lies outside its text.");
}

export const TARGETS = [
  {
    name: "SQL parser",
    percent: 15,
    seeds: VALID_SQL.map((text) => ({ text })),
    check: ({ text }) => assert.ifError(breachIn(text)),
  },
  {
    name: "resolver",
    percent: 35,
    seeds: [
      ...CASES.flatMap(({ sql, catalog }) => piecesOf(sql, catalog)),
      ...VALID_SQL.flatMap((text) => piecesOf(action(text, "script"), catalogOf())),
    ],
    check: checkResolver,
  },
  {
    name: "type checker",
    percent: 30,
    seeds: ANSWERS.flatMap(({ sql }) =>
      [KNOWN, KNOWN, UNKNOWN].flatMap((catalog) =>
        piecesOf(action(sql, /^(SELECT|WITH|FROM)/.test(sql) ? "query" : "script"), catalog),
      ),
    ),
    check: checkResolver,
  },
  { name: "SQLX and JavaScript", percent: 15, seeds: filesLike(/\.(sqlx|js)$/), check: checkSource },
  { name: "events and logs", percent: 1, seeds: filesLike(/\.(jsonl|log)$/), check: checkEvents },
  { name: "settings", percent: 1, seeds: filesLike(/(settings|lineage)\.yaml$/), check: checkSettings },
  {
    name: "saved schemas and imports",
    percent: 2,
    seeds: filesLike(/\.json$/),
    check: ({ name, text }) =>
      allowing(UserError, () => (name.startsWith("import") ? parseImport : parseSchemaFile)(text)),
  },
  {
    name: "type names",
    percent: 1,
    seeds: ANSWERS.flatMap(({ answer }) => (/^\w+</.test(answer) ? { text: answer.split("; ")[0] } : [])),
    check: ({ text }) => exactTypeName(parseType(text)),
  },
];
