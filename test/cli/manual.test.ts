import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { runCli } from "../support/cli";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const PAGES = ["README.md", ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`)].filter((page) =>
  page.endsWith(".md"),
);
const read = (page) => readFileSync(join(ROOT, page), "utf8");
const anchorsOf = (page) =>
  [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

const help = async (command) => (await runCli([...command.split(" ").filter(Boolean), "--help"])).stdout;
const subcommandsOf = async (command) =>
  (
    (await help(command))
      .split("Commands:")[1]
      ?.split("\n\n")[0]
      .match(/(?<=^ {2})(?!help)[a-z]+/gm) ?? []
  ).map((name) => `${command} ${name}`.trim());
const COMMANDS = (
  await Promise.all(
    (await subcommandsOf("")).map(async (name) =>
      (await subcommandsOf(name)).length > 0 ? subcommandsOf(name) : name,
    ),
  )
).flat();
const FLAGS = Object.fromEntries(
  await Promise.all(COMMANDS.map(async (name) => [name, (await help(name)).match(/(?<=^ {2})--[a-z-]+/gm) ?? []])),
);
const flagsIn = (text) => text.match(/(?<![\w-])--[a-z][a-z-]+/g) ?? [];

/** The pages that document a command, beside docs/command-line.md. */
const PAGE_OF = { trace: "impact", diff: "impact", emit: "emitting", import: "imports", lsp: "editor" };

test.each(COMMANDS)("the pages about %s name all its flags", (command) => {
  const pages = ["command-line", "at-work", PAGE_OF[command.split(" ")[0]] ?? []].flat();
  const named = pages.flatMap((page) => flagsIn(read(`docs/${page}.md`)));
  expect(read("docs/command-line.md")).toContain(`\`${command.split(" ")[0]} `);
  expect(FLAGS[command].filter((flag) => !named.includes(flag))).toEqual([]);
});

test("the manual names no flag that no command has", () => {
  const OF_OTHER_PROGRAMS =
    /^(?!.*sqlx-lineage ).*\b(npm|code|bq|gh|git|dataform) .*$|`(dataform|bq|git|npm) [^`]*`|`--full-refresh`/gm;
  const named = PAGES.flatMap((page) => flagsIn(read(page).replace(OF_OTHER_PROGRAMS, "")));
  expect(named.filter((flag) => flag !== "--help" && !Object.values(FLAGS).flat().includes(flag))).toEqual([]);
});

const EXAMPLES = PAGES.flatMap(
  (page) => read(page).match(/(?<=^(\w+=\S+ )?(npx )?sqlx-lineage )[a-z].*?(?=$| +#| >| \|)/gm) ?? [],
);

test.each(EXAMPLES)("the example `%s` has only flags of its command", (example) => {
  const command = COMMANDS.find((name) => `${example} `.startsWith(`${name} `));
  expect(FLAGS[command]).toEqual(expect.arrayContaining(flagsIn(example)));
});

test.each(
  EXAMPLES.filter(
    (example) => /^(graph|trace|lint|show) |--dry-run/.test(example) && !/--(base|output|fix)/.test(example),
  ),
)("the example `%s` runs on examples/", async (example) => {
  const args = example.split(/ +/).map((word) => word.replace(/^'(.*)'$/, "$1"));
  expect(await runCli(args, { cwd: join(ROOT, "examples") })).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/\S/),
  });
});

test("the manual names exactly the editor's settings, or their section", () => {
  const { configuration } = JSON.parse(read("package.json")).contributes;
  const settings = [configuration].flat().flatMap(({ properties }) => Object.keys(properties));
  const named = PAGES.flatMap((page) => read(page).match(/(?<=`)sqlxLineage\.[\w.*]+/g) ?? []);
  const covers = (name, setting) => name === setting || (name.endsWith("*") && setting.startsWith(name.slice(0, -1)));
  const commands = JSON.parse(read("package.json")).contributes.commands.map(({ command }) => command);
  expect(
    named.filter((name) => !commands.includes(name) && !settings.some((setting) => covers(name, setting))),
  ).toEqual([]);
  expect(settings.filter((setting) => !named.some((name) => covers(name, setting)))).toEqual([]);
});

test.each(PAGES)("the links of %s lead somewhere", (page) => {
  const broken = (read(page).match(/(?<=\]\()(?!https?:)[^)]+/g) ?? []).filter((link) => {
    const [path, anchor] = link.split("#");
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});
