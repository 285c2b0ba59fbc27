// The Model Context Protocol shell: each tool is a question to the warm project, and none writes or sends anything.
import { resolve } from "node:path";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod";
import { name, version } from "../../../package.json";
import { realPathOf } from "../host/discover";
import type { CompileOptions } from "../project/compiler";
import { pathWithin } from "../protocol/paths";
import { UserError } from "../text/errors";
import { Project } from "../workspace/project";
import { WarmProject } from "../workspace/warm-project";
import { shortened } from "./shorten";
import { TOOLS } from "./tools";

const INSTRUCTIONS =
  "Offline analysis of one Dataform project, always of the files as they are on disk. " +
  "Use search to find names, trace before you change a column, and try_edit before you write a file.";
const DEFAULT_LIMIT = 40;
const limit = z
  .number()
  .int()
  .min(1)
  .max(1000)
  .optional()
  .describe(`The most entries in a list. By default ${DEFAULT_LIMIT}.`);

export interface McpOptions {
  readonly flags: CompileOptions;
  readonly linkWithin?: readonly string[] | undefined;
}

export async function startMcpServer(root: string, { flags, linkWithin }: McpOptions): Promise<void> {
  const project = new Project(root, { flags });
  const isAllowed = (other: string): boolean =>
    linkWithin?.some((folder) => pathWithin(realPathOf(resolve(folder)), other) !== undefined) ?? true;
  const warm = new WarmProject(project, isAllowed);
  const server = new McpServer({ name, version }, { instructions: INSTRUCTIONS });
  for (const tool of TOOLS) {
    const annotations = { readOnlyHint: true, openWorldHint: false };
    const config = {
      description: tool.description,
      inputSchema: z.strictObject({ ...tool.input, limit }),
      annotations,
    };
    server.registerTool(tool.name, config, async (input): Promise<CallToolResult> => {
      try {
        const answer = await warm.use((analysis) => tool.answer(input, { ...analysis, project, flags }));
        const structuredContent = shortened(answer, input.limit ?? DEFAULT_LIMIT);
        return { content: [{ type: "text", text: JSON.stringify(structuredContent) }], structuredContent };
      } catch (error) {
        if (!(error instanceof UserError)) console.error(error);
        throw error;
      }
    });
  }
  // The first question then finds the work begun. If it fails, that question is told.
  warm.use(() => undefined).catch(() => undefined);
  process.stdin.on("end", project.dispose);
  await server.connect(new StdioServerTransport());
}
