// Emits examples/ to the real Marquez on loopback, and reads the lineage back. Marquez answers 201 even when it drops
// columns, so only reading back counts.
//
// MARQUEZ_JAR must name a marquez-api jar. It needs Java 17 and PostgreSQL.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { columnEdges, tableEdges } from "./expected.mjs";
import { readColumnEdges, readEdgesInto, readFields, readRunStates, readTableEdges } from "./read-back.mjs";
import { withMarquez } from "./servers.mjs";

const PROJECT = "examples";
const PARENT_JOB = "acme-shop";

function cli(...args) {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^OPENLINEAGE|_proxy$/i.test(name)));
  const options = { env, encoding: "utf8", maxBuffer: 1 << 30, stdio: ["ignore", "pipe", "inherit"] };
  return execFileSync(process.execPath, ["dist/cli.js", ...args], options);
}

function assertSame(found, expected) {
  const only = (edges, others) => edges.filter((edge) => !others.includes(edge));
  assert.deepEqual({ missing: only(expected, found), extra: only(found, expected) }, { missing: [], extra: [] });
}

/** The longest chain of edges that ends in a column. */
function pathInto(column, edges, seen = []) {
  const paths = edges
    .filter((edge) => edge.endsWith(` -> ${column}`) && !seen.includes(edge))
    .map((edge) => [...pathInto(edge.split(" -> ")[0], edges, [...seen, edge]), edge]);
  return paths.sort((a, b) => b.length - a.length)[0] ?? [];
}

async function check(url) {
  const graph = JSON.parse(cli("graph", PROJECT, "--format", "json"));
  const [tables, columns] = [tableEdges(graph, PARENT_JOB), columnEdges(graph)];
  const [path] = columns.map((edge) => pathInto(edge.split(" -> ")[1], columns)).sort((a, b) => b.length - a.length);
  assert.ok(tables.length > 0 && path.length >= 3);
  let firstFields;
  // Emitting again must neither add to the lineage nor retire any of it.
  for (const round of [1, 2]) {
    cli("emit", PROJECT, "--url", url);
    assertSame(await readTableEdges(url), tables);
    assertSame(await readColumnEdges(url), columns);
    const upstream = await readEdgesInto(url, ...path.at(-1).split(" -> ")[1].split(":"));
    assertSame(
      upstream.filter((edge) => path.includes(edge)),
      path,
    );
    assert.deepEqual(await readRunStates(url, PARENT_JOB), Array(round).fill("COMPLETED"));
    const fields = await readFields(url);
    assert.deepEqual(fields, (firstFields ??= [...new Set(fields)]));
    console.log(
      `After emit ${round}, Marquez has all ${tables.length} table and ${columns.length} column edges, ` +
        `a column path of ${path.length} hops, ${fields.length} fields, and no parent that is still running.`,
    );
  }
}

const { MARQUEZ_JAR = "" } = process.env;
if (existsSync(MARQUEZ_JAR)) {
  await withMarquez(resolve(MARQUEZ_JAR), check);
} else {
  console.error("Nothing was tested: set MARQUEZ_JAR to the path of a marquez-api jar.");
  process.exitCode = 1;
}
