// What the editor tests do to the editor. Paths start at the workspace's first folder.
const { request } = require("node:http");
const { json } = require("node:stream/consumers");
const { setTimeout: delay } = require("node:timers/promises");
const vscode = require("vscode");

function uriOf(path) {
  return vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, path);
}

function open(path) {
  return vscode.window.showTextDocument(uriOf(path), { viewColumn: vscode.ViewColumn.One, preview: false });
}

/** The range of the first occurrence of the text. */
function rangeOf(document, text) {
  const start = document.getText().indexOf(text);
  if (start < 0) throw new Error(`${document.uri.path} does not contain ${text}`);
  return new vscode.Range(document.positionAt(start), document.positionAt(start + text.length));
}

/** Polls until the check gives something truthy, and gives that. */
async function until(what, check) {
  for (const deadline = Date.now() + 90_000; Date.now() < deadline; await delay(100)) {
    const result = await check();
    if (result) return result;
  }
  throw new Error(`Timed out waiting for ${what}.`);
}

function diagnosticsOf(path, rule) {
  return vscode.languages.getDiagnostics(uriOf(path)).filter(({ code }) => code?.value === rule);
}

async function resetEditor() {
  for (const document of vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty)) {
    await vscode.window.showTextDocument(document);
    await vscode.commands.executeCommand("workbench.action.revertAndCloseActiveEditor");
  }
  for (const command of [
    "workbench.action.closeAllEditors",
    "workbench.action.closePanel",
    "notifications.clearAll",
    "notifications.hideList",
  ]) {
    await vscode.commands.executeCommand(command);
  }
}

async function drive(command) {
  const response = await new Promise((resolve, reject) =>
    request(process.env.EDITOR_DRIVER, { method: "POST" }, resolve).on("error", reject).end(JSON.stringify(command)),
  );
  const { result, error } = await json(response);
  if (error) throw new Error(error);
  return result;
}

const LOCATOR_METHODS =
  "click dblclick hover fill press waitFor isVisible inputValue textContent getAttribute count allTextContents";

/** A Playwright locator at a distance, such as `inWebview(".card").click()`. */
const locator = (inWebview) => (selector) =>
  Object.fromEntries(
    LOCATOR_METHODS.split(" ").map((method) => [method, (...args) => drive({ inWebview, selector, method, args })]),
  );

/** Waits for a notification, and gives its selector. The editor shows only three toasts in 800 ms, and lists the rest. */
async function notification(text) {
  const selector = `.notification-list-item:has-text("${text}"):visible`;
  const listAfter = Date.now() + 3000;
  await until(`a notification with "${text}"`, async () => {
    if (await locator(false)(selector).isVisible()) return true;
    if (Date.now() > listAfter) await vscode.commands.executeCommand("notifications.showList");
  });
  return selector;
}

const clickButton = async (text, button) =>
  locator(false)(`${await notification(text)} .monaco-button:text-is("${button}")`).click();

const choose = (label) => locator(false)(`.quick-input-list .monaco-list-row:has-text("${label}")`).click();

const inputBox = (prompt) => locator(false)(`.quick-input-widget:has-text("${prompt}"):visible .quick-input-box input`);

/** Without a text, it accepts what the box starts with. */
async function answer(prompt, text) {
  await inputBox(prompt).waitFor();
  if (text !== undefined) await inputBox(prompt).fill(text);
  await drive({ press: "Enter" });
}

/**
 * In the editor's own file dialog. It fills its box only once it has listed the folder that it starts in, and drops a
 * click that comes while it lists another.
 */
async function chooseFolder(title, { fsPath }) {
  const inDialog = (selector) => locator(false)(`.quick-input-widget:has-text("${title}"):visible ${selector}`);
  await inDialog('.monaco-list-row:has-text("..")').waitFor();
  await inputBox(title).fill(fsPath);
  const button = inDialog(".quick-input-action .monaco-button:visible");
  await until("the dialog to close", async () => {
    // The dialog may close between the look and the click.
    await button.click({ timeout: 2000 }).catch(() => undefined);
    return !(await button.isVisible());
  });
}

const statusItem = (text) => locator(false)(`.statusbar-item:has-text("${text}")`);

const resize = (width, height) => drive({ viewport: { width, height } });

module.exports = {
  resize,
  uriOf,
  open,
  rangeOf,
  until,
  diagnosticsOf,
  resetEditor,
  notification,
  clickButton,
  choose,
  chooseFolder,
  inputBox,
  answer,
  statusItem,
  inWindow: locator(false),
  inWebview: locator(true),
  press: (key) => drive({ press: key }),
  /** Saves out/screenshots/NAME.png. */
  screenshot: (name) => drive({ screenshot: name }),
};
