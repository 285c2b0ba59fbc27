import { TextDocument } from "vscode-languageserver-textdocument";
import { TextDocuments, TextDocumentSyncKind } from "vscode-languageserver/node";
import type { Registration } from "./context";

/** Feeds unsaved text to the workspace. */
export const registerDocuments: Registration = ({ connection, workspace, extended }) => {
  const documents = new TextDocuments(TextDocument);
  const openedAt = new WeakMap<TextDocument, number>();
  const feed = (document: TextDocument, isSaved: boolean): void =>
    workspace.edit({ uri: document.uri, version: document.version, text: document.getText(), isSaved });

  documents.onDidOpen(({ document }) => openedAt.set(document, document.version));
  // VS Code opens only files that exist, so a tab without its file is left over from before the server started.
  documents.onDidChangeContent(({ document }) =>
    feed(document, extended && document.version === openedAt.get(document)),
  );
  documents.onDidSave(({ document }) => feed(document, true));
  documents.onDidClose(({ document }) => workspace.close(document.uri));
  documents.listen(connection);
  return { textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true } };
};
