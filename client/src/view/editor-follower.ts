import * as vscode from "vscode";
import { VIEW_FOCUS, type CursorFocus, type CursorFocusParams, type Place } from "../../../server/src/protocol/view";
import type { Extension } from "../context";

/** Holding an arrow key passes over many columns. */
const SETTLE_MS = 120;

/** Knows which action and column the cursor is on. */
export class EditorFollower implements vscode.Disposable {
  /** The last editor of a project file. It stays so while the graph has the focus. */
  editor = vscode.window.activeTextEditor;
  private readonly moved = new vscode.EventEmitter<void>();
  /** The user went to another place. Typing, and jumps that the graph made with `stay`, do not count. */
  readonly onDidMove = this.moved.event;
  private timer: NodeJS.Timeout | undefined;
  /** Where the cursor is for a reason other than the user's moving it. */
  private resting: { uri: string; position: vscode.Position } | undefined;
  private edited = false;
  private located: { uri: string; action?: string } | undefined;

  constructor(private readonly extension: Extension) {
    extension.context.subscriptions.push(
      this.moved,
      vscode.window.onDidChangeActiveTextEditor((editor) => this.notice(editor)),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => this.notice(textEditor)),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (document !== this.editor?.document || contentChanges.length === 0) return;
        this.edited = true;
        this.notice(this.editor);
      }),
    );
  }

  /** What to show for a file: by default the editor's, and at the cursor if it is. */
  async locate(file = this.editor?.document.uri): Promise<CursorFocus | undefined> {
    if (!file) return undefined;
    const cursor = this.editor?.document.uri.toString() === file.toString() ? this.editor.selection.active : undefined;
    const position = cursor && { line: cursor.line, character: cursor.character };
    const params: CursorFocusParams = { uri: file.toString(), position };
    // A project that fails says so when the page asks for its graph.
    const target = await this.extension.client.sendRequest<CursorFocus | null>(VIEW_FOCUS, params).catch(() => null);
    this.located = { uri: params.uri, action: target?.action };
    return target ?? undefined;
  }

  /** The editor's action, if it is another than when the same file was last located. */
  async renamed(): Promise<CursorFocus | undefined> {
    const before = this.located;
    if (before?.uri !== this.editor?.document.uri.toString()) return undefined;
    const target = await this.locate();
    return target?.action === undefined || target.action === before?.action
      ? undefined
      : { ...target, column: undefined };
  }

  async open(project: string, { file, line, column }: Place, stay: boolean, beside?: vscode.ViewColumn): Promise<void> {
    const uri = vscode.Uri.joinPath(vscode.Uri.parse(project), file);
    const position = new vscode.Position(line - 1, column - 1);
    this.resting = stay ? { uri: uri.toString(), position } : undefined;
    const other = beside === vscode.ViewColumn.One ? vscode.ViewColumn.Two : vscode.ViewColumn.One;
    const usual = vscode.window.visibleTextEditors.find(({ viewColumn }) => viewColumn && viewColumn !== beside);
    const selection = new vscode.Range(position, position);
    await vscode.window.showTextDocument(uri, { selection, viewColumn: usual?.viewColumn ?? other });
  }

  dispose(): void {
    clearTimeout(this.timer);
  }

  private notice(editor: vscode.TextEditor | undefined): void {
    if (editor?.document.uri.scheme !== "file" || editor !== vscode.window.activeTextEditor) return;
    if (editor.document !== this.editor?.document) this.edited = false;
    this.editor = editor;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.settle(editor), SETTLE_MS);
  }

  private settle({ document, selection }: vscode.TextEditor): void {
    const here = { uri: document.uri.toString(), position: selection.active };
    const unmoved = this.resting?.uri === here.uri && this.resting.position.isEqual(here.position);
    const typed = this.edited;
    this.edited = false;
    this.resting = here;
    if (!unmoved && !typed) this.moved.fire();
  }
}
