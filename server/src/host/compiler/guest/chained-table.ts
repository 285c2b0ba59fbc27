// In an older core, any part of a table's config can follow `publish()` in a chain of calls. A later core fixes the
// kind of table at once, so the table is published anew with what each such call adds.
import type { CoreAction, Definer, Session } from "./core";

type Methods = Record<PropertyKey, unknown>;

const CONFIG_METHODS: readonly PropertyKey[] = ["config", "type", "protected", "uniqueKey", "materialized"];

export function chainedTable(session: Session, publish: Definer, [name, second]: unknown[]): CoreAction | undefined {
  const isConfig = typeof second === "object";
  const config: Methods = isConfig ? { ...second } : {};
  const calls: [PropertyKey, unknown[]][] = isConfig || !second ? [] : [["query", [second]]];
  /** The table and its built-in assertions. */
  const made: CoreAction[] = [];
  let table: Methods = {};

  const noting = <T>(run: () => T): T => {
    const first = session.actions.length;
    const result = run();
    made.push(...session.actions.slice(first));
    return result;
  };
  const call = (method: PropertyKey, parameters: unknown[]): unknown =>
    noting((): unknown => Reflect.apply(table[method] as Definer, table, parameters));
  const publishAnew = (): void => {
    for (const action of made.splice(0)) session.actions.splice(session.actions.lastIndexOf(action), 1);
    table = noting(() => publish(name, { ...config })) as unknown as Methods;
    for (const [method, parameters] of calls) call(method, parameters);
  };
  const methodNamed =
    (method: PropertyKey) =>
    (...parameters: unknown[]): unknown => {
      if (CONFIG_METHODS.includes(method)) {
        const [value = true] = parameters;
        Object.assign(config, method === "config" ? value : { [method]: value });
        publishAnew();
        return chain;
      }
      calls.push([method, parameters]);
      const result = call(method, parameters);
      return result === table ? chain : result;
    };
  const chain = new Proxy({} as CoreAction, {
    get: (_, key) => (CONFIG_METHODS.includes(key) || typeof table[key] === "function" ? methodNamed(key) : table[key]),
  });
  publishAnew();
  return chain;
}
