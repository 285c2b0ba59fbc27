// `npm run test:zetasql -- [--count 5000] [--seed 1] [--renew]`. PYTHON names an interpreter that has `zetasql`.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { fixture, KNOWN, readAnswers, UNKNOWN, verdictOn } from "../judge";
import { generate } from "./generate";

const KEPT = 400;

const { values } = parseArgs({
  options: {
    count: { type: "string", default: "5000" },
    seed: { type: "string", default: "1" },
    renew: { type: "boolean" },
  },
});

function ask(statements) {
  const { status, stdout, error } = spawnSync(
    process.env.PYTHON ?? "python3",
    ["test/types/zetasql/answer.py", fixture("tables.sql")],
    { input: statements.join("\n"), encoding: "utf8", maxBuffer: 2 ** 28, stdio: ["pipe", "pipe", "inherit"] },
  );
  if (status !== 0)
    throw new Error("ZetaSQL did not answer. Install it with `pip install zetasql==0.1.5`.", { cause: error });
  const answers = stdout.split("\n");
  return statements.map((sql, at) => ({ sql, answer: answers[at] }));
}

function save(name, cases) {
  writeFileSync(fixture(name), cases.map(({ sql, answer }) => `${sql}\n  ${answer}\n`).join(""));
}

function compare(cases, catalog, title) {
  const counts = {};
  for (const each of cases) {
    const verdict = verdictOn(each, catalog);
    counts[verdict] = (counts[verdict] ?? 0) + 1;
    if (verdict !== "false error" && verdict !== "wrong type") continue;
    console.log(`${verdict}: ${each.sql}\n  ${each.answer}`);
    process.exitCode = 1;
  }
  console.log(title, counts);
}

if (values.renew) {
  save("written.txt", ask(readAnswers("written.txt").map(({ sql }) => sql)));
  save("generated.txt", ask(generate(1, KEPT)));
} else {
  const cases = ask(generate(Number(values.seed), Number(values.count)));
  compare(cases, KNOWN, "With the schemas:");
  compare(cases, UNKNOWN, "Without them:");
}
