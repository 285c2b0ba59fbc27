import { generateKeyPairSync } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { googleCredentials } from "../../server/src/host/google-credentials";
import { createHttp } from "../../server/src/host/http";
import { NetworkError } from "../../server/src/project/network";
import { UserError } from "../../server/src/text/errors";
import { temporaryFolder } from "../support/projects";
import { startReceiver } from "./support/receiver";

const http = createHttp({});
const post = { json: '{"a":1}', headers: { Authorization: "Bearer s3cret", "X-Key": "s3cret" } };

describe("the HTTP client", () => {
  it("keeps headers through a redirect within the origin, and drops them at another", async () => {
    const other = await startReceiver();
    const moved = (location) => ({ status: 307, headers: { location } });
    const first = await startReceiver(({ url }) => moved(url === "/a" ? "/b" : `${other.url}/c`));
    expect(await http({ ...post, url: `${first.url}/a`, gzip: true })).toMatchObject({ status: 201 });
    expect(first.requests.map(({ headers }) => headers.authorization)).toEqual(["Bearer s3cret", "Bearer s3cret"]);
    expect(other.accepted).toEqual([{ a: 1 }]);
    expect(JSON.stringify(other.requests)).not.toContain("s3cret");
  });

  it("does not take a sign-in page for the answer to a POST", async () => {
    const server = await startReceiver(({ url }) =>
      url === "/" ? { status: 302, headers: { location: "/login" } } : {},
    );
    expect(await http({ ...post, url: server.url })).toMatchObject({ status: 302 });
    expect(await http({ url: server.url })).toMatchObject({ status: 201 });
  });

  it("sends a URL's user and password as basic authentication", async () => {
    const server = await startReceiver();
    await http({ url: server.url.replace("//", "//me:p%40ss@") });
    expect(server.requests[0].headers.authorization).toBe(`Basic ${btoa("me:p@ss")}`);
  });

  it.each([
    ["a URL", (url) => ({ url: url.replace("//", "//me:s3cret%2F%3F@") })],
    ["a URL with only a user", (url) => ({ url: url.replace("//", "//s3cret@") })],
    ["a header", (url) => ({ url, headers: { Authorization: `Basic ${btoa("me:s3cret/?")}` } })],
    ["a proxy", (url) => ({ url, proxy: url.replace("//", "//me:s3cret@") })],
  ])("strikes the Basic credentials of %s from a refusal", async (_, requestTo) => {
    const { url } = await startReceiver(({ headers }) => {
      const token = (headers.authorization ?? headers["proxy-authorization"]).slice("Basic ".length);
      const page = JSON.stringify([token, atob(token), /s3cret.*/.exec(atob(token))[0]]).replaceAll("/", "\\/");
      return { status: 401, page };
    });
    expect(JSON.parse((await http(requestTo(url))).text)).toEqual(Array(3).fill(expect.stringMatching(/^\*{3}=*$/)));
  });

  it.each([
    ["hang", "ETIMEDOUT"],
    ["reset", "ECONNRESET"],
  ])("reports a %s", async (fault, code) => {
    const { url } = await startReceiver(() => fault);
    const error = await http({ ...post, url, timeoutMs: fault === "hang" ? 50 : 60_000 }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(NetworkError);
    expect(error.code).toBe(code);
  });

  it("goes through a proxy, unless NO_PROXY names the host", async () => {
    const [proxy, server] = [await startReceiver(), await startReceiver()];
    await createHttp({ HTTP_PROXY: proxy.url })({ ...post, url: `${server.url}/a` });
    await createHttp({ HTTP_PROXY: proxy.url, no_proxy: "x.test, 127.0.0.1" })({ ...post, url: `${server.url}/b` });
    await http({ ...post, url: `${server.url}/c`, proxy: proxy.url });
    expect(proxy.requests.map(({ url }) => url)).toEqual([`${server.url}/a`, `${server.url}/c`]);
    expect(server.requests.map(({ url }) => url)).toEqual(["/b"]);
  });

  it.each([
    ["*", false],
    ["x.test,*", false],
    [".127.0.0.1", false],
    ["0.0.1", false],
    ["27.0.0.1", true],
    ["127.0.0.1:1", true],
  ])("with NO_PROXY=%s uses the proxy: %s", async (NO_PROXY, isProxied) => {
    const [proxy, { url }] = [await startReceiver(), await startReceiver()];
    await createHttp({ HTTP_PROXY: proxy.url, NO_PROXY })({ ...post, url });
    expect(proxy.requests).toHaveLength(Number(isProxied));
  });
});

describe("Google credentials", () => {
  const USER = { type: "authorized_user", client_id: "i", client_secret: "s3cret", refresh_token: "s3cret" };
  const TOKEN = { status: 200, body: { access_token: "minted", expires_in: 3600 } };

  /** The key file names a token endpoint on loopback. */
  async function signIn(key, answer = TOKEN) {
    const issuer = await startReceiver(() => answer);
    const file = join(temporaryFolder(), "key.json");
    writeFileSync(file, typeof key === "string" ? key : JSON.stringify({ ...key, token_uri: issuer.url }));
    return { issuer, credentials: googleCredentials({ GOOGLE_APPLICATION_CREDENTIALS: file }) };
  }

  it.each([
    ["https://datalineage.eu.rep.googleapis.com/v1", "workspace", true],
    ["https://lineage.corp.test", "user", true],
    ["https://lineage.corp.test", "workspace", false],
    ["http://datalineage.googleapis.com", "workspace", false],
    ["https://googleapis.com.corp.test", "workspace", false],
    ["https://notgoogleapis.com", "workspace", false],
  ])("give %s, chosen by the %s, a token: %s", async (url, chosenBy, isGiven) => {
    const { credentials } = await signIn({ ...USER, quota_project_id: "payer" });
    const expected = isGiven ? { authorization: "Bearer minted", "x-goog-user-project": "payer" } : {};
    expect(await credentials.headersFor(url, chosenBy)).toEqual(expected);
  });

  it("of a service account fetch one token for many requests", async () => {
    const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
    const private_key = privateKey.export({ type: "pkcs8", format: "pem" });
    const { issuer, credentials } = await signIn({ type: "service_account", client_email: "a@b.test", private_key });
    const all = await Promise.all([1, 2, 3].map(() => credentials.headersFor(issuer.url, "user")));
    expect(all).toEqual(Array(3).fill({ authorization: "Bearer minted" }));
    expect(issuer.requests).toHaveLength(1);
  });

  it("are not needed for an emulator", async () => {
    expect(await googleCredentials({}).headersFor("http://127.0.0.1:1", "user")).toEqual({});
  });

  it.each([
    [USER, { status: 400, body: { error: "invalid_grant" } }, /refused: invalid_grant.*application-default login/],
    ['{"client_secret": s3cret', TOKEN, /key.json cannot be used: it is not a JSON object/],
  ])("that do not work say so without a secret", async (key, answer, message) => {
    const { issuer, credentials } = await signIn(key, answer);
    const error = await credentials.headersFor(issuer.url, "user").catch((thrown) => thrown);
    expect(error).toBeInstanceOf(UserError);
    expect(error.message).toMatch(message);
    expect(error.message).not.toContain("s3cret");
  });
});
