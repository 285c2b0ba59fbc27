// What the use of a table of unknown schema proves about it, wherever in the action the use stands.
import type { OpenStar } from "./model/row";
import type { Stored, Value } from "./model/value";

/** In place of a field's key: the value has no fields at all. */
const NO_FIELDS = "";

export class Evidence {
  private readonly proved = new Set<string>();
  /** Of those, the ones about a star of one table alone. */
  private readonly provedAlone = new Set<string>();
  private readonly missed = new Set<string>();

  /** A qualified use, `b.y`, proves that the column exists. */
  prove(star: OpenStar, key: string): void {
    for (const origin of star.origins) this.proved.add(fact(origin, key));
    if (star.origins.length === 1 && star.origins[0]) this.provedAlone.add(fact(star.origins[0], key));
  }

  /** Sure enough for an error. What looks like a struct's field could be a key of JSON, so only tables count. */
  provesColumn({ origins }: OpenStar, key: string): boolean {
    return (
      origins.length > 0 && origins.every((origin) => origin.column === "" && this.provedAlone.has(fact(origin, key)))
    );
  }

  proves(star: OpenStar, key: string): boolean {
    return star.origins.some((origin) => this.proved.has(fact(origin, key)));
  }

  /** The elements of an array are no structs if they are used as only a scalar can be, as in `LOWER(tag)`. */
  proveScalars(values: readonly Value[]): void {
    for (const { template } of values) if (template?.kind === "stored") this.proved.add(fact(template, NO_FIELDS));
  }

  provesScalar({ template }: Value): boolean {
    return template?.kind === "stored" && !template.fields && this.proved.has(fact(template, NO_FIELDS));
  }

  /** Notes that a name could be in any of these stars, and nothing had yet proved which. */
  miss(stars: readonly OpenStar[], key: string): void {
    for (const { origins, element } of stars) {
      for (const origin of origins) {
        this.missed.add(fact(origin, key));
        if (element) this.missed.add(fact(origin, NO_FIELDS));
      }
    }
  }

  /** Whether proof came too late for some name, so that a second pass would bind it better. */
  get needsSecondPass(): boolean {
    return [...this.missed].some((missed) => this.proved.has(missed));
  }
}

function fact({ table, column }: Stored, key: string): string {
  return `${table}\n${column.toLowerCase()}\n${key}`;
}
