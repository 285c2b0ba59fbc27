// Hover, definition, references and highlights: the requests about the thing under a cursor.
import { MarkupKind, type TextDocumentPositionParams } from "vscode-languageserver/node";
import { definitionsAt } from "../features/definition";
import { hoverAt } from "../features/hover/hover";
import { highlightsAt, referencesAt } from "../features/references";
import type { Registration } from "./context";
import { toLocation, type ProjectCursor } from "./convert";

export const registerNavigation: Registration = ({ connection, workspace }) => {
  const cursorAt = async ({
    textDocument,
    position,
  }: TextDocumentPositionParams): Promise<ProjectCursor | undefined> => {
    const document = await workspace.documentAt(textDocument.uri);
    return document && { ...document, offset: document.file.lines.offsetAt(position) };
  };

  connection.onHover(async (params) => {
    const cursor = await cursorAt(params);
    const hover = cursor && hoverAt(cursor);
    if (!cursor || !hover) return null;
    return {
      contents: { kind: MarkupKind.Markdown, value: hover.markdown },
      range: cursor.file.lines.rangeOf(hover.span),
    };
  });
  connection.onDefinition(async (params) => {
    const cursor = await cursorAt(params);
    return cursor ? definitionsAt(cursor).map((place) => toLocation(cursor, place)) : null;
  });
  connection.onReferences(async (params) => {
    // The answer has places in other files, so it waits for the present text of all of them.
    await workspace.locate(params.textDocument.uri)?.project.fresh();
    const cursor = await cursorAt(params);
    return cursor
      ? referencesAt(cursor, params.context.includeDeclaration).map((place) => toLocation(cursor, place))
      : null;
  });
  connection.onDocumentHighlight(async (params) => {
    const cursor = await cursorAt(params);
    const spans = cursor ? highlightsAt(cursor) : [];
    // Given nothing, the editor highlights the same word by itself.
    return cursor && spans.length > 0 ? spans.map((span) => ({ range: cursor.file.lines.rangeOf(span) })) : null;
  });

  return { hoverProvider: true, definitionProvider: true, referencesProvider: true, documentHighlightProvider: true };
};
