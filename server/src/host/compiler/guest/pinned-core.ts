// Takes configs as the core that the project pins would, where that is not the core in use.
import { refusedKey, type Fault, type Setup } from "./api";
import type { Session } from "./core";
import { faultOf } from "./faults";

type Container = Record<string, unknown>;

/** An older core takes these on any kind of table. Every core refuses a key that none of them knows. */
const OLDER_TABLE_KEYS = `protected uniqueKey materialized updatePartitionFilter partitionBy clusterBy
  partitionExpirationDays requirePartitionFilter redshift snowflake presto sqldatawarehouse`.split(/\s+/);

/** An older core takes one item in place of these lists. */
const OLDER_LIST_KEYS = ["tags", "dependencies"];

export class PinnedCore {
  /** `faults` is the list to which the session adds those that it survives. */
  constructor(
    private readonly session: Session,
    private readonly faults: Fault[],
    private readonly pinned: Setup["pinned"],
  ) {}

  /** The key that a message refuses, if the pinned core may accept it. An older `declare()` accepts any. */
  keyToIgnore(message: string, definer?: string): string | undefined {
    const key = this.pinned && refusedKey(message);
    if (key === undefined || this.pinned === "newer" || definer === "declare") return key;
    const isLooser = OLDER_TABLE_KEYS.includes(key) || !message.startsWith("Unexpected property");
    return isLooser ? key : undefined;
  }

  /** Runs `define` on a copy of `input`, again and again without each key that is to be ignored. */
  define<I, R>(input: I, define: (input: I) => R, definer?: string): R {
    if (!this.pinned) return define(input);
    const { session, faults } = this;
    const remaining = copyOf(input);
    if (this.pinned === "older" && Array.isArray(remaining)) remaining.forEach(modernize);
    for (;;) {
      const [actionCount, faultCount] = [session.actions.length, faults.length];
      try {
        return define(copyOf(remaining));
      } catch (thrown) {
        const fault = faultOf(thrown);
        const key = this.keyToIgnore(fault.message, definer);
        if (key === undefined || !deleteOutermost(remaining, key)) throw thrown;
        session.actions.length = actionCount;
        faults.length = faultCount;
        faults.push({ ...fault, survived: true, ignoredKey: key });
      }
    }
  }
}

function modernize(parameter: unknown): void {
  if (!isContainer(parameter)) return;
  const config = isContainer(parameter.sqlxConfig) ? parameter.sqlxConfig : parameter;
  for (const key of OLDER_LIST_KEYS) if (config[key] && !Array.isArray(config[key])) config[key] = [config[key]];
  // An older core passes over an empty option, such as `partitionBy: ""`, for which this one refuses the whole block.
  const { bigquery } = config;
  if (isContainer(bigquery)) for (const key of OLDER_TABLE_KEYS) if (!bigquery[key]) delete bigquery[key];
}

/** Core changes the configs that it is given. */
function copyOf<T>(value: T): T {
  if (Array.isArray(value)) return value.map(copyOf) as T;
  if (!isContainer(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, copyOf(item)])) as T;
}

function deleteOutermost(root: unknown, key: string): boolean {
  const holder = containersIn(root).find((value) => Object.hasOwn(value, key));
  return holder !== undefined && delete holder[key];
}

/** Outermost first. */
function containersIn(root: unknown): Container[] {
  const containers = [root].filter(isContainer);
  for (const value of containers) for (const item of Object.values(value)) if (isContainer(item)) containers.push(item);
  return containers;
}

function isContainer(value: unknown): value is Container {
  return Array.isArray(value) || (value instanceof Object && Object.getPrototypeOf(value) === Object.prototype);
}
