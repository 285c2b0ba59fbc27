// A trace of the protocol writes every message to the log, so the keys in a request's `secrets` are cut out of it.
import type { LogOutputChannel } from "vscode";

export function traceChannelOf(log: LogOutputChannel): LogOutputChannel {
  const trace = (message: string): void => log.trace(message.replace(/"secrets":.*/s, '"secrets": ...'));
  return Object.create(log, { trace: { value: trace } }) as LogOutputChannel;
}
