import { sampleColumn } from "../features/sample-column";
import { whyTooLarge } from "../formats/mermaid";
import { focusAt } from "../formats/view/focus";
import { SnapshotModel } from "../formats/view/snapshot-model";
import {
  SAMPLE_COLUMN,
  type SampleColumn,
  VIEW_CHANGED,
  VIEW_EXPORT,
  VIEW_FOCUS,
  VIEW_QUERY,
  type CursorFocus,
  type CursorFocusParams,
  type ViewExportParams,
  type ViewQueryParams,
} from "../protocol/view";
import { answer } from "../protocol/view-model/answer";
import { UserError } from "../text/errors";
import { memoizeWithin } from "../text/memoize";
import { VIEW_WRITERS } from "../workspace/graph-export";
import type { Analysis } from "../workspace/project";
import type { Registration } from "./context";
import { toLocation } from "./convert";
import { trustedProjectAt, withUserErrors } from "./requests";

/** Answers the graph page and the lineage tree. */
export const registerView: Registration = ({ connection, workspace, extended }) => {
  const modelOf = memoizeWithin(
    ({ snapshot, diagnostics }: Analysis, name: string) => new SnapshotModel(snapshot, name, diagnostics),
  );
  const modelFor = async (uri: string): Promise<SnapshotModel> => {
    const project = workspace.locate(uri)?.project;
    if (!project) throw new UserError("This Dataform project is not open in the editor.");
    // The page asks again after each analysis, so it need not wait for one that is under way.
    return modelOf(project.latest ?? (await project.fresh()), project.name);
  };

  connection.onRequest(
    VIEW_QUERY,
    withUserErrors(async ({ uri, query }: ViewQueryParams) => answer(await modelFor(uri), query)),
  );

  connection.onRequest(
    VIEW_EXPORT,
    withUserErrors(async ({ uri, format, ids, start, overlay }: ViewExportParams) => {
      const text = VIEW_WRITERS[format](await modelFor(uri), ids.toSorted(), { start, overlay });
      const excess = format === "mermaid" && whyTooLarge(text);
      const remedy = "Filter the overview, export a Focus view or DOT, or use `sqlx-lineage graph --select`.";
      if (excess) connection.window.showWarningMessage(`${excess} ${remedy}`);
      return text;
    }),
  );

  connection.onRequest(VIEW_FOCUS, async ({ uri, position }: CursorFocusParams): Promise<CursorFocus | null> => {
    const document = await workspace.documentAt(uri);
    if (!document) return null;
    const { project, snapshot, file } = document;
    return { project: project.rootUri, ...focusAt(snapshot, file.path, position && file.lines.offsetAt(position)) };
  });

  connection.onRequest(
    SAMPLE_COLUMN,
    withUserErrors(async ({ uri }: { uri: string }): Promise<SampleColumn | null> => {
      const project = trustedProjectAt(workspace, uri);
      const { snapshot } = await project.fresh();
      const sample = sampleColumn(snapshot);
      return sample
        ? { action: sample.table, column: sample.column, ...toLocation({ project, snapshot }, sample.alias) }
        : null;
    }),
  );

  workspace.on("added", (project) => {
    if (extended)
      project.on("analyzed", () => void connection.sendNotification(VIEW_CHANGED, { uri: project.rootUri }));
  });
  return {};
};
