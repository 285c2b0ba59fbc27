// What the editor has open for each folder of tests. Each function gives the path to open.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";

/** A Dataform 2 project, saved as on Windows. */
const LEGACY = {
  "dataform.json": `{\n  "warehouse": "bigquery",\n  "defaultDatabase": "old",\n  "defaultSchema": "crm",\n  "defaultLocation": "EU"\n}\n`,
  "package.json": `{ "dependencies": { "@dataform/core": "2.9.0" } }\n`,
  "definitions/leads.sqlx": `config { type: "table" }\n\nSELECT 1 AS lead_id, 'web' AS channel\n`,
  "definitions/channels.sqlx": `config { type: "view" }\n\nSELECT channel, COUNT(*) AS leads\nFROM \${ref("leads")}\nGROUP BY channel\n`,
};

export const WORKSPACES = {
  "."(home) {
    cpSync(process.env.EDITOR_PROJECT ?? "examples", join(home, "shop"), { recursive: true });
    return join(home, "shop");
  },

  "no-project"(home) {
    mkdirSync(join(home, "empty"));
    return join(home, "empty");
  },

  "linked-projects"(home) {
    for (const folder of ["examples", "examples-linked"]) cpSync(folder, join(home, folder), { recursive: true });
    return join(home, "examples-linked");
  },

  async "several-projects"(home) {
    cpSync("examples", join(home, "shop"), { recursive: true });
    for (const [path, text] of Object.entries(LEGACY)) {
      const file = join(home, "legacy", path);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, text.replaceAll("\n", "\r\n"));
    }
    await leaveUndelivered(join(home, "legacy"));
    const folders = ["shop", "legacy"].map((path) => ({ path }));
    writeFileSync(join(home, "all.code-workspace"), JSON.stringify({ folders }));
    return join(home, "all.code-workspace");
  },
};

/** As an emit before the editor started would. */
async function leaveUndelivered(project) {
  const server = createServer((_, response) => response.writeHead(404).end());
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}/events`;
  await once(spawn(process.execPath, ["dist/cli.js", "emit", project, "--url", url], { stdio: "ignore" }), "close");
  server.close();
}
