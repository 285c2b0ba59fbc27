// What the request handlers share.
import { LSPErrorCodes, ResponseError, type CancellationToken } from "vscode-languageserver/node";
import { UserError } from "../text/errors";
import type { LiveProject } from "./live-project";
import type { Workspace } from "./workspace";

/** Lets a `UserError` reach the client in its own words, which the protocol library would otherwise wrap. */
export function withUserErrors<Args extends unknown[], Result>(
  handler: (...args: Args) => Promise<Result>,
): (...args: Args) => Promise<Result> {
  return async (...args) => {
    try {
      return await handler(...args);
    } catch (error) {
      throw error instanceof UserError ? new ResponseError(LSPErrorCodes.RequestFailed, error.message) : error;
    }
  };
}

/** The project at a URI, for a request that needs it compiled. */
export function trustedProjectAt(workspace: Workspace, uri: string): LiveProject {
  const project = workspace.locate(uri)?.project;
  if (!project) throw new UserError("That is not in a Dataform project.");
  if (!project.trusted) throw new UserError("This needs the project's JavaScript to run, so trust the folder first.");
  return project;
}

/** Aborts when the client cancels the request, with the error that is then its answer. */
export function signalOf(token: CancellationToken): AbortSignal {
  const controller = new AbortController();
  const abort = (): void => controller.abort(new ResponseError(LSPErrorCodes.RequestCancelled, "Cancelled."));
  if (token.isCancellationRequested) abort();
  token.onCancellationRequested(abort);
  return controller.signal;
}
