import type { CancellationToken } from "vscode-languageserver/node";
import type { EmitParams, EmitProgress, SendParams } from "../protocol/emit";
import { PLAN_REQUEST, PREVIEW_REQUEST, PROGRESS_NOTIFICATION, SEND_REQUEST } from "../protocol/emit";
import type { Registration } from "./context";
import type { EditorEmit } from "./editor-emit";
import { trustedProjectAt, withUserErrors } from "./requests";

const PROGRESS_STEPS = 100;

export const registerEmit: Registration = ({ connection, workspace }) => {
  function handle<P extends EmitParams>(
    method: string,
    answer: (emit: EditorEmit, params: P, token: CancellationToken) => Promise<object>,
  ): void {
    const handler = async (params: P, token: CancellationToken): Promise<object> => {
      const { EditorEmit } = await import("./editor-emit");
      const project = trustedProjectAt(workspace, params.uri);
      return answer(await EditorEmit.open(project, params, (line) => connection.console.info(line)), params, token);
    };
    connection.onRequest(method, withUserErrors(handler));
  }

  handle(PLAN_REQUEST, (emit) => emit.plan());
  handle(PREVIEW_REQUEST, (emit) => emit.preview());
  handle(SEND_REQUEST, (emit, { confirmed, secrets, progressId }: SendParams, token) => {
    const cancelled = new AbortController();
    if (token.isCancellationRequested) cancelled.abort();
    token.onCancellationRequested(() => cancelled.abort());
    return emit.send(confirmed, secrets ?? { keys: {} }, {
      cancel: cancelled.signal,
      onProgress(settled, total) {
        if (progressId === undefined || settled % Math.ceil(total / PROGRESS_STEPS) !== 0) return;
        void connection.sendNotification(PROGRESS_NOTIFICATION, { progressId, settled, total } satisfies EmitProgress);
      },
    });
  });
  return {};
};
