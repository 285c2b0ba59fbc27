import { Option, type Command } from "commander";
import { actionReport } from "../formats/action-report";
import { actionText } from "../formats/action-text";
import { compiledScript } from "../formats/compiled-sql";
import { shortNames } from "../formats/terminal";
import type { CompileOptions } from "../project/compiler";
import { actionNamed } from "../semantics/impact";
import { reportProblems, withProject } from "./open-project";
import { DIR_HELP, formatOption, withCompileFlags } from "./options";
import { writeResult } from "./output";

interface ShowOptions extends CompileOptions {
  readonly format: "text" | "json";
  readonly sql?: boolean;
  readonly incremental?: boolean;
}

export function addShowCommand(program: Command): void {
  const command = program
    .command("show")
    .description("show one action: its config, columns, neighbours and findings, or its compiled SQL")
    .argument("<action>", "its name, with its dataset if need be")
    .argument("[dir]", DIR_HELP, ".")
    .addOption(formatOption(["text", "json"]))
    .addOption(new Option("--sql", "only its compiled SQL").conflicts("format"))
    .addOption(new Option("--incremental", "the SQL of an incremental run").implies({ sql: true }));
  withCompileFlags(command).action((name: string, dir: string, options: ShowOptions) =>
    withProject(dir, { ...options, sourceMaps: !options.sql }, async (project) => {
      const snapshot = await project.analyze();
      reportProblems(snapshot);
      const action = actionNamed(snapshot, name);
      if (options.sql) return writeResult(compiledScript(action, options.incremental ? "incremental" : "full").text);
      const report = actionReport(snapshot, (await project.lint(snapshot)).diagnostics, action);
      writeResult(
        options.format === "json" ? `${JSON.stringify(report, null, 2)}\n` : actionText(report, shortNames(snapshot)),
      );
    }),
  );
}
