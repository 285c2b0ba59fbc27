// Application Default Credentials, and the rule about which addresses may get a token.
import type { AuthClient } from "google-auth-library";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { NetworkError, type Environment, type GoogleCredentials } from "../project/network";
import { decodeText } from "../text/decode";
import { messageOf, UserError } from "../text/errors";
import { isRecord, parseJsonOrUndefined } from "../text/json";

const SCOPE = "https://www.googleapis.com/auth/cloud-platform";
const GOOGLE_HOSTS = [".googleapis.com", ".datafusion.googleusercontent.com"];
const TOKEN_URL = "https://oauth2.googleapis.com/token";
const TOKEN_TIMEOUT_MS = 20_000;
const SIGN_IN = "Run `gcloud auth application-default login`, or set GOOGLE_APPLICATION_CREDENTIALS to a key file.";

/** Reads nothing but the names of files until a token is asked for. */
export function googleCredentials(environment: Environment, keyFile?: string): GoogleCredentials {
  const file = keyFile ?? (environment.GOOGLE_APPLICATION_CREDENTIALS || gcloudFile(environment));
  let client: Promise<AuthClient> | undefined;
  return {
    haveFile: file !== undefined,
    async headersFor(url, chosenBy) {
      const address = new URL(url);
      // An emulator needs no token, and the search for a metadata server would only delay it.
      const isEmulator = file === undefined && isLoopback(address);
      if (!isGoogleHost(address) && (chosenBy !== "user" || isEmulator)) return {};
      const ready = await (client ??= createClient(file));
      const quotaProject = environment.GOOGLE_CLOUD_QUOTA_PROJECT || ready.quotaProjectId;
      return {
        authorization: `Bearer ${await tokenOf(ready)}`,
        ...(quotaProject && { "x-goog-user-project": quotaProject }),
      };
    },
  };
}

function isGoogleHost({ protocol, hostname }: URL): boolean {
  return protocol === "https:" && GOOGLE_HOSTS.some((suffix) => hostname.endsWith(suffix));
}

function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

function gcloudFile({ CLOUDSDK_CONFIG, APPDATA, HOME }: Environment): string | undefined {
  const parent = process.platform === "win32" ? APPDATA : HOME && join(HOME, ".config");
  const folder = CLOUDSDK_CONFIG || (parent && join(parent, "gcloud"));
  const file = folder && join(folder, "application_default_credentials.json");
  return file && existsSync(file) ? file : undefined;
}

async function createClient(file: string | undefined): Promise<AuthClient> {
  const { GoogleAuth } = await import("google-auth-library");
  const auth = new GoogleAuth({ scopes: SCOPE });
  if (file === undefined) {
    return auth.getClient().catch(() => {
      throw new UserError(`No Google credentials were found. ${SIGN_IN}`);
    });
  }
  try {
    // The parser's own message would quote the file, which holds a secret.
    const key = parseJsonOrUndefined(decodeText(readFileSync(file)));
    if (!isRecord(key)) throw new Error("it is not a JSON object");
    const client = auth.fromJSON(key, { transporterOptions: { timeout: TOKEN_TIMEOUT_MS } });
    if (typeof key.token_uri === "string") useTokenUrl(client, new URL(key.token_uri));
    return client;
  } catch (error) {
    throw new UserError(`The Google credentials in ${file} cannot be used: ${messageOf(error)}`);
  }
}

/** Google's Node library ignores a key file's `token_uri`, which private endpoints and emulators rely on. */
function useTokenUrl(client: AuthClient, url: URL): void {
  client.transporter.interceptors.request.add({
    resolved: (request) => Promise.resolve(String(request.url) === TOKEN_URL ? { ...request, url } : request),
  });
}

async function tokenOf(client: AuthClient): Promise<string> {
  try {
    const { token } = await client.getAccessToken();
    if (token) return token;
  } catch (error) {
    const { status, config }: Record<string, unknown> = isRecord(error) ? error : {};
    const isTransient = config !== undefined && (typeof status !== "number" || status >= 500 || status === 429);
    if (isTransient) throw new NetworkError(`no Google token could be fetched: ${messageOf(error)}`, "EAUTH");
    throw new UserError(`The Google credentials were refused: ${messageOf(error)}. ${SIGN_IN}`);
  }
  throw new UserError(`The Google credentials gave no token. ${SIGN_IN}`);
}
