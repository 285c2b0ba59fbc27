// Actions and catalogs for the resolver. A table's id is the last part of its path.
import { UNKNOWN_SCHEMA } from "../../server/src/resolve/catalog";
import { resolveAction } from "../../server/src/resolve/resolve-action";

export const action = (text, role = "query") => ({ self: "self", pieces: [{ role, run: "full", text }] });

export function catalogWith(schemas, routines = []) {
  return {
    table: (path) => ({ id: path.at(-1), schema: schemas.get(path.at(-1)) ?? UNKNOWN_SCHEMA }),
    routine: (path) => routines.find(({ id }) => id === path.at(-1)),
  };
}

export function schemasIn(script) {
  return new Map(
    [...script.matchAll(/CREATE TABLE (\w+)[^;]+/g)].map(([text, self]) => [
      self,
      resolveAction({ ...action(text, "script"), self }, catalogWith(new Map())).schema,
    ]),
  );
}
