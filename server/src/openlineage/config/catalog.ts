// The catalogs that need events in a form of their own, and how a URL shows which one it is.

export const CATALOGS = ["marquez", "datahub", "openmetadata", "atlan", "generic"] as const;

export type Catalog = (typeof CATALOGS)[number];

/** What is added to a URL that has no path. */
export const ENDPOINTS: Readonly<Record<Catalog, string>> = {
  marquez: "api/v1/lineage",
  datahub: "openapi/openlineage/api/v1/lineage",
  openmetadata: "api/v1/openlineage/lineage",
  atlan: "events/openlineage/generic-openlineage/api/v1/lineage",
  generic: "api/v1/lineage",
};

export function catalogAt(url: string): Catalog {
  const path = new URL(url).pathname.replace(/\/$/, "");
  const found = CATALOGS.find((catalog) => catalog !== "marquez" && path.endsWith(`/${ENDPOINTS[catalog]}`));
  // Many endpoints end as Marquez's does, and its partial schemas would replace their whole ones.
  return /^(\/.*marquez[^/]*)?\/api\/v1\/lineage$/i.test(path) ? "marquez" : (found ?? "generic");
}
