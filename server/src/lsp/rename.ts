import * as lsp from "vscode-languageserver/node";
import { notice, type Notice, type RenamePlan } from "../features/rename/plan";
import { renamableAt } from "../features/rename/rename";
import * as protocol from "../protocol/rename";
import type { Cursor } from "../semantics/cursor";
import { describePlace } from "../semantics/display-names";
import { UserError } from "../text/errors";
import { groupBy } from "../text/maps";
import { checkedRename } from "../workspace/rename";
import type { Registration, ServerContext } from "./context";
import { toWorkspaceEdit, type AnalyzedProject, type ProjectCursor } from "./convert";
import { trustedProjectAt, withUserErrors } from "./requests";
import type { Workspace } from "./workspace";

const HEADINGS: Record<Notice["kind"], string> = {
  generated: "Change by hand",
  uncertain: "Check by hand",
  warning: "Warning",
};
const MOST_PLACES_NAMED = 20;
const NOTES_URI = "untitled:Read%20before%20you%20rename";

export const registerRename: Registration = (context) => {
  const { connection, workspace, client } = context;
  const { documentChanges, changeAnnotationSupport, resourceOperations } = client.workspace?.workspaceEdit ?? {};
  const annotates = documentChanges === true && changeAnnotationSupport !== undefined;
  const mayMove = documentChanges === true && resourceOperations?.includes("rename");

  const plan = async (cursor: ProjectCursor, newName: string, reach?: protocol.Reach): Promise<RenamePlan> => {
    const checked = await checkedRename(cursor.project.source, cursor, newName, { mayMove, reach });
    announce(context, cursor, checked.notices);
    return checked;
  };
  const rename = async (cursor: ProjectCursor, { newName }: lsp.RenameParams): Promise<lsp.WorkspaceEdit> => {
    const planned = await plan(cursor, newName);
    if (annotates && planned.notices.length > 0) return toPreview(cursor, planned, newName, context.extended);
    return planned.move ? { documentChanges: toChanges(cursor, planned) } : toWorkspaceEdit(cursor, planned);
  };
  const preview = async (cursor: ProjectCursor, params: protocol.RenamePreviewParams): Promise<lsp.WorkspaceEdit> => {
    const planned = await plan(cursor, params.newName, params.reach);
    const notices = planned.notices.length > 0 ? planned.notices : [reminderAt(cursor)];
    return toPreview(cursor, { ...planned, notices }, params.newName, context.extended);
  };

  connection.onPrepareRename(atCursor(workspace, prepare));
  connection.onRenameRequest(atCursor(workspace, rename));
  connection.onRequest(protocol.RENAME_SUBJECT_REQUEST, atCursor(workspace, renamableAt));
  connection.onRequest(protocol.RENAME_PREVIEW_REQUEST, atCursor(workspace, preview));
  return { renameProvider: client.textDocument?.rename?.prepareSupport ? { prepareProvider: true } : true };
};

function prepare(cursor: Cursor): lsp.PrepareRenameResult | undefined {
  const found = renamableAt(cursor);
  return found && { range: cursor.file.lines.rangeOf(found.span), placeholder: found.name };
}

/** VS Code opens its preview only for an edit with something to confirm. */
function reminderAt({ file, offset }: Cursor): Notice {
  const here = { file: file.path, span: { start: offset, end: offset } };
  return notice("warning", here, "Queries outside this project keep the old name.");
}

/** A rename edits many files, so it waits for the present text of all of them. */
function atCursor<Params extends lsp.TextDocumentPositionParams, Result>(
  workspace: Workspace,
  answer: (cursor: ProjectCursor, params: Params) => Result | Promise<Result>,
): (params: Params) => Promise<Result | null> {
  return withUserErrors(async (params) => {
    const { uri } = params.textDocument;
    const path = workspace.locate(uri)?.path;
    if (path === undefined) return null;
    const project = trustedProjectAt(workspace, uri);
    const { snapshot } = await project.fresh();
    const file = snapshot.files.get(path);
    if (!file) return null;
    const result = await answer({ project, snapshot, file, offset: file.lines.offsetAt(params.position) }, params);
    if (project.files.current !== snapshot.files) throw new UserError("The project changed meanwhile. Try again.");
    return result;
  });
}

