import { withoutSecrets, type GoogleCredentials } from "../../project/network";
import { UserError } from "../../text/errors";
import { parseJsonOrUndefined } from "../../text/json";
import type { Surroundings } from "../surroundings";
import { describeReply, failureOf, failureOfReply, isSuccess } from "../transports/transport";

const RETRIES = 3;
const BACKOFF_MS = 500;

/** Reads from one of Google's REST APIs, at Google's own address or at one that the user gave. */
export class GoogleApi {
  constructor(
    private readonly address: string,
    private readonly credentials: GoogleCredentials,
    private readonly world: Pick<Surroundings, "http" | "clock">,
  ) {}

  /** Rejects with a `UserError` that holds the server's answer. */
  async get(path: string, query: Readonly<Record<string, string | undefined>> = {}): Promise<unknown> {
    const url = new URL(`${this.address.replace(/\/$/, "")}/${path}`);
    for (const [name, value] of Object.entries(query)) if (value) url.searchParams.set(name, value);
    for (let attempt = 0; ; attempt++) {
      try {
        return await this.attempt(url.href);
      } catch (error) {
        const { scope, message } = failureOf(error);
        if (scope !== "retry" || attempt === RETRIES) throw new UserError(`${withoutSecrets(url.href)}: ${message}`);
        await this.world.clock.sleep(BACKOFF_MS * 2 ** attempt);
      }
    }
  }

  private async attempt(url: string): Promise<unknown> {
    const headers = await this.credentials.headersFor(url, "user");
    const reply = await this.world.http({ url, headers });
    if (!isSuccess(reply)) {
      const failure = failureOfReply(reply);
      throw failure.scope === "retry" ? failure : new UserError(describeReply(reply));
    }
    const value = parseJsonOrUndefined(reply.text);
    if (value === undefined) throw new UserError("the answer is not JSON");
    return value;
  }
}
