import { readFileSync } from "node:fs";

export const pageAssets = () => ({
  script: readFileSync("dist/webview.js", "utf8"),
  style: readFileSync("dist/webview.css", "utf8"),
});

/**
 * Loads the built page as the editor would. `ask` answers its queries, and `window.deliver` posts it a message.
 * Gives the list that its other messages go into.
 */
export async function loadPanel(page, ask, state) {
  const sent = [];
  await page.exposeFunction("toExtension", async (message) => {
    if (message.type !== "query") return void sent.push(message);
    try {
      return JSON.stringify({ type: "answer", id: message.id, answer: await ask(message) });
    } catch (error) {
      return JSON.stringify({ type: "answer", id: message.id, error: error.message });
    }
  });
  await page.setContent('<!DOCTYPE html><html class="standalone">');
  await page.evaluate((saved) => {
    window.saved = saved;
    window.deliver = (data) => window.dispatchEvent(new MessageEvent("message", { data }));
    window.acquireVsCodeApi = () => ({
      postMessage: (message) => window.toExtension(message).then((reply) => reply && window.deliver(JSON.parse(reply))),
      getState: () => window.saved,
      setState: (next) => (window.saved = JSON.parse(JSON.stringify(next))),
    });
  }, state);
  await page.addStyleTag({ content: pageAssets().style });
  await page.addScriptTag({ content: pageAssets().script });
  return sent;
}
