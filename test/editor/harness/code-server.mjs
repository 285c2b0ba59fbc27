import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { format } from "node:util";
import { launchChromium } from "../../support/chromium.mjs";
import { installedExtension } from "./installed.mjs";

const SUITE_TIMEOUT_MS = 15 * 60_000;
const QUIET = ["--disable-telemetry", "--disable-update-check", "--disable-proxy", "--disable-workspace-trust"];

export async function runInCodeServer(prefix, setUp) {
  const { vsix, home, userData, extensions } = setUp;
  // The bin/code-server wrapper splits arguments at spaces, so call its entry point.
  const node = join(prefix, "bin/node");
  const args = [
    join(prefix, "share/code-server/out/node/entry.js"),
    ...["--config", join(home, "config.yaml"), "--user-data-dir", userData, "--extensions-dir", extensions],
  ];
  const env = { PATH: process.env.PATH, HOME: home, EXTENSIONS_GALLERY: "{}", ...setUp.env };
  execFileSync(node, [...args, "--install-extension", vsix], { env, stdio: ["ignore", "ignore", "inherit"] });

  const server = spawn(node, [...args, "--bind-addr", "127.0.0.1:0", "--auth", "none", ...QUIET], {
    env,
    detached: true,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const exited = once(server, "exit");
  let browser;
  try {
    const address = await addressOf(server);
    browser = await launchChromium();
    return await runSuite(await browser.newPage({ viewport: { width: 1600, height: 900 } }), address, setUp);
  } finally {
    await browser?.close();
    if (server.exitCode === null) process.kill(-server.pid, "SIGKILL");
    await exited;
  }
}

function addressOf(server) {
  return new Promise((resolve, reject) => {
    createInterface({ input: server.stdout }).on("line", (line) => {
      const address = /listening on http:\/\/(127\.0\.0\.1:\d+)/.exec(line)?.[1];
      if (address) resolve(address);
    });
    server.once("exit", () => reject(new Error("code-server ended before it listened.")));
  });
}

/** The two exposed functions are the hooks by which the workbench reports on an extension test. */
async function runSuite(page, address, { suite, workspace, extensions, driver }) {
  let finish;
  const exitCode = new Promise((resolve, reject) => {
    finish = resolve;
    setTimeout(reject, SUITE_TIMEOUT_MS, new Error("The editor suite did not finish.")).unref();
  });
  await page.exposeFunction("codeAutomationLog", (_type, args) => console.log(format(...args)));
  await page.exposeFunction("codeAutomationExit", finish);
  driver.usePage(() => page);

  const remote = (path) => `vscode-remote://${address}${path}`;
  const payload = [
    ["extensionDevelopmentPath", remote(installedExtension(extensions))],
    ["extensionTestsPath", remote(suite)],
  ];
  const kind = workspace.endsWith(".code-workspace") ? "workspace" : "folder";
  await page.goto(
    `http://${address}/?${new URLSearchParams({ [kind]: workspace, payload: JSON.stringify(payload) })}`,
    {
      timeout: 120_000,
    },
  );
  return exitCode;
}
