import { expect } from "vitest";
import { Pacer } from "../../server/src/analysis/pacer";
import { fixesFor, Linter } from "../../server/src/rules/linter";
import { unmark } from "../support/markup";
import { analyze, pathInProject } from "../support/projects";

export const table = (sql, config = "") => `config { type: "table"${config && `, ${config}`} }\n${sql}`;
export const operation = (sql, config = "") => `config { type: "operations"${config && `, ${config}`} }\n${sql}`;

export async function lint(files) {
  const snapshot = await analyze(files);
  return { snapshot, all: [...(await new Linter().lint(snapshot, new Pacer())).values()].flat() };
}

/**
 * Asserts that the rule finds exactly the marked ranges, and that each fix it offers removes a finding and adds no
 * error. Gives the findings, each with its fixes, and each fix with `textOf(path)` for the files after it.
 */
export async function check(rule, marked) {
  const { files, ranges } = unmark(marked);
  const before = await lint(files);
  const found = before.all.filter((diagnostic) => diagnostic.rule === rule);
  const describe = ({ file, span }) =>
    `${file}@${span.start}: ${before.snapshot.files.get(file).text.slice(span.start, span.end)}`;
  expect(found.map(describe).sort()).toEqual(ranges.map(describe).sort());

  const results = [];
  for (const diagnostic of found) {
    const fixes = [];
    for (const fix of fixesFor(diagnostic, before.snapshot)) {
      const after = await lint(before.snapshot.files.edited(fix));
      const alike = ({ all }) => all.filter((other) => other.rule === rule && other.file === diagnostic.file).length;
      expect(alike(after), fix.title).toBeLessThan(alike(before));
      expect(errorsOf(before), fix.title).toEqual(expect.arrayContaining(errorsOf(after)));
      fixes.push({ ...fix, textOf: (path) => after.snapshot.files.get(pathInProject(path)).text });
    }
    results.push({ ...diagnostic, fixes });
  }
  return results;
}

/** For a project with one finding that has one fix. */
export async function fixOf(rule, marked) {
  const [{ fixes }] = await check(rule, marked);
  expect(fixes).toHaveLength(1);
  return fixes[0];
}

/** For a project with one finding that has no fix. Gives its message. */
export async function adviceOf(rule, marked) {
  const [{ fixes, message }] = await check(rule, marked);
  expect(fixes.map(({ title }) => title)).toEqual([]);
  return message;
}

export async function errorCodes(files) {
  return (await lint(files)).all.filter(({ severity }) => severity === "error").map(({ rule }) => rule);
}

function errorsOf({ all }) {
  return all
    .filter(({ severity }) => severity === "error")
    .map(({ rule, file, message }) => `${rule} ${file} ${message}`);
}
