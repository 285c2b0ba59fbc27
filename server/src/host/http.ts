// The one HTTP client: a time limit, proxies, and redirects that carry no credentials to another origin.
import { readFileSync } from "node:fs";
import { unescape } from "node:querystring";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import type { Dispatcher } from "undici";
import { isWebUrl, NetworkError } from "../project/network";
import type { Connection, Environment, Http, HttpReply, HttpRequest } from "../project/network";
import { messageOf, UserError } from "../text/errors";
import { parseJsonOrUndefined } from "../text/json";
import { getOrCreate } from "../text/maps";

const DEFAULT_TIMEOUT_MS = 30_000;
const MAX_REDIRECTS = 5;
/** Striking out a shorter one would garble the reply. */
const MIN_SECRET_LENGTH = 4;
const MAX_REPLY_BYTES = 256 * 1024 * 1024;
/** After the other redirects a POST becomes a GET, and a sign-in page's 200 would pass for success. */
const REDIRECTS = { POST: [307, 308], GET: [301, 302, 303, 307, 308] };

export function createHttp(environment: Environment): Http {
  const dispatchers = new Map<string, Promise<Dispatcher>>();
  const dispatcherFor = (url: URL, { proxy, verify }: Connection): Promise<Dispatcher> => {
    const route = {
      proxy: proxyFor(url, environment, proxy),
      noProxy: proxy ? "" : variable(environment, "no_proxy"),
      verify,
    };
    return getOrCreate(dispatchers, JSON.stringify(route), () => createDispatcher(route));
  };

  return async (request) => {
    const { timeoutMs = DEFAULT_TIMEOUT_MS } = request;
    let url = new URL(request.url);
    await dispatcherFor(url, request);
    const deadline = AbortSignal.timeout(timeoutMs);
    const signal = request.signal ? AbortSignal.any([request.signal, deadline]) : deadline;
    let headers = { ...basicAuthorization(url), ...inLowerCase(request.headers ?? {}) };
    const proxy = proxyFor(url, environment, request.proxy);
    const secrets = secretsIn([headers.authorization, proxy && basicAuthorization(new URL(proxy)).authorization]);
    try {
      for (let redirects = 0; ; redirects++) {
        const reply = await exchange(await dispatcherFor(url, request), url, { ...request, headers, signal });
        const next = redirects < MAX_REDIRECTS ? redirectOf(url, request, reply) : undefined;
        if (!next) return reply.status < 300 ? reply : withoutCredentials(reply, secrets);
        if (next.origin !== url.origin) headers = {};
        url = next;
      }
    } catch (error) {
      request.signal?.throwIfAborted();
      if (deadline.aborted) throw new NetworkError(`${url.host} gave no answer in ${timeoutMs / 1000} s`, "ETIMEDOUT");
      const { code = "EIO" } = error as NodeJS.ErrnoException;
      throw new NetworkError(`the connection to ${url.host} failed: ${messageOf(error) || code}`, code);
    }
  };
}

async function exchange(dispatcher: Dispatcher, url: URL, request: HttpRequest): Promise<HttpReply> {
  const { json, signal } = request;
  const headers: Record<string, string> = { accept: "application/json", "user-agent": "sqlx-lineage" };
  if (json !== undefined) headers["content-type"] = "application/json";
  if (json !== undefined && request.gzip) headers["content-encoding"] = "gzip";
  const answer = dispatcher.request({
    origin: url.origin,
    path: url.pathname + url.search,
    method: json === undefined ? "GET" : "POST",
    headers: { ...headers, ...request.headers },
    body: json !== undefined && request.gzip ? await promisify(gzip)(json) : json,
    signal,
  });
  const reply = await untilAborted(answer, signal);
  return { status: reply.statusCode, headers: inLowerCase(reply.headers), text: await reply.body.text() };
}

/** A request does not heed its signal while it waits for a connection or for a proxy's tunnel. */
function untilAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(new Error("aborted"));
    signal?.addEventListener("abort", abort, { once: true });
    work.then(resolve, reject).finally(() => signal?.removeEventListener("abort", abort));
  });
}

function redirectOf(from: URL, { json }: HttpRequest, { status, headers: { location } }: HttpReply): URL | undefined {
  if (!location || !REDIRECTS[json === undefined ? "GET" : "POST"].includes(status)) return undefined;
  const to = URL.canParse(location, from.href) ? new URL(location, from) : undefined;
  return to?.protocol === "https:" || to?.protocol === from.protocol ? to : undefined;
}

async function createDispatcher({ proxy, noProxy, verify }: Connection & { noProxy: string }): Promise<Dispatcher> {
  const { Agent, EnvHttpProxyAgent } = await import("undici");
  const tls = typeof verify === "string" ? { ca: readAuthorities(verify) } : { rejectUnauthorized: verify !== false };
  if (!proxy) return new Agent({ maxResponseSize: MAX_REPLY_BYTES, connect: tls });
  if (!isWebUrl(proxy)) throw new UserError("The proxy must be an http:// or https:// URL.");
  // As in curl, an entry stands for a host and its subdomains. For undici, that takes two entries.
  const exempt = noProxy.replace(/(?:\*?\.)?([^\s,*]+)/g, "$1,.$1");
  const options = { maxResponseSize: MAX_REPLY_BYTES, requestTls: tls, proxyTunnel: false };
  return new EnvHttpProxyAgent({ ...options, httpProxy: proxy, httpsProxy: proxy, noProxy: exempt });
}

function readAuthorities(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    throw new UserError(`The certificate file ${path} cannot be read: ${messageOf(error)}`);
  }
}

/** Empty for none. */
function proxyFor(url: URL, environment: Environment, chosen: string | undefined): string {
  const proxy = chosen || variable(environment, url.protocol === "https:" ? "https_proxy" : "http_proxy");
  return proxy === "" || proxy.includes("://") ? proxy : `http://${proxy}`;
}

function variable(environment: Environment, name: string): string {
  return environment[name] || environment[name.toUpperCase()] || "";
}

function basicAuthorization({ username, password }: URL): Record<string, string> {
  if (username === "" && password === "") return {};
  return { authorization: `Basic ${Buffer.from(unescape(`${username}:${password}`)).toString("base64")}` };
}

/** Each form in which a server may quote these Authorization headers. A Basic user without a password is a key. */
function secretsIn(authorizations: readonly (string | undefined)[]): string[] {
  return authorizations
    .flatMap((authorization = "") => {
      const token = authorization.replace(/^\w+ +|=+$/g, "");
      if (!/^basic /i.test(authorization)) return token;
      const pair = Buffer.from(token, "base64").toString();
      return [token, pair, pair.replace(/^[^:]*:(?=.)|:$/s, "")];
    })
    .flatMap((secret) => [secret, encodeURIComponent(secret), JSON.stringify(secret).slice(1, -1)])
    .filter((secret) => secret.length >= MIN_SECRET_LENGTH);
}

/** A refusal is shown to the user, and some servers quote the request in it. */
function withoutCredentials({ status, headers, text }: HttpReply, secrets: readonly string[]): HttpReply {
  const strike = (quoted: string): string => secrets.reduce((rest, secret) => rest.replaceAll(secret, "***"), quoted);
  // Written anew, so that an escape such as \/ hides no secret.
  const json = parseJsonOrUndefined(text);
  const location = headers.location && strike(headers.location);
  return { status, headers: { ...headers, location }, text: strike(json === undefined ? text : JSON.stringify(json)) };
}

function inLowerCase(headers: Readonly<Record<string, string | string[] | undefined>>): Record<string, string> {
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), String(value)]));
}
