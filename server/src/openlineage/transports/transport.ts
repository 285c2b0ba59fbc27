import { NetworkError, type HttpReply } from "../../project/network";
import { isTransientReply, RequestError } from "../../sources/retry";
import { messageOf } from "../../text/errors";
import { isRecord, parseJsonOrUndefined } from "../../text/json";
import type { LineageEvent } from "../spec";

export interface Transport {
  /** How many runs may be under way at once. */
  readonly concurrency: number;
  /** One attempt. Rejects with a `Failure`. `cancel` ends a wait for the rate limit, but never a request in flight. */
  send(event: LineageEvent, cancel?: AbortSignal): Promise<void>;
}

export type SkipReason = "api_disabled" | "permission_denied" | "unauthenticated";

export class Failure extends RequestError {
  constructor(
    message: string,
    /** `retry`: the fault may be temporary. `event`: only this event is refused. `all`: every event would be. */
    readonly scope: "retry" | "event" | "all",
    readonly details: { readonly skipReason?: SkipReason; readonly retryAfter?: string } = {},
  ) {
    super(message, scope === "retry", details.retryAfter);
  }
}

const MAX_QUOTE_LENGTH = 300;
const CERTIFICATE_FAULT = /CERT|SELF_SIGNED|UNABLE_TO_VERIFY|ERR_SSL/;

export function throwAsFailure(thrown: unknown): never {
  if (thrown instanceof Failure) throw thrown;
  const isTransient = thrown instanceof NetworkError && !CERTIFICATE_FAULT.test(thrown.code);
  throw new Failure(messageOf(thrown), isTransient ? "retry" : "all");
}

export function isSuccess(reply: HttpReply): boolean {
  return reply.status >= 200 && reply.status < 300 && !isWebPage(reply);
}

/** A sign-in proxy answers 200 with a page. The type alone does not tell, since Express calls a plain "OK" HTML. */
function isWebPage({ headers, text }: HttpReply): boolean {
  return (
    /^\s*<(!doctype|!--|html|head|body|meta|script)/i.test(text) ||
    (/html/i.test(headers["content-type"] ?? "") && /<\w/.test(text))
  );
}

/** What a status means on any server. `secrets` are struck from the reply, since some servers quote the request. */
export function failureOfReply(reply: HttpReply, secrets: readonly string[] = []): Failure {
  const { status, headers } = reply;
  const said = describeReply(reply, secrets);
  if (status < 300) {
    return new Failure(`${said} with a web page, which may be a sign-in page; check the URL and the API key`, "all");
  }
  if (isTransientReply(reply)) return new Failure(said, "retry", { retryAfter: headers["retry-after"] });
  if (status === 401 || status === 403) {
    const remedy = "check the API key, and that it may write lineage to this endpoint";
    return new Failure(`${said}; ${remedy}`, "all", { skipReason: "permission_denied" });
  }
  if (status >= 300 && status < 400) {
    const location = redact(headers.location?.split("?")[0] ?? "no address", secrets);
    return new Failure(`HTTP ${status} redirects to ${location}; if that is the endpoint, use its URL`, "all");
  }
  if ([404, 405, 501].includes(status)) return new Failure(`${said}; check the URL and its path`, "all");
  return new Failure(said, "event");
}

/** Google's refusal where its API is switched off, which a gateway may pass on. */
export function disabledApi({ status, text }: HttpReply, payer = "PROJECT"): Failure | undefined {
  if (status < 400 || status >= 500 || !/SERVICE_DISABLED|API has not been used in project/.test(text))
    return undefined;
  const consumer = /"consumer":\s*"projects\/([\w.:-]+)"/.exec(text)?.[1] ?? payer;
  const remedy = `run 'gcloud services enable datalineage.googleapis.com --project ${consumer}'`;
  return new Failure(`the Data Lineage API is not enabled; ${remedy}`, "all", { skipReason: "api_disabled" });
}

export function describeReply({ status, text }: HttpReply, secrets: readonly string[] = []): string {
  const body = parseJsonOrUndefined(text);
  const error = isRecord(body) && isRecord(body.error) ? body.error : body;
  const words = isRecord(error) && typeof error.message === "string" ? error.message : text;
  const quote = /^\s*</.test(words) ? "" : redact(words, secrets);
  return quote ? `HTTP ${status}: ${quote}` : `HTTP ${status}`;
}

function redact(text: string, secrets: readonly string[]): string {
  const struck = secrets
    .filter((secret) => secret.length >= 4)
    .reduce((rest, secret) => rest.replaceAll(secret, "***"), text);
  return struck
    .slice(0, MAX_QUOTE_LENGTH)
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
}
