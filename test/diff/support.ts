import { diffOverlay } from "../../server/src/formats/diff-overlay";
import { reviewOf } from "../../server/src/formats/diff-review";
import { compareVersions } from "../../server/src/workspace/diff";
import { analyze, declaration, sharedProject, view } from "../support/projects";

export const BASE = { "t.sqlx": view("SELECT 1 AS a, 2 AS b, 3 AS c"), "raw.sqlx": declaration() };

export const short = (id) => id.replace("demo.shop.", "");
export const place = ({ action, column }) => [short(action), column].filter(Boolean).join(".");

/** Of a project with `t` and `raw`, some more files, and some edits to any of them. */
async function compare(files, edits) {
  const before = await analyze({ ...BASE, ...files });
  const after = await analyze({ ...BASE, ...files, ...edits });
  return [reviewOf(await compareVersions(sharedProject(), before, after), { before, after, base: "main" }), after];
}

export const review = async (files, edits) => (await compare(files, edits))[0];
export const diff = async (files, edits) => (await review(files, edits)).diff;
export const overlay = async (files, edits) => diffOverlay(...(await compare(files, edits)));
