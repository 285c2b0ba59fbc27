import type { CancellationToken } from "vscode-languageserver/node";
import type { EmitParams, EmitProgress, SendParams } from "../protocol/emit";
import {
  ENDPOINTS_REQUEST,
  PLAN_REQUEST,
  PREVIEW_REQUEST,
  PROGRESS_NOTIFICATION,
  SEND_REQUEST,
  WAITING_REQUEST,
} from "../protocol/emit";
import type { Registration } from "./context";
import type { EditorEmit } from "./editor-emit";
import { signalOf, trustedProjectAt, withUserErrors } from "./requests";

const PROGRESS_STEPS = 100;

export const registerEmit: Registration = ({ connection, workspace }) => {
  const log = (line: string): void => connection.console.info(line);

  function handle<P extends EmitParams>(
    method: string,
    answer: (emit: EditorEmit, params: P, token: CancellationToken) => Promise<object>,
  ): void {
    const handler = async (params: P, token: CancellationToken): Promise<object> => {
      const { EditorEmit } = await import("./editor-emit");
      const project = trustedProjectAt(workspace, params.uri);
      return answer(await EditorEmit.open(project, params, log), params, token);
    };
    connection.onRequest(method, withUserErrors(handler));
  }

  connection.onRequest(
    ENDPOINTS_REQUEST,
    withUserErrors(async (params: EmitParams) => {
      const { endpointsOf } = await import("./editor-emit");
      return endpointsOf(trustedProjectAt(workspace, params.uri), params, log);
    }),
  );
  connection.onRequest(WAITING_REQUEST, async ({ uri }: { uri: string }) => {
    const project = workspace.locate(uri)?.project;
    return project ? (await import("../openlineage/delivery/resend")).countWaiting(project.root) : 0;
  });
  handle(PLAN_REQUEST, (emit) => emit.plan());
  handle(PREVIEW_REQUEST, (emit) => emit.preview());
  handle(SEND_REQUEST, (emit, { confirmed, secrets, progressId }: SendParams, token) =>
    emit.send(confirmed, secrets ?? { keys: {} }, {
      cancel: signalOf(token),
      onProgress(settled, total) {
        if (progressId === undefined || settled % Math.ceil(total / PROGRESS_STEPS) !== 0) return;
        void connection.sendNotification(PROGRESS_NOTIFICATION, { progressId, settled, total } satisfies EmitProgress);
      },
    }),
  );
  return {};
};
