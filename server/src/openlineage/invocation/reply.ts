// A reply of Dataform's `workflowInvocations:query`: what became of each action in one real run.
import * as z from "zod";
import type { Target } from "../../project/action";
import { UserError } from "../../text/errors";
import { isRecord, parseJsonOrUndefined } from "../../text/json";
import { parseOrThrow } from "../config/client-config";

const STATES = ["PENDING", "RUNNING", "SKIPPED", "DISABLED", "SUCCEEDED", "CANCELLED", "FAILED"] as const;

export interface InvokedAction {
  readonly target: Target;
  readonly state: (typeof STATES)[number];
  readonly failureReason?: string;
  readonly startTime?: string;
  readonly endTime?: string;
  readonly jobId?: string;
  readonly sql?: string;
}

export interface InvocationPage {
  readonly actions: readonly InvokedAction[];
  readonly nextPageToken?: string;
}

const optionalText = z.string().optional();
const time = z.iso.datetime({ offset: true }).optional();
const target = z.object({ database: optionalText, schema: optionalText, name: z.string() });
const page = z.object({
  workflowInvocationActions: z
    .array(
      z.object({
        target,
        // The API's JSON may leave out a default value.
        state: z.enum(STATES).default("PENDING"),
        failureReason: optionalText,
        invocationTiming: z.object({ startTime: time, endTime: time }).optional(),
        bigqueryAction: z.object({ jobId: optionalText, sqlScript: optionalText }).optional(),
        dataPreparationAction: z.object({ jobId: optionalText }).optional(),
      }),
    )
    .default([]),
  nextPageToken: optionalText,
});

export function parsePage(value: unknown, source: string): InvocationPage {
  const { workflowInvocationActions, nextPageToken } = parseOrThrow(page, value, source);
  const actions = workflowInvocationActions.map(({ invocationTiming, bigqueryAction, ...action }) => ({
    ...action,
    ...invocationTiming,
    jobId: bigqueryAction?.jobId ?? action.dataPreparationAction?.jobId,
    sql: bigqueryAction?.sqlScript,
  }));
  return { actions, nextPageToken: nextPageToken || undefined };
}

/** A saved file holds one reply, or an array of the replies for its pages. */
export function parseSavedReply(text: string, file: string): InvocationPage {
  const value = parseJsonOrUndefined(text);
  if (value === undefined) throw new UserError(`${file} is not JSON.`);
  const replies: unknown[] = Array.isArray(value) ? value : [value];
  if (!replies.every(isRecord) || !replies.some((reply) => "workflowInvocationActions" in reply)) {
    throw new UserError(`${file} has no workflowInvocationActions. Save the reply of workflowInvocations:query.`);
  }
  const pages = replies.map((reply) => parsePage(reply, file));
  return { actions: pages.flatMap(({ actions }) => actions), nextPageToken: pages.at(-1)?.nextPageToken };
}
