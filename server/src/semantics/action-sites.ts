// Which actions a file, or a place in it, belongs to.
import type { AnalyzedAction } from "../analysis/analyzed-action";
import type { Snapshot } from "../analysis/snapshot";
import { actionListOf, configSiteOf, type ConfigSite } from "../project/config-sites";
import type { SourceFile } from "../project/files";
import { entryOf, type StringValue } from "../sqlx/values";
import { groupBy } from "../text/maps";
import { memoize, memoizeWithin } from "../text/memoize";
import { touches } from "../text/span";

export interface ActionSite {
  readonly action: AnalyzedAction;
  readonly config: ConfigSite;
}

export function configOf(snapshot: Snapshot, { compiled, file }: AnalyzedAction): ConfigSite {
  return configSiteOf(compiled, actionListOf(compiled, snapshot.files) ?? file);
}

/** The actions whose SQL or config the file holds. Built-in assertions have no text of their own and are left out. */
export const actionSitesIn = memoizeWithin((snapshot: Snapshot, file: SourceFile): readonly ActionSite[] =>
  (file.path.endsWith("/actions.yaml") ? actionsBeside(snapshot, file) : snapshot.actionsIn(file.path))
    .filter(({ compiled }) => compiled.parent === undefined)
    .map((action) => ({ action, config: configOf(snapshot, action) }))
    .filter(({ action, config }) => action.file === file || config.file === file),
);

/** Several where one call of JavaScript runs many times. */
export function actionSitesAt(snapshot: Snapshot, file: SourceFile, offset: number): ActionSite[] {
  return actionSitesIn(snapshot, file).filter(({ config }) => config.file !== file || touches(config.extent, offset));
}

/** The string that gives the action its name, where there is one. Otherwise the file's name or JavaScript does. */
export function ownNameOf(config: ConfigSite): StringValue | undefined {
  const name = entryOf(config, "name")?.value ?? config.call?.args[0];
  return name?.kind === "string" ? name : undefined;
}

function actionsBeside(snapshot: Snapshot, list: SourceFile): AnalyzedAction[] {
  const folder = list.path.slice(0, list.path.lastIndexOf("/") + 1);
  return snapshot.actions.filter(({ file }) => file.path.startsWith(folder) && !/\.(sqlx|js)$/.test(file.path));
}

const byDefinition = memoize(({ allActions }: Snapshot) =>
  groupBy(
    allActions.filter(({ compiled }) => compiled.definedAt && compiled.parent === undefined),
    definitionKey,
  ),
);

function definitionKey({ compiled }: AnalyzedAction): string {
  return `${compiled.definedAt?.start} ${compiled.file}`;
}

/** The config, unless an edit to it would change other actions too, as in a loop. */
export function editableConfigOf(action: AnalyzedAction, snapshot: Snapshot): ConfigSite | undefined {
  const isShared = action.compiled.definedAt && byDefinition(snapshot).get(definitionKey(action))?.length !== 1;
  return isShared || action.compiled.failure ? undefined : configOf(snapshot, action);
}
