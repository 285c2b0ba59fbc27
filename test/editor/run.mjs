// Runs the editor suite against the packaged extension. Each folder of tests gets an editor of its own, with a clean
// profile and the workspace that harness/workspaces.mjs makes for it.
// It uses code-server where CODE_SERVER names its install prefix, and downloads desktop VS Code otherwise.
// Arguments pick the test files whose paths contain them.
import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { packageExtension } from "../../scripts/package.mjs";
import { runInCodeServer } from "./harness/code-server.mjs";
import { runOnDesktop } from "./harness/desktop.mjs";
import { startDriver } from "./harness/driver.mjs";
import { WORKSPACES } from "./harness/workspaces.mjs";

const USER_SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "telemetry.telemetryLevel": "off",
  "editor.minimap.enabled": false,
  "files.autoSave": "off",
  "files.refactoring.autoSave": false,
  // The system's own dialog is out of a test's reach.
  "files.simpleDialog.enable": true,
  // The editor's git extension can throw when a test removes its repository, and Mocha would blame the test.
  "git.enabled": false,
  // A sliding walkthrough takes the focus back 250 ms after a step is selected, and a test has gone on by then.
  "workbench.welcomePage.preferReducedMotion": true,
};

const vsix = resolve(await packageExtension());
const wanted = process.argv.length > 2 ? process.argv.slice(2) : [""];
const exitCodes = [];
for (const [folder, makeWorkspace] of Object.entries(WORKSPACES)) {
  const tests = readdirSync(join("test/editor", folder))
    .filter((name) => name.endsWith(".test.cjs") && wanted.some((part) => `${folder}/${name}`.includes(part)))
    .map((name) => resolve("test/editor", folder, name));
  if (tests.length > 0) exitCodes.push(await runEditor(tests.sort(), makeWorkspace));
}
if (exitCodes.length === 0) throw new Error(`No test file matches ${wanted.join(" or ")}.`);
process.exitCode = exitCodes.find((code) => code !== 0);

async function runEditor(tests, makeWorkspace) {
  // Short names: on macOS, the path of the socket in the profile may have only 103 characters.
  const home = realpathSync.native(mkdtempSync(join(tmpdir(), "sqlx-")));
  const driver = await startDriver(resolve("out/screenshots"));
  try {
    const setUp = {
      vsix,
      suite: resolve("test/editor/index.cjs"),
      home,
      workspace: await makeWorkspace(home),
      userData: join(home, "data"),
      extensions: join(home, "extensions"),
      env: { METADATA_SERVER_DETECTION: "none", EDITOR_DRIVER: driver.url, EDITOR_TESTS: JSON.stringify(tests) },
      driver,
    };
    mkdirSync(join(setUp.userData, "User"), { recursive: true });
    writeFileSync(join(setUp.userData, "User", "settings.json"), JSON.stringify(USER_SETTINGS));
    const { CODE_SERVER } = process.env;
    return await (CODE_SERVER ? runInCodeServer(CODE_SERVER, setUp) : runOnDesktop(setUp));
  } finally {
    driver.close();
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
}
