import { compiledScript, hasIncrementalRun, placedInScript } from "../formats/compiled-sql";
import * as protocol from "../protocol/compiled-sql";
import { actionSitesAt } from "../semantics/action-sites";
import { actionsUsingLiteral, actionsUsingScript } from "../semantics/locate";
import { UserError } from "../text/errors";
import { LineIndex } from "../text/line-index";
import { findingsOf } from "../workspace/lint-scope";
import type { Registration } from "./context";
import { toLocation } from "./convert";
import { toDiagnostic } from "./diagnostics";
import { trustedProjectAt, withUserErrors } from "./requests";

export const registerCompiledSql: Registration = ({ connection, workspace }) => {
  const actionsAt = async ({ uri, position }: protocol.ActionsAtParams): Promise<string[]> => {
    trustedProjectAt(workspace, uri);
    const { snapshot, file } = (await workspace.documentAt(uri)) ?? {};
    if (!snapshot || !file) return [];
    const offset = file.lines.offsetAt(position);
    const nearest = [
      actionSitesAt(snapshot, file, offset).map(({ action }) => action),
      [...actionsUsingLiteral(snapshot, file.path, offset)],
      snapshot.actionsIn(file.path),
      actionsUsingScript(snapshot, file.path),
    ].find(({ length }) => length > 0);
    return nearest?.map(({ id }) => id) ?? [];
  };

  const compiledSql = async (params: protocol.CompiledSqlParams): Promise<protocol.CompiledSqlResult> => {
    const project = trustedProjectAt(workspace, params.uri);
    const analysis = await project.fresh();
    const { snapshot } = analysis;
    const analyzed = { project, snapshot };
    // While its name is being typed, the file's one action is still the one that was asked for.
    const inFile = snapshot
      .actionsIn(workspace.locate(params.uri)?.path ?? "")
      .filter(({ compiled }) => !compiled.parent);
    const action = snapshot.action(params.action) ?? (inFile.length === 1 ? inFile[0] : undefined);
    try {
      if (!action) throw new UserError(`The project no longer defines ${params.action}.`);
      const script = compiledScript(action, params.run);
      const lines = new LineIndex(script.text);
      const diagnostics = placedInScript(action, script, findingsOf(analysis)).map(({ diagnostic, span }) => ({
        ...toDiagnostic(analyzed, diagnostic),
        range: lines.rangeOf(span),
        relatedInformation: [{ location: toLocation(analyzed, diagnostic), message: "It is written here." }],
      }));
      return { text: script.text, hasIncrementalRun: hasIncrementalRun(action), diagnostics };
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return { text: `${error.message.replace(/^/gm, "-- ")}\n`, hasIncrementalRun: false, diagnostics: [] };
    }
  };

  connection.onRequest(protocol.ACTIONS_AT_REQUEST, withUserErrors(actionsAt));
  connection.onRequest(protocol.COMPILED_SQL_REQUEST, withUserErrors(compiledSql));
  return {};
};
