// What other values of the project's variables could define. One compile shows only the branches that it took.
import { posix } from "node:path";
import type { AnalyzedAction } from "../../analysis/analyzed-action";
import type { Snapshot } from "../../analysis/snapshot";
import type { SourceFile } from "../../project/files";
import { possibleNamesOf } from "../../project/possible-names";
import { configOf } from "../../semantics/action-sites";
import { basis, filesWhere, per, perSnapshot } from "../../semantics/aspects";
import { configBlockOf } from "../../sqlx/javascript/script";
import { entryOf } from "../../sqlx/values";

const READS_VARIABLES = /\b(vars|projectConfig)\b/;
/** A package may define actions too. */
const MAY_DEFINE = /\b(publish|operate|declare)\b|\brequire\s*\(\s*["'`](?!\.|includes\/)/;
const WHOLE_WORD_IN_CODE = /(?<=["'`])[\p{L}\p{N}_*-]+(?=["'`])|[\p{L}\p{N}_]+(?=\s*:)/gu;

/** A file whose actions may differ with the variables. */
interface VariableFile {
  readonly path: string;
  /** Those that it, or the code that it uses, spells out. */
  readonly names: ReadonlySet<string>;
  readonly computesNames: boolean;
}

const scripts = per(basis, ({ files, settings }) => {
  const code = files
    .all()
    .filter(({ path }) => path.endsWith(".js") || /^(definitions|includes)\/.*\.json$/.test(path));
  const includes = code.filter(({ path }) => path.startsWith("includes/")).map(({ path }) => posix.parse(path).name);
  const texts = [...code.map(({ text }) => text), JSON.stringify(settings.values.vars ?? {})];
  const sharedWords = new Set(texts.flatMap(wordsIn));
  const readVariables = code.some(({ text }) => READS_VARIABLES.test(text));
  const describe = ({ path, text }: SourceFile): VariableFile[] => {
    const computesNames = path.endsWith(".sqlx") || possibleNamesOf(path, text, includes) === undefined;
    if (!READS_VARIABLES.test(text) && !(computesNames && readVariables)) return [];
    const isShared = computesNames && path.endsWith(".js");
    return [{ path, computesNames, names: isShared ? sharedWords : new Set(wordsIn(text)) }];
  };
  const defining = code.filter(
    ({ path, text }) => /^(definitions|includes)\/.*\.js$/.test(path) && MAY_DEFINE.test(text),
  );
  return { describe, variable: defining.flatMap(describe) };
});

const sqlxThatComputesNames = filesWhere((file) => /^definitions\/.*\.sqlx$/s.test(file.path) && computesName(file));

const variableFiles = perSnapshot((snapshot) => {
  const { describe, variable } = scripts(snapshot);
  return [...variable, ...sqlxThatComputesNames(snapshot).flatMap(describe)];
});

function wordsIn(code: string): string[] {
  return code.match(WHOLE_WORD_IN_CODE) ?? [];
}

function computesName(sqlx: SourceFile): boolean {
  if (/\bdeclare\(/.test(sqlx.text)) return true;
  const config = /\bname\b|\.\.\./.test(sqlx.text) ? configBlockOf(sqlx) : undefined;
  return config !== undefined && (config.open || entryOf(config, "name")?.value.kind === "computed");
}

/** A JavaScript file that spells the name, and that may define it under other variables. */
export function scriptThatMayDefine(snapshot: Snapshot, name: string): string | undefined {
  return scripts(snapshot).variable.find(({ names }) => names.has(name))?.path;
}

/** Whether a file other than `except` could define an action of this name under other variables. */
export function chanceOfNamesake(snapshot: Snapshot, name: string, except?: string): "likely" | "possible" | "none" {
  const others = variableFiles(snapshot).filter(({ path }) => path !== except);
  if (others.some(({ names }) => names.has(name))) return "likely";
  return others.some(({ computesNames }) => computesNames) ? "possible" : "none";
}

/** Whether the action exists whatever the variables, and with the same values for these keys of its config. */
export function isConstant(snapshot: Snapshot, action: AnalyzedAction, keys: readonly string[]): boolean {
  if (variableFiles(snapshot).some(({ path }) => path === action.file.path)) return false;
  const { entries } = configOf(snapshot, action);
  return !entries.some(({ key, value }) => keys.includes(key.value) && value.kind === "computed");
}
