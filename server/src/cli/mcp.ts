import type { Command } from "commander";
import { findProject } from "../host/discover";
import type { CompileOptions } from "../project/compiler";
import { compileFlagsOf, DIR_HELP, repeatable, withCompileFlags } from "./options";

export function addMcpCommand(program: Command): void {
  const command = program
    .command("mcp")
    .description("run a Model Context Protocol server for coding agents, over standard input and output")
    .argument("[dir]", DIR_HELP, ".")
    .option("--link-within <folder>", "link only the projects in this folder; give it once for each", repeatable);
  withCompileFlags(command).action(async (dir: string, options: CompileOptions & { linkWithin?: string[] }) => {
    const root = findProject(dir);
    const { startMcpServer } = await import("../mcp/server");
    await startMcpServer(root, { flags: compileFlagsOf(options), linkWithin: options.linkWithin });
  });
}
