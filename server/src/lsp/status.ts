import { inspect, isDeepStrictEqual } from "node:util";
import type { WorkDoneProgressServerReporter } from "vscode-languageserver/node";
import type { Snapshot } from "../analysis/snapshot";
import { FIRST_LINEAGE_CORE } from "../project/settings";
import { STATUS_NOTIFICATION, type ProjectStatus, type StatusParams } from "../protocol/status";
import { byCause } from "../rules/causes";
import type { Diagnostic } from "../rules/diagnostic";
import { isCoreOlderThan } from "../semantics/core-version";
import { SCHEMAS_FOLDER } from "../sources/schema-file";
import { messageOf } from "../text/errors";
import { memoize } from "../text/memoize";
import type { Registration, ServerContext } from "./context";
import type { LiveProject } from "./live-project";

/** A compile that ends sooner is not worth a flicker of progress. */
const PROGRESS_AFTER_MS = 400;

/** Tells the client what state each project is in. */
export const registerStatus: Registration = (context) => {
  const { connection, workspace, extended } = context;
  const statuses = new Map<LiveProject, ProjectStatus>();
  const send = (): void => {
    const params: StatusParams = { projects: [...statuses.values()] };
    if (extended) void connection.sendNotification(STATUS_NOTIFICATION, params);
  };
  const update = (project: LiveProject, state: ProjectStatus["state"], message?: string): void => {
    const status = statusOf(project, state, message);
    if (isDeepStrictEqual(statuses.get(project), status)) return;
    statuses.set(project, status);
    send();
  };

  workspace.on("added", (project) => {
    project.once("busy", () => showFirstCompile(context, project));
    project.on("busy", () => update(project, "compiling"));
    project.on("analyzed", () => update(project, "ready"));
    project.on("failed", (error) => {
      connection.console.error(`The analysis of ${project.root} failed: ${inspect(error)}`);
      update(project, "failed", messageOf(error));
    });
  });
  workspace.on("removed", (project) => {
    statuses.delete(project);
    send();
  });
  return {};
};

const severitiesOf = memoize((inFile: readonly Diagnostic[]) => byCause(inFile).map(({ severity }) => severity));

function statusOf(project: LiveProject, state: ProjectStatus["state"], message?: string): ProjectStatus {
  const { snapshot, diagnostics } = project.latest ?? {};
  const counts = { error: 0, warning: 0, info: 0, hint: 0 };
  for (const inFile of diagnostics?.values() ?? []) for (const severity of severitiesOf(inFile)) counts[severity]++;
  return {
    rootUri: project.rootUri,
    name: project.name,
    state: project.trusted ? state : "untrusted",
    message,
    actions: snapshot?.actions.length ?? 0,
    errors: counts.error,
    warnings: counts.warning,
    schemas: snapshot?.files.under(SCHEMAS_FOLDER).filter(({ text }) => text !== "").length ?? 0,
    lineage: snapshot ? reportingIn(snapshot) : "unset",
  };
}

function reportingIn(snapshot: Snapshot): ProjectStatus["lineage"] {
  const { lineage } = snapshot.settings;
  return lineage === "enabled" && isCoreOlderThan(snapshot, FIRST_LINEAGE_CORE) ? "old-core" : lineage;
}

function showFirstCompile({ connection, client }: ServerContext, project: LiveProject): void {
  if (!client.window?.workDoneProgress) return;
  let progress: Promise<WorkDoneProgressServerReporter | undefined> | undefined;
  const timer = setTimeout(() => {
    progress = connection.window.createWorkDoneProgress().catch(() => undefined);
    void progress.then((reporter) => reporter?.begin("SQLX Lineage", undefined, `Compiling ${project.name}`));
  }, PROGRESS_AFTER_MS);
  const finish = (): void => {
    clearTimeout(timer);
    void progress?.then((reporter) => reporter?.done());
  };
  void project.fresh().then(finish, finish);
}
