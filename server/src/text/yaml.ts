// How every YAML file is read.
import { parseDocument, type Document, type DocumentOptions, type SchemaOptions } from "yaml";

/** The tree of a YAML text, with positions. Faults are in its `errors`; nothing is thrown or printed. */
export function parseYaml(text: string, options: DocumentOptions & SchemaOptions = {}): Document.Parsed {
  // Dataform and the OpenLineage clients take a lone CR for a line break, and this library does not.
  const lines = text.replace(/\r(?!\n)/g, "\n");
  // The library's pretty errors and its warnings on stderr quote the text, which may hold a key.
  return parseDocument(lines, { ...options, prettyErrors: false, logLevel: "error" });
}
