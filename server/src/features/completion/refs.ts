// The names of actions, in a ref or a list of dependencies.
import type { AnalyzedAction } from "../../analysis/analyzed-action";
import { canBeReferredTo } from "../../analysis/table-names";
import { definesTable, refMatches } from "../../project/action";
import { refCallsIn, refSitesOf, type RefSite } from "../../project/ref-sites";
import { actionSitesAt } from "../../semantics/action-sites";
import type { Cursor } from "../../semantics/cursor";
import { kindName } from "../../semantics/display-names";
import { qualifiersOf } from "../../semantics/ref-matches";
import { configBlockOf, scriptOf } from "../../sqlx/javascript/script";
import type { Entry, StringValue, Value } from "../../sqlx/values";
import { sortedUnique } from "../../text/order";
import { START_OF_FILE, touches, type Span } from "../../text/span";
import { bestMatches } from "../fuzzy-match";
import { detailOf, type Completion, type Completions } from "./model";

const MOST_ACTIONS = 300;
const REST_OF_NAME = /[\p{L}\p{N}_*-]*/uy;

export function completeRef(cursor: Cursor): Completions | undefined {
  const { file, offset } = cursor;
  const holds = (value: Value | undefined): value is StringValue =>
    value?.kind === "string" && touches(value.content, offset);
  for (const site of [...refCallsIn(file), ...dependenciesAround(cursor)]) {
    if (site.via === "self") continue;
    if (holds(site.name)) return actionNames(cursor, site, typedPart(cursor, site.name), site.name);
    if (holds(site.schema)) return qualifiers(cursor, site.schema, "schema");
    if (holds(site.database)) return qualifiers(cursor, site.database, "database");
    if (!site.name && touches(site.span, offset) && file.text[offset - 1] === "(") {
      return actionNames(cursor, site, { start: offset, end: offset });
    }
  }
  return undefined;
}

function dependenciesAround(cursor: Cursor): RefSite[] {
  return refSitesOf({ file: cursor.file, form: "call", entries: entriesAround(cursor), extent: START_OF_FILE });
}

/** Those of the config block, or of the calls that the cursor is in, whether or not they define an action yet. */
function entriesAround({ snapshot, file, offset }: Cursor): readonly Entry[] {
  if (file.path.endsWith(".sqlx")) return configBlockOf(file)?.entries ?? [];
  if (file.path.endsWith(".yaml")) {
    const isAnalyzed = snapshot.files.get(file.path) === file;
    return isAnalyzed ? actionSitesAt(snapshot, file, offset).flatMap(({ config }) => config.entries) : [];
  }
  return scriptOf(file)
    .calls.filter((call) => touches(call, offset))
    .flatMap(({ name, args, start, end }) =>
      args.flatMap((value) => [{ start, end, key: name, value }, ...(value.kind === "object" ? value.entries : [])]),
    );
}

/** A string without its closing quote runs to the end of the line, of which only the name is to be replaced. */
function typedPart({ file, offset }: Cursor, { content }: StringValue): Span {
  REST_OF_NAME.lastIndex = offset;
  return { start: content.start, end: Math.min(content.end, offset + (REST_OF_NAME.exec(file.text)?.[0].length ?? 0)) };
}

function actionNames(cursor: Cursor, site: RefSite, span: Span, name?: StringValue): Completions {
  const { snapshot, file, offset } = cursor;
  const isOwn = (action: AnalyzedAction): boolean => action.file.path === file.path && !action.compiled.definedAt;
  // A ref is for reading, and nobody reads what a built-in assertion finds.
  const isOffered = (action: AnalyzedAction): boolean =>
    site.via === "dependency"
      ? canBeReferredTo(action.compiled)
      : definesTable(action.compiled) && action.compiled.parent === undefined;
  const fits = ({ compiled: { refTarget } }: AnalyzedAction): boolean =>
    refMatches({ ...qualifiersOf(site), name: refTarget.name }, refTarget);
  const candidates = snapshot.actions.filter((each) => isOffered(each) && !isOwn(each) && fits(each));
  const typed = file.text.slice(span.start, offset);
  const actions = bestMatches(candidates, ({ compiled }) => compiled.refTarget.name, typed, MOST_ACTIONS);
  const items = actions.map((action): Completion => {
    const { refTarget, config } = action.compiled;
    const detail = detailOf(kindName(action.compiled), refTarget.schema);
    const insert = insertionOf(cursor, site, action, name);
    return { label: refTarget.name, kind: "action", detail, description: config.description, insert };
  });
  return { span, items, partial: actions.length === MOST_ACTIONS };
}

/** Where the name alone would be ambiguous, a call gets the dataset as its first argument. */
function insertionOf({ snapshot, file }: Cursor, site: RefSite, action: AnalyzedAction, string?: StringValue): string {
  const { name, schema, database } = action.compiled.refTarget;
  const rivals = snapshot.actionsMatching({ name });
  const isOnlyArgument = !string || /\(\s*$/.test(file.text.slice(site.span.start, string.start));
  const needsSchema = rivals.length > 1 && isOnlyArgument && site.via !== "dependency";
  const needsDatabase = needsSchema && rivals.filter(({ compiled }) => compiled.refTarget.schema === schema).length > 1;
  const quote = string ? file.text.charAt(string.start) : '"';
  const parts = [needsDatabase && database, needsSchema && schema, name].filter(Boolean).join(`${quote}, ${quote}`);
  return string ? parts : quote + parts + quote;
}

function qualifiers(cursor: Cursor, string: StringValue, part: "schema" | "database"): Completions {
  const names = sortedUnique(cursor.snapshot.actions.map(({ compiled }) => compiled.refTarget[part] ?? ""));
  const items = names.filter(Boolean).map((label): Completion => ({ label, kind: "dataset" }));
  return { span: typedPart(cursor, string), items };
}
