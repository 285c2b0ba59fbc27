import type { Http } from "../../project/network";
import { isRecord, parseJsonOrUndefined } from "../../text/json";
import type { HttpDestination } from "../config/destination";
import { describeReply, disabledApi, Failure, failureOfReply, isSuccess, type Transport } from "./transport";

const DEFAULT_TIMEOUT_MS = 5000;

export function httpTransport(destination: HttpDestination, http: Http): Transport {
  const { url, apiKey, gzip, proxy, verify, timeoutMs = DEFAULT_TIMEOUT_MS } = destination;
  const headers = { ...destination.headers, ...(apiKey && { authorization: `Bearer ${apiKey}` }) };
  // The HTTP client strikes the standard credentials from a reply. Any other header or parameter may be one too.
  const secrets = [...Object.values(headers), ...new URL(url).searchParams.values()].flatMap((value) => [
    value,
    value.replace(/^\w+ /, ""),
  ]);
  return {
    concurrency: 8,
    async send(event) {
      const reply = await http({ url, headers, json: JSON.stringify(event), gzip, timeoutMs, proxy, verify });
      if (!isSuccess(reply)) throw disabledApi(reply) ?? failureOfReply(reply, secrets);
      // OpenMetadata answers 200 even where it could not match the tables to its own.
      const body = destination.catalog === "openmetadata" && parseJsonOrUndefined(reply.text);
      if (isRecord(body) && (body.status === "failure" || body.status === "partial_success")) {
        throw new Failure(describeReply(reply, secrets), "event");
      }
    },
  };
}
