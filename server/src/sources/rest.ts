// Reading a JSON API. The shells supply the connection, since nothing here may reach the network by itself.
import type * as z from "zod";
import { isRecord, parseJsonOrUndefined } from "../text/json";
import { isTransientReply, RequestError, RetryPolicy } from "./retry";

/** A GET below the API's address, with credentials. Rejects with a `UserError` when no reply comes. */
export type Get = (path: string, signal: AbortSignal) => Promise<Reply>;

interface Reply {
  readonly status: number;
  readonly headers: Readonly<Record<string, string | undefined>>;
  readonly text: string;
}

export const CONCURRENT_REQUESTS = 8;
const MAX_CAUSE_LENGTH = 300;

export class Refusal extends RequestError {
  constructor(
    readonly status: number,
    message: string,
    reply?: Reply,
  ) {
    super(message, reply !== undefined && isTransientReply(reply), reply?.headers["retry-after"]);
  }
}

export class Api {
  private readonly ended = new AbortController();
  private readonly signal: AbortSignal;
  private readonly retry: RetryPolicy;

  constructor(
    private readonly name: string,
    private readonly get: Get,
    cancelled?: AbortSignal,
  ) {
    this.signal = AbortSignal.any([this.ended.signal, ...(cancelled ? [cancelled] : [])]);
    this.retry = new RetryPolicy({ retries: 2, signal: this.signal });
  }

  /** Rejects with a `Refusal` when the reply is an error, or has another shape. */
  async read<T>(shape: z.ZodType<T>, parts: readonly string[], query: Record<string, string> = {}): Promise<T> {
    const path = parts.map((part) => `/${encodeURIComponent(part)}`).join("");
    const search = new URLSearchParams(query).toString();
    return this.retry.run(async () => {
      const reply = await this.get(search ? `${path}?${search}` : path, this.signal);
      const { status, text } = reply;
      const json = parseJsonOrUndefined(text);
      if (status !== 200)
        throw new Refusal(status, `${this.name} answered ${status} to ${path}${causeOf(json, text)}`, reply);
      const result = shape.safeParse(json);
      if (result.success) return result.data;
      throw new Refusal(status, `The reply to ${path} is not what ${this.name} gives. Is the address that of its API?`);
    });
  }

  /** Drops the requests that are under way or waiting, as after a failure. */
  end(): void {
    this.ended.abort();
  }
}

function causeOf(json: unknown, text: string): string {
  const message = isRecord(json) && isRecord(json.error) ? json.error.message : undefined;
  const cause = (typeof message === "string" ? message : text).replace(/\s+/g, " ").trim();
  return cause && !cause.startsWith("<") ? `: ${cause.slice(0, MAX_CAUSE_LENGTH)}` : ".";
}

/** Every page of one of Google's lists. A token that comes again ends it, so that no server can keep it going. */
export async function allPages<Page extends { readonly nextPageToken?: string }>(
  read: (query: { pageToken?: string }) => Promise<Page>,
): Promise<Page[]> {
  const pages: Page[] = [];
  const tokens = new Set([""]);
  for (const pageToken of tokens) {
    const page = await read(pageToken ? { pageToken } : {});
    pages.push(page);
    tokens.add(page.nextPageToken ?? "");
  }
  return pages;
}
