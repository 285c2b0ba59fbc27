import { expect } from "vitest";
import { renamableAt } from "../../../server/src/features/rename/rename";
import { checkedRename } from "../../../server/src/workspace/rename";
import { unmark } from "../../support/markup";
import { analyze, declaration, pathInProject, sharedProject, view } from "../../support/projects";
import { diagnosticsOf, lineageOf } from "./outcome";

export async function cursorIn(marked) {
  const { files, cursor, ranges } = unmark(marked);
  const snapshot = await analyze(files);
  return { snapshot, file: snapshot.files.get(cursor.file), offset: cursor.offset, ranges };
}

/**
 * Renames at `$0` and applies the plan. Unless it lists places to change or check by hand, the project is analysed
 * again and must have the same lineage under the new name, and the same diagnostics.
 */
export async function rename(marked, newName, options) {
  const cursor = await cursorIn(marked);
  const { snapshot } = cursor;
  const plan = await checkedRename(sharedProject(), cursor, newName, options);
  const files = snapshot.files.edited(plan);
  if (plan.notices.every(({ kind }) => kind === "warning")) {
    const after = await analyze(files);
    const { name } = renamableAt(cursor);
    expect(lineageOf(after, name, newName)).toEqual(lineageOf(snapshot, name, newName));
    const rulesOf = async (analyzed) => (await diagnosticsOf(analyzed)).map(({ rule }) => rule).sort();
    expect(await rulesOf(after)).toEqual(await rulesOf(snapshot));
  }
  const textAt = ({ file, span }) => snapshot.files.get(file).text.slice(span.start, span.end);
  const text = (path) => files.get(pathInProject(path))?.text;
  return {
    plan,
    text,
    /** Without the first line, and with refs written as `sqlx` takes them. */
    sql: (path) =>
      text(path)
        .replace(/^.*\n/, "")
        .replace(/\$\{ref\("([\w-]+)"\)\}/g, "{$1}"),
    left: plan.notices.filter(({ kind }) => kind !== "warning").map((notice) => `${notice.kind} ${textAt(notice)}`),
    warnings: plan.notices.filter(({ kind }) => kind === "warning").map(({ message }) => message),
  };
}

export async function refusal(marked, newName) {
  const error = await checkedRename(sharedProject(), await cursorIn(marked), newName).then(
    () => new Error("It was not refused."),
    (thrown) => thrown,
  );
  return error.constructor.name === "UserError" ? error.message : Promise.reject(error);
}

export const A = { "a.sqlx": view("SELECT 1 AS id, 2 AS $0amount") };
export const PLAIN_A = { "a.sqlx": view("SELECT 1 AS id, 2 AS amount") };
export const RAW = { "raw.sqlx": declaration('name: "raw"') };
