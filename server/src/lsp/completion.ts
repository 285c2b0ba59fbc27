// Completion and signature help: the requests that come at every keystroke.
import {
  CompletionItemKind,
  InsertTextFormat,
  InsertTextMode,
  type CompletionList,
  type SignatureHelp,
  type SignatureHelpContext,
  type TextDocumentPositionParams,
} from "vscode-languageserver/node";
import { signatureHelpAt, type SignatureHelp as Help } from "../features/calls/signature-help";
import { completionsAt } from "../features/completion/completion";
import { plainTextOf, type Completion, type Completions } from "../features/completion/model";
import type { SourceFile } from "../project/files";
import type { Cursor } from "../semantics/cursor";
import type { Registration } from "./context";

const KINDS: Record<Completion["kind"], CompletionItemKind> = {
  action: CompletionItemKind.Class,
  dataset: CompletionItemKind.Module,
  column: CompletionItemKind.Field,
  field: CompletionItemKind.Property,
  relation: CompletionItemKind.Struct,
  variable: CompletionItemKind.Variable,
  member: CompletionItemKind.Function,
  key: CompletionItemKind.Property,
  value: CompletionItemKind.Value,
  module: CompletionItemKind.Module,
  function: CompletionItemKind.Function,
  keyword: CompletionItemKind.Keyword,
  snippet: CompletionItemKind.Snippet,
};

interface Abilities {
  readonly labelDetails: boolean;
  readonly snippets: boolean;
  /** It has the commands of VS Code. */
  readonly commands: boolean;
}

const SUGGEST = { title: "Suggest", command: "editor.action.triggerSuggest" };
const SHOW_PARAMETERS = { title: "Show parameters", command: "editor.action.triggerParameterHints" };

export const registerCompletion: Registration = ({ connection, workspace, client, extended }) => {
  const { labelDetailsSupport = false, snippetSupport = false } = client.textDocument?.completion?.completionItem ?? {};
  const abilities = { labelDetails: labelDetailsSupport, snippets: snippetSupport, commands: extended };

  /** Asks with the present text and the last analysis, and waits for the next one only if that gives no answer. */
  async function whileTyping<Answer>(
    { textDocument, position }: TextDocumentPositionParams,
    ask: (cursor: Cursor) => Answer | undefined,
  ): Promise<Answer | null> {
    const { project, path = "" } = workspace.locate(textDocument.uri) ?? {};
    const file = project?.files.current.get(path);
    if (!project || !file) return null;
    const offset = file.lines.offsetAt(position);
    const { snapshot } = project.latest ?? (await project.fresh());
    const answer = ask({ snapshot, file, offset });
    // Waiting would hold up the other providers of a JavaScript file for a whole compile, at every keystroke.
    if (answer !== undefined || snapshot.files.get(path) === file || path.endsWith(".js")) return answer ?? null;
    return ask({ snapshot: (await project.fresh()).snapshot, file, offset }) ?? null;
  }

  connection.onCompletion((params) =>
    whileTyping(params, (cursor) => {
      // After any other brace, Enter is meant to start a line and not to take a suggestion.
      if (params.context?.triggerCharacter === "{" && cursor.file.text[cursor.offset - 2] !== "$") return null;
      const completions = completionsAt(cursor);
      return completions && toList(completions, cursor.file, abilities);
    }),
  );
  connection.onSignatureHelp((params) =>
    whileTyping(params, (cursor) => {
      const found = signatureHelpAt(cursor);
      return found && toSignatureHelp(found, params.context);
    }),
  );
  return {
    completionProvider: { triggerCharacters: [".", '"', "'", "{"] },
    signatureHelpProvider: { triggerCharacters: ["(", ","] },
  };
};

function toList({ span, items, partial = false }: Completions, file: SourceFile, can: Abilities): CompletionList {
  const range = file.lines.rangeOf(span);
  return {
    isIncomplete: partial,
    items: items.map(({ label, kind, insert = label, snippet, continues, opensCall, detail, description }, index) => {
      const newText = snippet === undefined ? insert : can.snippets ? snippet : plainTextOf(snippet);
      return {
        label,
        kind: KINDS[kind],
        detail,
        documentation: description,
        sortText: String(index).padStart(5, "0"),
        textEdit: { range, newText },
        ...(snippet !== undefined && can.snippets && { insertTextFormat: InsertTextFormat.Snippet }),
        ...(newText.includes("\n") && { insertTextMode: InsertTextMode.adjustIndentation }),
        ...(can.labelDetails && detail && { labelDetails: { description: detail } }),
        ...(can.commands && (continues || opensCall) && { command: continues ? SUGGEST : SHOW_PARAMETERS }),
      };
    }),
  };
}

function toSignatureHelp({ help, forms, active }: Help, context: SignatureHelpContext | undefined): SignatureHelp {
  // The form that the user has paged to stays, while it has room for the argument.
  const { signatures: shown = [], activeSignature: chosen = -1 } = context?.activeSignatureHelp ?? {};
  const kept = forms[chosen];
  const activeSignature = kept && kept.active >= 0 && kept.label === shown[chosen]?.label ? chosen : active;
  const signatures = forms.map(({ label, parameters, active }) => ({
    label,
    documentation: help,
    parameters: parameters.map(([start, end]) => ({ label: [start, end] as [number, number] })),
    activeParameter: active < 0 ? parameters.length : active,
  }));
  return { signatures, activeSignature, activeParameter: signatures[activeSignature]?.activeParameter };
}
