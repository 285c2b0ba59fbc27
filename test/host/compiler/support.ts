import { cpSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { afterAll, expect } from "vitest";
import { createCompiler } from "../../../server/src/host/compiler/process";
import { ProjectFiles } from "../../../server/src/project/files";
import { unmark } from "../../support/markup";
import { projectTexts, temporaryFolder } from "../../support/projects";

export const DEPOT = join(__dirname, "fixtures", "depot");
export const CORE_2 = {
  "dataform.json": JSON.stringify({
    warehouse: "bigquery",
    defaultDatabase: "demo",
    defaultSchema: "shop",
    assertionSchema: "shop",
    defaultLocation: "EU",
  }),
};
export const CORES = [
  ["3", {}],
  ["2", CORE_2],
] as const;

const compilers = [];
afterAll(() => compilers.splice(0).forEach((compiler) => compiler.dispose()));

export function newCompiler(limits = {}, root = temporaryFolder()) {
  const compiler = createCompiler(root, limits);
  compilers.push(compiler);
  return compiler;
}

export const filesOf = (texts) => ProjectFiles.of(projectTexts(texts));
export const table = (sql, config = "") => `config { type: "table", ${config} }\n${sql}`;
export const actionNamed = (project, name) => project.actions.find(({ refTarget }) => refTarget.name === name);
export const packageFolder = (name) => dirname(createRequire(__filename).resolve(`${name}/package.json`));

export function installCore(root, name = "@dataform/core") {
  cpSync(packageFolder(name), join(root, "node_modules/@dataform/core"), { recursive: true });
}

let shared;

export function compile(texts, options = {}) {
  shared ??= newCompiler();
  return shared.compile(filesOf(texts), options, { full: true });
}

/** Expects one problem at each `[|range|]`, with these messages, and gives the project. */
export async function expectProblems(marked, ...messages) {
  const { files, ranges } = unmark(marked);
  const project = await compile(files);
  expect(project.problems.map(({ file, span, message }) => ({ file, span, message }))).toEqual(
    ranges.map((range, index) => ({ ...range, message: expect.stringMatching(messages[index]) })),
  );
  return project;
}
