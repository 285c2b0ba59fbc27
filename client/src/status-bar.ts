import * as vscode from "vscode";
import type { ProjectStatus } from "../../server/src/protocol/status";
import type { Extension } from "./context";

interface Appearance {
  readonly text: string;
  readonly tooltip: string;
  readonly command: string;
}

const REPORTING: Record<ProjectStatus["lineage"], { label: string; meaning: string }> = {
  enabled: { label: "on", meaning: "Dataform reports the lineage of its runs to Google's catalog." },
  disabled: {
    label: "opted out",
    meaning: "The project has opted out: Dataform reports no lineage, and Emit Lineage sends none.",
  },
  unset: {
    label: "not set",
    meaning: "Dataform reports no lineage until lineage.enabled is true. Emit Lineage still sends it when you ask.",
  },
  invalid: {
    label: "invalid",
    meaning: "The lineage setting does not mean what it seems to. Emit Lineage sends nothing until it is mended.",
  },
  "old-core": {
    label: "needs a newer core",
    meaning: "Lineage is turned on, but the project's Dataform core is too old for that setting, and reports none.",
  },
};

/** Shows the state of the active file's project. */
export function registerStatusBar({ context, projects }: Extension): void {
  const item = vscode.window.createStatusBarItem("sqlxLineage.status", vscode.StatusBarAlignment.Left);
  item.name = "SQLX Lineage";
  const refresh = (): void => {
    const project = projects.holding(vscode.window.activeTextEditor?.document.uri) ?? projects.all[0];
    if (!project) return item.hide();
    Object.assign(item, appearanceOf(project));
    item.show();
  };
  context.subscriptions.push(item, projects.onDidChange(refresh), vscode.window.onDidChangeActiveTextEditor(refresh));
}

function appearanceOf({ name, state, message, actions, errors, warnings, lineage }: ProjectStatus): Appearance {
  switch (state) {
    case "compiling":
      return { text: "$(sync~spin) SQLX: compiling", tooltip: `Compiling ${name}.`, command: "sqlxLineage.showLog" };
    case "untrusted":
      return {
        text: "$(shield) SQLX: Restricted Mode",
        tooltip:
          "Lineage needs the project's JavaScript to run, which Restricted Mode forbids. Click to trust the folder.",
        command: "workbench.trust.manage",
      };
    case "failed":
      return { text: "$(error) SQLX: failed", tooltip: `${name}: ${message}`, command: "sqlxLineage.showLog" };
    case "ready": {
      const { meaning } = REPORTING[lineage];
      const label = `Dataform reporting ${REPORTING[lineage].label}`;
      const tooltip = `${name}\nActions: ${actions}. Errors: ${errors}. Warnings: ${warnings}.\n${meaning}`;
      if (errors === 0) return { text: `$(type-hierarchy) SQLX: ${label}`, tooltip, command: "sqlxLineage.showGraph" };
      const text = `$(error) SQLX: ${errors} ${errors === 1 ? "error" : "errors"}, ${label}`;
      return { text, tooltip, command: "workbench.actions.view.problems" };
    }
  }
}
