import type { Target } from "../../project/action";
import { addTo } from "../../text/maps";

/** Finds values as `ref()` finds actions: by name, and by whichever of schema and database it is given. */
export class TargetIndex<T> {
  private readonly byKey = new Map<string, T[]>();

  add(target: Target, value: T): void {
    for (const key of keysOf(target)) addTo(this.byKey, key, value);
  }

  delete(target: Target, value: T): void {
    for (const key of keysOf(target)) {
      const values = this.byKey.get(key) ?? [];
      const at = values.lastIndexOf(value);
      if (at >= 0) values.splice(at, 1);
      if (values.length === 0) this.byKey.delete(key);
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
  const forms = schema ? [{ name }, { schema, name }] : [{ name }];
  return (database ? [...forms, ...forms.map((form) => ({ database, ...form }))] : forms).map(targetKey);
}
