import type { Command } from "commander";
import type { ProjectDiff } from "../diff/change";
import { diffProjects } from "../diff/diff";
import { diffMarkdown } from "../formats/diff-markdown";
import { assertionsLast, diffText } from "../formats/diff-text";
import { shortNames } from "../formats/terminal";
import { readProjectFiles } from "../host/disk";
import { readRevision, resolveCommit } from "../host/git-revision";
import type { CompileOptions } from "../project/compiler";
import { EXIT_FINDINGS } from "./exit-codes";
import { reportProblems, withEngine } from "./open-project";
import { DIR_HELP, formatOption, withCompileFlags } from "./options";
import { writeResult } from "./output";

const FORMATS = {
  text: diffText,
  json: ({ changes, fullRefresh }: ProjectDiff) => `${JSON.stringify({ version: 1, changes, fullRefresh }, null, 2)}\n`,
  markdown: diffMarkdown,
};

interface DiffOptions extends CompileOptions {
  readonly base: string;
  readonly mergeBase?: boolean;
  readonly format: keyof typeof FORMATS;
}

export function addDiffCommand(program: Command): void {
  const command = program
    .command("diff")
    .description("show what changed since a git ref, and what that breaks")
    .argument("[dir]", DIR_HELP, ".")
    .requiredOption("--base <ref>", "the branch, tag or commit to compare the working tree with")
    .option("--merge-base", "compare with the commit where this branch left that ref")
    .addOption(formatOption(Object.keys(FORMATS)));
  withCompileFlags(command).action((dir: string, options: DiffOptions) =>
    withEngine(dir, options, async (engine, root) => {
      const commit = await resolveCommit(root, options.base, options.mergeBase);
      const files = readProjectFiles(root);
      const after = await engine.analyze(files);
      reportProblems(after);
      const baseFiles = (await readRevision(root, commit, files)).reusing(files);
      const before = await engine.analyze(baseFiles, { full: true });
      const diff = diffProjects(before, after);

      const isAssertion = (id: string): boolean =>
        (after.action(id) ?? before.action(id))?.compiled.type === "assertion";
      const shown = options.format === "json" ? diff : assertionsLast(diff, isAssertion);
      writeResult(FORMATS[options.format](shown, options.base, shortNames(after)));
      if (diff.changes.some(({ breaking }) => breaking)) process.exitCode = EXIT_FINDINGS;
    }),
  );
}
