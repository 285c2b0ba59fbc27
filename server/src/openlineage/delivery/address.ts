// The destination that kept events were meant for, as their file records it: without its secrets.
import * as z from "zod";
import { withoutSecrets } from "../../project/network";
import { CATALOGS } from "../config/catalog";
import { destinationId, labelOf, type Destination } from "../config/destination";

/** Any other parameter of a URL may be a key. */
const PUBLIC_PARAMETER =
  /^(x[-_])?(tenant|org|organi[sz]ation|team|project|workspace|namespace|env|environment|stage|region|location|source|(api[-_]?)?version)([-_]?(id|name))?$/i;

const optionalText = z.string().optional();
export const addressSchema = z.object({
  type: z.enum(["http", "gcplineage", "file", "console"]),
  label: z.string(),
  /** From `destinationId`. The first release wrote none. */
  id: optionalText,
  url: optionalText,
  catalog: z.enum(CATALOGS).optional(),
  project: optionalText,
  location: optionalText,
  /** The URL is not stored, since its query may hold a key. */
  needsUrl: z.boolean().optional(),
});

export type Address = z.infer<typeof addressSchema>;

export function addressOf(destination: Destination): Address {
  const { type, catalog } = destination;
  const place = destination.type === "gcplineage" && { project: destination.project, location: destination.location };
  const address = { type, label: labelOf(destination), id: destinationId(destination), catalog, ...place };
  if (!("url" in destination) || !destination.url) return address;
  const { search, searchParams } = new URL(destination.url);
  const isPublic = [...searchParams.keys()].every((name) => PUBLIC_PARAMETER.test(name));
  return isPublic ? { ...address, url: withoutSecrets(destination.url) + search } : { ...address, needsUrl: true };
}

export function isAddressOf(address: Address, destination: Destination): boolean {
  return address.id === undefined ? address.label === labelOf(destination) : address.id === destinationId(destination);
}
