// Warm answers of the MCP server, timed at the SDK's own client.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { connectMcp } from "../test/support/mcp-client.mjs";
import { LAYERS, nameOf, pathOf } from "./generate.mjs";
import { milliseconds, repeat, reportTimes } from "./measure.mjs";

export async function benchAgent(root) {
  const { client, ask } = await connectMcp(process.execPath, ["dist/cli.js", "mcp", root]);
  const [name, path] = [nameOf(LAYERS / 2, 0), pathOf(LAYERS / 2, 0)];
  const text = readFileSync(join(root, path), "utf8");
  const questions = {
    search: () => ({ query: name }),
    show: () => ({ action: name }),
    trace: () => ({ target: `${name}.m1` }),
    lint: () => ({}),
    try_edit: (round) => ({ files: { [path]: text.replace("AS m1,", `AS gone${round},`) } }),
  };
  for (const [tool, input] of Object.entries(questions)) {
    await ask(tool, input(0));
    reportTimes(`MCP ${tool}`, await repeat(20, (round) => milliseconds(() => ask(tool, input(round + 1)))));
  }
  await client.close();
}
