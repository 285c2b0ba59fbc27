// From a keystroke to its diagnostics.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { openEditor } from "./editor-client.mjs";
import { COMMON_INCLUDE, LAYERS, nameOf, pathOf, RARE_INCLUDE } from "./generate.mjs";
import { milliseconds, repeat, report, reportTimes } from "./measure.mjs";

const EDITED = pathOf(LAYERS / 2, 0);
const DOWNSTREAM = pathOf(LAYERS / 2 + 1, 0);
const REQUESTS = ["hover", "definition", "completion"];
const FIRST_PAUSE_MS = 50;
const KEYSTROKE_MS = 150;

const refTo = (index) => `\${ref("${nameOf(3, index)}")}`;
/** Their rules ask about the whole project, and so work at every keystroke in any file. */
const FAULTS = {
  tagged: `config { type: "table", columns: { id: { bigqueryPolicyTags: ["pii"] } } }\nSELECT id FROM ${refTo(5)}`,
  untagged: 'config { type: "table" }\nSELECT id FROM ${ref("tagged")}',
  alters: `config { type: "operations" }\nALTER TABLE ${refTo(7)} ADD COLUMN z INT64`,
  no_output: `config { type: "operations" }\nCREATE OR REPLACE TABLE raw.made AS SELECT id FROM ${refTo(8)}`,
  too_early: 'config { type: "view" }\nSELECT id FROM raw.made',
  hardcoded: `config { type: "view" }\nSELECT id FROM data.${nameOf(LAYERS - 2, 3)}`,
  no_column: `config { type: "view" }\nSELECT nope FROM ${refTo(9)}`,
  no_action: `config { type: "view" }\nSELECT id FROM \${ref("${nameOf(3, 9)}x")}`,
};

const isBroken = (diagnostics) => diagnostics.some(({ severity }) => severity === 1);

export async function benchEditing(root) {
  const editor = await openEditor(root);
  const read = (path) => readFileSync(join(root, path), "utf8");
  const original = read(EDITED);
  await editor.edit(EDITED, original);
  const time = async (label, count, edit) =>
    reportTimes(label, await repeat(count, (round) => milliseconds(() => edit(round))));

  // Each edit breaks the reader or mends it again, and counts only when the reader's diagnostics say so.
  const breakOrMend = (broken) => (round) =>
    editor.edit(
      EDITED,
      `${round % 2 ? original : original.replace("a.m1 + b.m1 AS m1,", broken)}-- ${round}\n`,
      DOWNSTREAM,
      (diagnostics) => isBroken(diagnostics) === (round % 2 === 0),
    );
  const rename = breakOrMend("a.m1 + b.m1 AS gone,");
  await time("a renamed column, to the error downstream", 100, rename);
  await time("a changed type, to the error downstream", 100, breakOrMend("CAST(a.m1 AS STRING) AS m1,"));
  const changeRef = (round) =>
    editor.edit(EDITED, original.replace(/ref\("\w+"\)/, `ref("${nameOf(LAYERS / 2 - 1, 2 + (round % 15))}")`));
  const renameAction = (round) => editor.edit(EDITED, original.replace("tags:", `name: "renamed_${round}", tags:`));
  await time("a changed ref", 30, changeRef);
  await time("a changed config", 30, (round) => editor.edit(EDITED, original.replace('"bench"', `"tag${round}"`)));
  await time("a config that renames the action", 30, renameAction);
  await time("a config that adds or removes an assertion", 30, (round) =>
    editor.edit(EDITED, round % 2 ? original : original.replace("tags:", 'assertions: { nonNull: ["id"] }, tags:')),
  );
  await time("an edited include that 1% of the actions use", 10, (round) =>
    editor.edit(RARE_INCLUDE, read(RARE_INCLUDE).replace("ROUND", round % 2 ? "ROUND" : "TRUNC")),
  );

  const before = await editor.memory();
  await repeat(1000, rename);
  const after = await editor.memory();
  report("server heap before and after 1,000 edits", `${before.heap.toFixed(1)} MB, ${after.heap.toFixed(1)} MB`);
  report("compiler process before and after", `${before.compiler.toFixed(0)} MB, ${after.compiler.toFixed(0)} MB`);

  const line = original.split("\n").findIndex((text) => text.includes("a.m1 + b.m1"));
  const ask = (round) => editor.ask(REQUESTS[round % REQUESTS.length], EDITED, { line, character: 5 });
  await time("hover, definition, completion", 300, ask);

  /** Repeats the work until an edit to the include, which breaks or mends every action, shows there. */
  const duringFullCompile = async (label, breaks, pauseMs, work) => {
    let isCompiling = true;
    const include = read(COMMON_INCLUDE).replace(", 2)", breaks ? ", TRUE)" : ", 3)");
    const isShown = (diagnostics) => isBroken(diagnostics) === breaks;
    const compiled = milliseconds(() => editor.edit(COMMON_INCLUDE, include, COMMON_INCLUDE, isShown)).finally(
      () => (isCompiling = false),
    );
    const times = [];
    // A small project is compiled in less than one keystroke's pause.
    for (await delay(FIRST_PAUSE_MS); isCompiling; await delay(pauseMs))
      times.push(await milliseconds(() => work(times.length)));
    reportTimes(label, times);
    report("  that compile and analysis", `${((await compiled) / 1000).toFixed(2)} s`);
  };
  await duringFullCompile("those, during a full compile", true, 10, ask);
  await duringFullCompile("a renamed column, during a full compile", false, KEYSTROKE_MS, rename);

  for (const [name, text] of Object.entries(FAULTS)) await editor.edit(`definitions/${name}.sqlx`, text);
  await time("a changed ref, with faults elsewhere", 30, changeRef);
  await time("a renamed action, with faults elsewhere", 30, renameAction);
  await editor.close();
}
