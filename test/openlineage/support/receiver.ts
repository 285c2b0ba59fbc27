// A server on loopback that records what it gets and answers as a test says.
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { onTestFinished } from "vitest";

/** `answer` gives `{status, headers, body or page}`, "reset", "hang", or nothing for 201. The server ends with the test. */
export async function startReceiver(answer = () => undefined) {
  const requests = [];
  /** The events that got a 2xx, in order. */
  const accepted = [];
  const server = createServer(async (incoming, response) => {
    const bytes = await buffer(incoming).catch(() => undefined);
    if (!bytes) return;
    const text = String(incoming.headers["content-encoding"] === "gzip" ? gunzipSync(bytes) : bytes);
    const event = text.startsWith("{") ? JSON.parse(text) : undefined;
    const request = { method: incoming.method, url: incoming.url, headers: incoming.headers, text, event };
    requests.push(request);
    const reply = (await answer(request, requests.length)) ?? {};
    if (reply === "reset") return incoming.socket.resetAndDestroy();
    if (reply === "hang") return;
    const { status = 201, headers = {}, body, page } = reply;
    if (status < 300 && event && !page) accepted.push(event);
    response.writeHead(status, { "content-type": "application/json", ...headers }).end(page ?? JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { url: `http://127.0.0.1:${server.address().port}`, requests, accepted };
}

/** The types of the events of each run, in the order in which they came. */
export function runsOf(events) {
  const runs = new Map();
  for (const { run, eventType } of events) runs.set(run.runId, [...(runs.get(run.runId) ?? []), eventType]);
  return [...runs.values()].map((types) => types.join(" "));
}

export function googleError(code, reason, metadata = {}) {
  const details = [{ "@type": "type.googleapis.com/google.rpc.ErrorInfo", reason, domain: "googleapis.com", metadata }];
  return { status: code, body: { error: { code, message: "Google says no.", details } } };
}
