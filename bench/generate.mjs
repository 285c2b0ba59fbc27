// A layered Dataform project: each action has 20 columns, two parents, a CTE, a join, a window and an include.
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export const LAYERS = 10;
const MEASURES = Array.from({ length: 17 }, (_, index) => `m${index}`);

export const COMMON_INCLUDE = "includes/helpers.js";
export const RARE_INCLUDE = "includes/money.js";

export const nameOf = (layer, index) => `l${layer}_t${index}`;
export const pathOf = (layer, index) => `definitions/layer${layer}/${nameOf(layer, index)}.sqlx`;

export function generateProject(root, actions) {
  const write = (path, text) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
  write("workflow_settings.yaml", "defaultProject: bench\ndefaultDataset: data\ndefaultLocation: EU\n");
  for (const path of [COMMON_INCLUDE, RARE_INCLUDE])
    write(path, "module.exports = { rounded: (column) => `ROUND(${column}, 2)` };\n");
  // Installed, so that Dataform's CLI spends no time on npm.
  write("package.json", JSON.stringify({ dependencies: { "@dataform/core": "3.0.62" } }));
  cpSync("node_modules/@dataform/core", join(root, "node_modules/@dataform/core"), { recursive: true });

  const width = actions / LAYERS;
  for (let layer = 0; layer < LAYERS; layer++) {
    for (let index = 0; index < width; index++) {
      const parents = [index, (index * 7 + 1) % width].map((parent) => nameOf(layer - 1, parent));
      write(
        pathOf(layer, index),
        layer === 0 ? source(index) : model(...parents, layer === 1 && index % 10 === 0 ? "money" : "helpers"),
      );
    }
  }
}

function source(index) {
  return `config { type: "table" }\nSELECT id, day, score, ${MEASURES.join(", ")} FROM \`bench.raw.source${index}\`\n`;
}

function model(left, right, include) {
  const measures = MEASURES.slice(1).map((name, index) =>
    index % 2 ? `a.${name}` : `a.${name} + b.${name} AS ${name}`,
  );
  return `config { type: "table", tags: ["bench"] }

WITH recent AS (
  SELECT id, day, score, ${MEASURES.join(", ")}
  FROM \${ref("${left}")}
  WHERE day >= DATE '2024-01-01'
)

SELECT
  a.id,
  a.day,
  SUM(a.score) OVER (PARTITION BY a.id ORDER BY a.day) AS score,
  \${${include}.rounded("a.m0")} AS m0,
  ${measures.join(",\n  ")}
FROM recent AS a
JOIN \${ref("${right}")} AS b ON a.id = b.id
`;
}
