// One file that holds the graph page and all its data, and may load nothing else.
import { createHash } from "node:crypto";
import { EMBEDDED_ID } from "../protocol/view-model/embedded";
import type { ViewModel } from "../protocol/view-model/model";
import type { ExportOptions } from "./view/diagram";
import { embed } from "./view/embed";

export interface PageAssets {
  readonly script: string;
  readonly style: string;
}

export function graphHtml(
  model: ViewModel,
  ids: readonly string[],
  { script, style }: PageAssets,
  options?: ExportOptions,
): string {
  const policy = [
    "default-src 'none'",
    `script-src ${hashOf(script)}`,
    `style-src ${hashOf(style)}`,
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ];
  const data = JSON.stringify(embed(model, ids, options)).replaceAll("<", "\\u003c");
  const title = model.project.name.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
  return `<!DOCTYPE html>
<html lang="en" class="standalone">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}: lineage</title>
<link rel="icon" href="data:,">
<style>${style}</style>
</head>
<body>
<noscript>This page draws the lineage graph with JavaScript. Allow it to see the graph.</noscript>
<script type="application/json" id="${EMBEDDED_ID}">${data}</script>
<script>${script}</script>
</body>
</html>
`;
}

function hashOf(text: string): string {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}
