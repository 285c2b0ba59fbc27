import { getOrCreate } from "../text/maps";

/** Equal where the meaning is. It is valid within one `Fingerprints`. */
export type Fingerprint = string;

/** Gives short names to long descriptions, so that a chain of expressions does not grow with each link. */
export class Fingerprints {
  private readonly byDescription = new Map<string, Fingerprint>();

  of(parts: readonly string[]): Fingerprint {
    const [only] = parts;
    if (only !== undefined && parts.length === 1) return only;
    return getOrCreate(this.byDescription, JSON.stringify(parts), () => `#${this.byDescription.size}`);
  }
}
