// All the lineage that Marquez holds, through its REST API.

async function get(url, path, query) {
  const response = await fetch(`${url}/api/v1/${path}?${new URLSearchParams(query)}`);
  if (!response.ok) throw new Error(`${response.url} gave ${response.status}: ${await response.text()}`);
  return response.json();
}

async function listAll(url, kind) {
  const items = [];
  for (const { name } of (await get(url, "namespaces", {})).namespaces) {
    items.push(...(await get(url, `namespaces/${encodeURIComponent(name)}/${kind}`, { limit: 10_000 }))[kind]);
  }
  return items;
}

async function edgesAround(url, path, nodeIds, query) {
  const edges = new Set();
  for (const nodeId of nodeIds) {
    const { graph } = await get(url, path, { nodeId, depth: 1, ...query });
    for (const { id, inEdges } of graph) {
      // Whichever end of an incoming edge is not this node is its source.
      for (const { origin, destination } of inEdges)
        edges.add(`${nameOf(origin === id ? destination : origin)} -> ${nameOf(id)}`);
    }
  }
  return [...edges].sort();
}

function nameOf(nodeId) {
  return nodeId
    .replace(/^job:dataform:/, "job ")
    .replace(/^dataset(Field)?:bigquery:/, "")
    .replace(/^dataset(?:Field)?:([^:]+):/, "$1/");
}

export async function readTableEdges(url) {
  const nodeIds = (await listAll(url, "jobs")).map(({ namespace, name }) => `job:${namespace}:${name}`);
  return edgesAround(url, "lineage", nodeIds);
}

/** The column edges that lead to a column, over as many hops as there are. */
export function readEdgesInto(url, table, column) {
  return edgesAround(url, "column-lineage", [`datasetField:bigquery:${table}:${column}`], { depth: 20 });
}

/** `TABLE:COLUMN` for each field of each dataset, as often as Marquez lists it. */
export async function readFields(url) {
  return (await listAll(url, "datasets"))
    .flatMap(({ name, fields }) => fields.map((field) => `${name}:${field.name}`))
    .sort();
}

export async function readRunStates(url, job) {
  return (await get(url, `namespaces/dataform/jobs/${job}/runs`, {})).runs.map(({ state }) => state);
}

export async function readColumnEdges(url) {
  const nodeIds = (await listAll(url, "datasets")).map(({ namespace, name }) => `dataset:${namespace}:${name}`);
  return edgesAround(url, "column-lineage", nodeIds, { withDownstream: true });
}
