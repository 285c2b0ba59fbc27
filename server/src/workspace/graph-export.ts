import { readFileSync } from "node:fs";
import { graphCsv } from "../formats/graph-csv";
import { graphDot } from "../formats/graph-dot";
import { graphHtml } from "../formats/graph-html";
import { graphMermaid } from "../formats/graph-mermaid";
import type { ExportOptions } from "../formats/view/diagram";
import { assetPath } from "../host/assets";
import type { TextFormat } from "../protocol/view";
import type { ViewModel } from "../protocol/view-model/model";

type Writer = (model: ViewModel, ids: readonly string[], options?: ExportOptions) => string;

const asset = (name: string): string => readFileSync(assetPath(name), "utf8");

/** The formats that the editor and the command line both write. */
export const VIEW_WRITERS: Record<TextFormat, Writer> = {
  mermaid: graphMermaid,
  dot: graphDot,
  html: (model, ids, options) =>
    graphHtml(model, ids, { script: asset("webview.js"), style: asset("webview.css") }, options),
  csv: graphCsv,
};
