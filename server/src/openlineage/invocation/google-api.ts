import { withoutSecrets, type GoogleCredentials } from "../../project/network";
import { isTransientReply, RetryPolicy } from "../../sources/retry";
import { messageOf, UserError } from "../../text/errors";
import { parseJsonOrUndefined } from "../../text/json";
import type { EmitHost } from "../emit-host";
import { describeReply, failureOfReply, isSuccess, throwAsFailure } from "../transports/transport";

/** Reads from one of Google's REST APIs, at Google's own address or at one that the user gave. */
export class GoogleApi {
  private readonly retry: RetryPolicy;

  constructor(
    private readonly address: string,
    private readonly credentials: GoogleCredentials,
    private readonly host: Pick<EmitHost, "http" | "clock">,
  ) {
    this.retry = new RetryPolicy({ retries: 3, clock: host.clock });
  }

  /** Rejects with a `UserError` that holds the server's answer. */
  async get(path: string, query: Readonly<Record<string, string | undefined>> = {}): Promise<unknown> {
    const url = new URL(`${this.address.replace(/\/$/, "")}/${path}`);
    for (const [name, value] of Object.entries(query)) if (value) url.searchParams.set(name, value);
    try {
      return await this.retry.run(() => this.attempt(url.href).catch(throwAsFailure));
    } catch (error) {
      throw new UserError(`${withoutSecrets(url.href)}: ${messageOf(error)}`);
    }
  }

  private async attempt(url: string): Promise<unknown> {
    const headers = await this.credentials.headersFor(url, "user");
    const reply = await this.host.http({ url, headers });
    if (!isSuccess(reply)) throw isTransientReply(reply) ? failureOfReply(reply) : new UserError(describeReply(reply));
    const value = parseJsonOrUndefined(reply.text);
    if (value === undefined) throw new UserError("the answer is not JSON");
    return value;
  }
}
