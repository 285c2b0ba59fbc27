import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { RULES } from "../../server/src/rules/registry";
import { readLinkedFiles } from "../../server/src/workspace/linked-projects";
import { writeProject } from "../support/projects";
import { rulesPage } from "./rules-page";
import { lint } from "./support";

test("docs/rules.md is up to date", async () => {
  await expect(await rulesPage()).toMatchFileSnapshot("../../docs/rules.md");
});

test("each rule has a file named after its code", () => {
  const files = readdirSync(new URL("../../server/src/rules/checks", import.meta.url));
  expect(RULES.map(({ code }) => `${code}.ts`).sort()).toEqual(files.sort());
});

test.each(RULES)("the example of $code has that fault and no other error", async ({ code, docs }) => {
  const { all } = await lint(readLinkedFiles(writeProject(docs.example)));
  expect(all.map(({ rule }) => rule)).toContain(code);
  expect(all.filter(({ rule, severity }) => severity === "error" && rule !== code)).toEqual([]);
});