/**
 * A notice is an edit that needs confirmation, so that the preview lists it: one that inserts nothing, at its place.
 * VS Code shows only the text of an edit, so there each is a line of a new document, which ticking it writes.
 */
function toPreview(analyzed: AnalyzedProject, plan: RenamePlan, newName: string, asNotes: boolean): lsp.WorkspaceEdit {
  const changeAnnotations: Record<string, lsp.ChangeAnnotation> = { rename: { label: `Rename to ${newName}` } };
  for (const label of plan.notices.map(labelOf)) changeAnnotations[label] = { label, needsConfirmation: true };
  const edits = plan.edits.map((edit) => ({ ...edit, annotationId: "rename" }));
  const marks = plan.notices.map((each) => {
    const { start } = each.span;
    return { file: each.file, span: { start, end: start }, text: "", annotationId: labelOf(each) };
  });
  const changes = toChanges(analyzed, { ...plan, edits: asNotes ? edits : [...marks, ...edits] }, "rename");
  return { changeAnnotations, documentChanges: asNotes ? [toNotes(analyzed, plan.notices), ...changes] : changes };
}

function toNotes({ snapshot }: AnalyzedProject, notices: readonly Notice[]): lsp.TextDocumentEdit {
  const lines = notices.map((each) =>
    lsp.AnnotatedTextEdit.insert(
      lsp.Position.create(0, 0),
      `${labelOf(each)} (${describePlace(snapshot, each)})\n`,
      labelOf(each),
    ),
  );
  return lsp.TextDocumentEdit.create({ uri: NOTES_URI, version: null }, lines);
}

function toChanges(
  { project, snapshot }: AnalyzedProject,
  { edits, move }: RenamePlan,
  moveAnnotation?: string,
): (lsp.TextDocumentEdit | lsp.RenameFile)[] {
  const changes = [...groupBy(edits, ({ file }) => file)].map(([file, inFile]) =>
    lsp.TextDocumentEdit.create(
      { uri: project.uriOf(file), version: project.files.documents.get(file)?.version ?? null },
      inFile.map(({ file, span, text, ...annotation }) => ({
        ...lsp.TextEdit.replace(snapshot.files.rangeOf({ file, span }), text),
        ...annotation,
      })),
    ),
  );
  if (!move) return changes;
  return [
    ...changes,
    lsp.RenameFile.create(project.uriOf(move.from), project.uriOf(move.to), undefined, moveAnnotation),
  ];
}

/** Also beside a preview: one that is grouped by file, as VS Code's is at first, hides the annotations' words. */
function announce(
  { connection, extended }: ServerContext,
  { snapshot }: AnalyzedProject,
  notices: readonly Notice[],
): void {
  const sentences = [...groupBy(notices, labelOf)].map(([label, alike]) => {
    const places = [...new Set(alike.map((each) => describePlace(snapshot, each)))];
    const more = places.length - MOST_PLACES_NAMED;
    return `${label} (${places.slice(0, MOST_PLACES_NAMED).join(", ")}${more > 0 ? ` and ${more} more` : ""})`;
  });
  if (sentences.length === 0) return;
  const warning: lsp.ShowMessageParams = { type: lsp.MessageType.Warning, message: sentences.join("\n") };
  // VS Code cuts a message off after one line unless it has a button.
  if (extended) void connection.sendRequest(lsp.ShowMessageRequest.type, { ...warning, actions: [{ title: "OK" }] });
  else void connection.sendNotification(lsp.ShowMessageNotification.type, warning);
}

function labelOf({ kind, message }: Notice): string {
  return `${HEADINGS[kind]}: ${message}`;
}
