// The ids of what lies outside the project. A job's id starts with a prefix that no table's id can have.

const JOB_PREFIXES = { openlineage: "job", cdap: "pipeline", stated: "stated", consumer: "consumer" };
const LIKE_A_JOB = new RegExp(`^(${Object.values(JOB_PREFIXES).join("|")}):`);

export function jobId(kind: keyof typeof JOB_PREFIXES, name: string): string {
  return `${JOB_PREFIXES[kind]}:${name}`;
}

export function datasetId(namespace: string, name: string): string {
  return asTableId(isBigQueryNamespace(namespace) ? bigQueryId(name) : `${namespace}/${name}`);
}

export function isBigQueryNamespace(namespace: string): boolean {
  return /^bigquery(:\/*)?$/i.test(namespace);
}

export function cdapDatasetId(namespace: string, name: string): string {
  return `cdap:${namespace}/${name}`;
}

export function asTableId(id: string): string {
  return id.replace(LIKE_A_JOB, "$1%3A");
}

/** Also takes backticks, the legacy `project:dataset.table`, and a partition decorator. */
export function bigQueryId(name: string): string {
  return name
    .replaceAll("`", "")
    .replace(/\$\w+$/, "")
    .replace(/:(?=[^.:]+\.[^.:]+$)/, ".");
}
