// The places that findings point at.
import type { AnalyzedAction } from "../../analysis/analyzed-action";
import type { Snapshot } from "../../analysis/snapshot";
import type { ActionRef } from "../../project/action";
import { actionListOf, callSite, configSiteOf, type ConfigSite } from "../../project/config-sites";
import type { SourceFile } from "../../project/files";
import { likelyPlaceOfRef, nameLocation, sitesOfRef } from "../../project/ref-sites";
import type { SqlSpan } from "../../resolve/resolution";
import { configEntry, type ColumnKey } from "../../semantics/config-columns";
import { locate, locateAction, sqlTextAt } from "../../semantics/locate";
import { about, basis } from "../../semantics/aspects";
import { spanOf } from "../../sqlx/values";
import type { Location, Span } from "../../text/span";
import type { Related } from "../diagnostic";
import type { Ask } from "../rule";

const MAX_CALLS = 5;

/** For fixes and project checks, which see the whole snapshot. */
export function askOf(snapshot: Snapshot): Ask {
  return (question, ...keys) => question(snapshot, ...keys);
}

/** As `configOf`, for a check that has to ask about the other files. */
export function askConfig({ id, compiled, file }: AnalyzedAction, ask: Ask): ConfigSite {
  const isListed = !/\.(sqlx|js|yaml)$/.test(file.path);
  return configSiteOf(compiled, (isListed ? ask(listOf, id) : undefined) ?? file);
}

/** The action's config and then, where an include defines the action, the config that it has in there. */
function askConfigs(action: AnalyzedAction, ask: Ask): ConfigSite[] {
  const { innerCall } = action.compiled;
  const include = innerCall && ask(fileAt, innerCall.file);
  return [askConfig(action, ask), ...(include ? [callSite(include, innerCall.span)] : [])];
}

/** Whichever of those has the key written in it. */
export function askConfigWith(action: AnalyzedAction, key: ColumnKey, ask: Ask): ConfigSite {
  return askConfigs(action, ask).find((config) => configEntry(config, key)) ?? askConfig(action, ask);
}

export function placeOfConfigKey(action: AnalyzedAction, key: ColumnKey, ask: Ask): Location {
  const config = askConfigWith(action, key, ask);
  const entry = configEntry(config, key);
  return entry ? { file: config.file.path, span: spanOf(entry.key) } : placeOfAction(action);
}

const fileAt = about(basis, (snapshot: Snapshot, path: string) => snapshot.files.get(path));

function listOf(snapshot: Snapshot, id: string): SourceFile | undefined {
  const action = snapshot.anyAction(id);
  return action && actionListOf(action.compiled, snapshot.files);
}

/** No more than one line, so that a long definition is not all underlined. */
export function placeOfAction(action: AnalyzedAction): Location {
  const { file, span } = locateAction(action);
  const { lines } = action.file;
  const lineEnd = lines.lineSpan(lines.positionAt(span.start).line).end;
  return { file, span: { start: span.start, end: span.end > span.start ? Math.min(span.end, lineEnd) : lineEnd } };
}

/** Where some compiled SQL is written. Where that is lost, the same words in the definition, if it has them just once. */
export function placeOfSql(action: AnalyzedAction, at: SqlSpan): Location {
  const { file, span, generated, calls } = locate(action, at);
  if (!generated || calls || action.compiled.sql[at.piece]?.origin) return { file, span };
  const words = sqlTextAt(action, at).replace(/^`|`$/g, "");
  const { form, extent } = configSiteOf(action.compiled, action.file);
  const found = form === "yaml" ? undefined : onlyOccurrence(action.file.text, extent, words);
  return found ? { file, span: found } : placeOfAction(action);
}

/** The name at each site that spells the ref, or else the one place most likely to have computed it. */
export function placesOfRef(action: AnalyzedAction, ref: ActionRef, ask: Ask): Location[] {
  for (const config of askConfigs(action, ask)) {
    const sites = sitesOfRef(ref, config);
    if (sites.length > 0) return sites.map(nameLocation);
    const span = likelyPlaceOfRef(ref, config);
    if (span) return [{ file: config.file.path, span }];
  }
  const [match] = ref.matches;
  const { reads, writes } = action.resolution;
  const mention = [...reads, ...writes].find(({ table }) => table === match || table.endsWith(`.${ref.written.name}`));
  return [mention && ref.via !== "dependency" ? placeOfSql(action, mention.at) : placeOfAction(action)];
}

function onlyOccurrence(text: string, within: Span, words: string): Span | undefined {
  if (!/\w/.test(words)) return undefined;
  const part = text.slice(within.start, within.end);
  const starts: number[] = [];
  for (let at = part.indexOf(words); at >= 0 && starts.length < 2; at = part.indexOf(words, at + 1)) {
    if (!/\w/.test(part.charAt(at - 1) + part.charAt(at + words.length))) starts.push(within.start + at);
  }
  const [start, another] = starts;
  return start === undefined || another !== undefined ? undefined : { start, end: start + words.length };
}

/** For a related location. Empty when there is no such action. */
export function definitionOf(snapshot: Snapshot, id: string): Related[] {
  const action = snapshot.anyAction(id);
  return action ? [{ ...placeOfAction(action), message: `${id} is defined here.` }] : [];
}

/** For a finding in SQL that JavaScript wrote: how the action came to have it. */
export function callsLeadingTo(action: AnalyzedAction, at: SqlSpan): Related[] {
  const { calls = [] } = locate(action, at);
  const shown = calls.length > MAX_CALLS ? [...calls.slice(0, MAX_CALLS - 1), ...calls.slice(-1)] : calls;
  return shown.map((call) => ({ ...call, message: "The SQL comes through this call." }));
}
