// The suite runs in the extension host, which cannot see the window. This lends it hands and eyes over loopback.
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";

export async function startDriver(screenshots) {
  let connect;
  let page;
  const server = createServer(async (request, response) => {
    try {
      const command = await json(request);
      page ??= await connect();
      page.setDefaultTimeout(45_000);
      response.end(JSON.stringify({ result: await perform(page, command, screenshots) }));
    } catch (error) {
      response.end(JSON.stringify({ error: error.message }));
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    usePage: (getPage) => (connect = getPage),
    close: () => server.close().closeAllConnections(),
  };
}

async function perform(page, { screenshot, viewport, press, inWebview, selector, method, args }, screenshots) {
  if (screenshot) return void (await page.screenshot({ path: join(screenshots, `${screenshot}.png`) }));
  if (viewport) return page.setViewportSize(viewport);
  if (press) return page.keyboard.press(press);
  const root = inWebview ? page.frameLocator("iframe.webview.ready:visible").frameLocator("#active-frame") : page;
  const matches = root.locator(selector);
  return (["count", "allTextContents"].includes(method) ? matches : matches.first())[method](...args);
}
