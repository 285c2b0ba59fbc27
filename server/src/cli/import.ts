import { Option, type Command } from "commander";
import { printable } from "../formats/terminal";
import type { CompileOptions } from "../project/compiler";
import type { ImportSource } from "../protocol/imports";
import { throttled } from "../sources/import-progress";
import { counted } from "../text/plural";
import { openProject } from "./open-project";
import { DIR_HELP, repeatable, withCompileFlags } from "./options";

const CLEAR_LINE = "\r\x1b[K";
const REPLACE_HELP = "drop what earlier imports of this kind stored";
const TIME_HELP = "as now-7d, 2030-01-31 or seconds since 1970";

interface ImportOptions extends CompileOptions {
  readonly project: string;
  readonly replace?: boolean;
  readonly token?: string;
}

interface CdapOptions extends ImportOptions {
  readonly url: string;
  readonly namespace?: string[];
  readonly start?: string;
  readonly end?: string;
}

export function addImportCommand(program: Command): void {
  const parent = program.command("import").description("bring in lineage and schemas from outside the project");
  const command = (name: string, description: string): Command =>
    withCompileFlags(parent.command(name).description(description).option("--project <dir>", DIR_HELP, "."));

  command("openlineage", "import OpenLineage events from JSON, JSON Lines or Airflow task logs")
    .argument("<file...>", "files, or folders of them")
    .option("--replace", REPLACE_HELP)
    .action((paths: string[], options: ImportOptions) => run({ kind: "openlineage", paths }, options));

  command("cdap", "import the pipelines of a CDAP or Cloud Data Fusion instance")
    .requiredOption("--url <url>", "the address of its API")
    .option("--namespace <name>", "only this namespace; can be repeated", repeatable)
    .option("--start <time>", `the start of the time range, ${TIME_HELP} (default: now-30d)`)
    .option("--end <time>", "its end (default: now)")
    .addOption(new Option("--token <token>", "a bearer token").env("CDAP_TOKEN"))
    .option("--replace", REPLACE_HELP)
    .action((options: CdapOptions) => {
      const { url, namespace, start, end } = options;
      const namespaces = namespace?.flatMap((names) => names.split(","));
      return run({ kind: "cdap", url, namespaces, start, end }, options);
    });

  command("bigquery", "fetch the schemas of declared and outside tables")
    .addOption(new Option("--url <url>", "a private endpoint or an emulator").env("BIGQUERY_API_URL"))
    .addOption(new Option("--token <token>", "in place of the default credentials").env("GOOGLE_OAUTH_ACCESS_TOKEN"))
    .action((options: ImportOptions & { url?: string }) =>
      run({ kind: "bigquery", url: options.url || undefined }, options),
    );
}

async function run(source: ImportSource, options: ImportOptions): Promise<void> {
  const [{ runImport }, project] = await Promise.all([
    import("../workspace/import"),
    openProject(options.project, { ...options, sourceMaps: false }),
  ]);
  const { stderr } = process;
  const clear = stderr.isTTY ? CLEAR_LINE : "";
  let skipped = 0;
  const { summary } = await runImport(source, {
    ...project,
    token: options.token,
    replace: options.replace,
    progress: throttled((message) => stderr.isTTY && stderr.write(clear + message)),
    skipped(message) {
      skipped++;
      stderr.write(`${clear}Skipped ${printable(message)}\n`);
    },
  }).finally(() => stderr.write(clear));
  console.log(skipped > 0 ? `${summary} Skipped ${counted(skipped, "item")}.` : summary);
}
