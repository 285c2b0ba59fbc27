import type { Target } from "../../project/action";
import { getOrCreate } from "../../text/maps";

/** Finds values as `ref()` finds actions: by name, and by whichever of schema and database it is given. */
export class TargetIndex<T> {
  private readonly byKey = new Map<string, Set<T>>();

  add(target: Target, value: T): void {
    for (const key of keysOf(target)) getOrCreate(this.byKey, key, () => new Set<T>()).add(value);
  }

  delete(target: Target, value: T): void {
    for (const key of keysOf(target)) {
      const values = this.byKey.get(key);
      values?.delete(value);
      if (values?.size === 0) this.byKey.delete(key);
    }
  }

  find(target: Target): T[] {
    return [...(this.byKey.get(targetKey(target)) ?? [])];
  }
}

export function targetKey({ database = "", schema = "", name }: Target): string {
  return `${database}\0${schema}\0${name}`;
}

function keysOf({ database, schema, name }: Target): string[] {
  return [{ name }, { schema, name }, { database, name }, { database, schema, name }].map(targetKey);
}
