// Two projects side by side: marts declares a table that platform builds.
import { join } from "node:path";
import { declaration, SETTINGS, sqlx, temporaryFolder, view, writeProject } from "./projects";

export const TAG = "projects/demo/locations/eu/taxonomies/1/policyTags/2";
export const customers = (sql = "SELECT 1 AS id, 'a' AS email, 'b' AS city") =>
  sqlx("table", sql, `columns: { id: "The customer.", email: { bigqueryPolicyTags: ["${TAG}"] } }`);

const PLATFORM = {
  "workflow_settings.yaml": SETTINGS.replace("shop", "core"),
  "customers.sqlx": customers(),
  "unrelated.sqlx": view("SELECT 1 AS n"),
};
const MARTS = {
  "sqlx-lineage.yaml": "projects: [../platform]",
  "customers.sqlx": declaration('schema: "core", columns: { city: "Where." }'),
  "cities.sqlx": view("SELECT id, city FROM {customers}"),
};

export function writeLinked({ platform = {}, marts = {} } = {}) {
  const parent = temporaryFolder();
  return {
    parent,
    platform: writeProject({ ...PLATFORM, ...platform }, join(parent, "platform")),
    marts: writeProject({ ...MARTS, ...marts }, join(parent, "marts")),
  };
}
