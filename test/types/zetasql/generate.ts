// Makes statements over fixtures/tables.sql from a seed. About half get one mutation, which mostly makes them invalid.
import { allFunctions, isOffered } from "../../../server/src/types/functions";
import { exactTypeName } from "../../../server/src/types/spelling";
import { Random } from "../../support/random";

/** The columns and literals of each type. */
const LEAVES = {
  INT64: ["t.id", "rider_id", "r.id", "7", "-2"],
  NUMERIC: ["fare", "NUMERIC '1.5'"],
  BIGNUMERIC: ["total"],
  FLOAT64: ["km", "home.pos.x", "1.5"],
  STRING: ["city", "t.note", "name", "home.town", "'a'", "'2030-01-02'"],
  BYTES: ["token", "b'a'"],
  BOOL: ["paid", "TRUE"],
  DATE: ["day", "joined", "DATE '2030-01-02'", "CURRENT_DATE()"],
  DATETIME: ["booked"],
  TIME: ["clock"],
  TIMESTAMP: ["started", "CURRENT_TIMESTAMP()"],
  INTERVAL: ["took", "INTERVAL 2 DAY"],
  JSON: ["prefs", "prefs.a", "prefs['b'][0]"],
  GEOGRAPHY: ["spot"],
  "RANGE<DATE>": ["stay"],
  "ARRAY<STRING>": ["tags", "['a', 'b']"],
  "ARRAY<INT64>": ["scores", "[1, 2]"],
  STRUCT: ["home.pos", "STRUCT(1 AS x, km AS y)"],
};
const TYPES = Object.keys(LEAVES);
const COMMON = ["INT64", "NUMERIC", "FLOAT64", "STRING", "BOOL", "DATE", "DATETIME", "TIMESTAMP"];
const FROM = "FROM trips t JOIN riders r ON r.id = t.rider_id";
const KEYS = ["city", "t.id", "day", "paid", "home.town", "LOWER(name)", "DATE(started)", "rider_id + 1"];
const FRAMES = [
  "",
  "",
  " ROWS 2 PRECEDING",
  " RANGE BETWEEN 1 PRECEDING AND CURRENT ROW",
  " RANGE UNBOUNDED PRECEDING",
];
/** ZetaSQL lacks these, or has them in another form than BigQuery. */
const LEFT_OUT = [
  /^(AI|ML|OBJ|DLP|KEYS|AEAD|DETERMINISTIC|PATH)[._]|_NODE_ID$|^(ELEMENT_ID|LABELS|NODES|EDGES)$/,
  /^(AGG|GROUPING|ERROR|FORMAT|COLLATE|MAX_BY|MIN_BY|CONTAINS_SUBSTR|SEARCH|TEXT_ANALYZE|BAG_OF_WORDS|TF_IDF|ST_REGIONSTATS)$/,
];

const FUNCTIONS = allFunctions().filter(
  (each) =>
    isOffered(each) &&
    each.kind !== "table" &&
    !each.traits.has("matching") &&
    !LEFT_OUT.some((names) => names.test(each.name)),
);

export function generate(seed, count) {
  const generator = new Generator(seed);
  const made = new Set();
  while (made.size < count) made.add(generator.statement());
  return [...made];
}

class Generator extends Random {
  /** How many more places a mutation passes over. */
  untilMutation = 0;

  mutates() {
    return this.untilMutation-- === 0;
  }

  statement() {
    this.untilMutation = this.below(2) ? -1 : this.below(4);
    const type = this.pick(this.below(3) ? COMMON : TYPES);
    const value = (depth = 1) => this.expression(type, depth);
    const call = () => `SELECT ${this.call(this.pick(FUNCTIONS), 0)} AS a ${FROM}`;
    return this.pick([
      call,
      call,
      call,
      call,
      () => `SELECT ${value(2)} AS a ${FROM}`,
      () => `SELECT ${value(3)} AS a ${FROM}`,
      () => `SELECT ${this.anyOperator()} AS a ${FROM}`,
      () => `SELECT t.id ${FROM} WHERE ${this.expression("BOOL", 2)}`,
      () => `SELECT ${value()} AS a ${FROM} ${this.pick(["UNION ALL", "EXCEPT DISTINCT"])} SELECT ${value()} ${FROM}`,
      () => `WITH c AS (SELECT ${value()} AS v, ${value(0)} AS w ${FROM}) SELECT COALESCE(v, w) AS a, [v] AS b FROM c`,
      () => this.grouped(),
      () => this.grouped(),
      () => this.write(),
    ]);
  }

  expression(wanted, depth) {
    const type = this.mutates() ? this.pick(TYPES) : wanted;
    if (depth === 0 || !LEAVES[type]) return this.below(16) && LEAVES[type] ? this.pick(LEAVES[type]) : "NULL";
    const inner = (of = type) => this.expression(of, this.below(depth));
    const other = this.pick(COMMON);
    const giving = FUNCTIONS.filter(({ kind }) => kind === "scalar").flatMap((definition) =>
      definition.signatures.flatMap((signature) =>
        exactTypeName(signature.result({ kind: "unknown" })) === type
          ? () => this.call(definition, depth - 1, signature)
          : [],
      ),
    );
    const choices = [
      () => `IF(${inner("BOOL")}, ${inner()}, ${inner()})`,
      () => `COALESCE(${inner()}, ${inner()})`,
      () => `CASE ${inner(other)} WHEN ${inner(other)} THEN ${inner()} ELSE ${inner()} END`,
      () => `(SELECT ${inner()})`,
      () => `STRUCT(${inner()} AS f).f`,
      () => `[${inner()}, ${inner()}][SAFE_OFFSET(${inner("INT64")})]`,
    ];
    if (giving.length > 0) choices.push(...[0, 1, 2].map(() => () => this.pick(giving)));
    if (COMMON.includes(type)) choices.push(() => `${this.pick(["CAST", "SAFE_CAST"])}(${inner("STRING")} AS ${type})`);
    if (/INT64$|NUMERIC|FLOAT/.test(type)) choices.push(() => `(${inner()} ${this.pick(["+", "-", "*"])} ${inner()})`);
    const tests = [
      () => `(${inner(other)} ${this.pick(["=", "<", ">=", "!=", "IS DISTINCT FROM"])} ${inner(other)})`,
      () => `(${inner(other)} BETWEEN ${inner(other)} AND ${inner(other)})`,
      () => `(${inner(other)} IN (${inner(other)}, ${inner(other)}))`,
      () => `(${inner(other)} IN UNNEST([${inner(other)}]))`,
      () => `(${inner(other)} IN (SELECT ${inner(other)}))`,
      () => `(${inner()} ${this.pick(["AND", "OR NOT"])} ${inner()})`,
    ];
    return this.pick(type === "BOOL" && this.below(3) ? tests : choices);
  }

  anyOperator() {
    const any = () => this.expression(this.pick(this.below(2) ? COMMON : TYPES), 0);
    return this.pick([
      () => `${any()} ${this.pick(["+", "-", "*", "/", "||", "&", "<<", "=", "<", "LIKE"])} ${any()}`,
      () => `${this.pick(["-", "~", "NOT"])} ${any()}`,
      () => `CAST(${any()} AS ${this.pick(TYPES.slice(0, -1))})`,
      () => `EXTRACT(${this.pick(["YEAR", "DAYOFWEEK", "HOUR", "DATE", "TIME", "ISOWEEK"])} FROM ${any()})`,
      () => `${this.pick(["GREATEST", "IFNULL", "NULLIF"])}(${any()}, ${any()})`,
    ]);
  }

  call({ name, kind, traits, signatures }, depth, signature = this.pick(signatures)) {
    const template = this.pick(this.below(2) ? COMMON : TYPES);
    const required = signature.parameters.filter(({ optional }) => !optional).length;
    const count = required + this.below(signature.parameters.filter(({ named }) => !named).length - required + 1 || 1);
    const args = signature.parameters
      .slice(0, Math.max(count, required))
      .map((each) => this.argument(each, template, depth));
    if (args.length > 0 && this.below(3) === 0 && this.mutates())
      args.splice(this.below(args.length), this.below(2), ...args.slice(0, this.below(2)));
    const over = kind === "window" || (kind === "aggregate" && this.below(4) === 0);
    return `${name}(${args.join(", ")})${over ? ` OVER (${this.window(traits.has("sorted"), traits.has("frameless"))})` : ""}`;
  }

  argument({ accepts, constant }, template, depth) {
    if (accepts.kind === "template")
      return this.expression(accepts.inArray ? this.pick(["ARRAY<STRING>", "ARRAY<INT64>"]) : template, depth);
    if (accepts.kind !== "types") {
      const word = this.mutates() ? this.pick(["HOUR", "MONTH", "DAYOFWEEK", "DAYS"]) : this.pick(accepts.words);
      return accepts.kind === "step" ? `INTERVAL ${this.expression("INT64", 0)} ${word}` : word;
    }
    const type = exactTypeName(this.pick(accepts.types)) ?? this.pick(TYPES);
    const literal = LEAVES[type]?.find((leaf) => /^['\d]/.test(leaf));
    return constant && literal && !this.mutates() ? literal : this.expression(type, depth);
  }

  window(sorted, frameless) {
    const partition = this.below(2) ? `PARTITION BY ${this.expression("STRING", 0)}` : "";
    const order = sorted !== this.mutates() || !frameless ? ` ORDER BY ${this.pick(["t.id", "km", "day"])}` : "";
    return (partition + order + (frameless && !this.mutates() ? "" : this.pick(FRAMES))).trim();
  }

  grouped() {
    const keys = [...new Set([this.pick(KEYS), this.pick(KEYS)])];
    const key = () => (this.mutates() ? this.pick(KEYS) : this.pick(keys));
    const aggregate = () =>
      this.mutates()
        ? this.pick(["km", "MAX(SUM(km))", "SUM(km) OVER ()"])
        : this.pick(["SUM(km)", "COUNT(*)", "MAX(fare)"]);
    const measure = this.pick([
      aggregate,
      () => `${aggregate()} / ${aggregate()}`,
      () => `IF(${key()} IS NULL, 0, ${aggregate()})`,
      () => `SUM(${aggregate()}) OVER (PARTITION BY ${key()})`,
      () => `(SELECT COUNT(*) FROM riders x WHERE ${key()} IS NULL)`,
    ]);
    const items = [
      ...keys.map((each, at) => `${this.mutates() ? this.pick(KEYS) : each} AS k${at}`),
      `${measure} AS m`,
    ];
    const listed = keys.map((each, at) => this.pick([each, `k${at}`, `${at + 1}`])).join(", ");
    const grouping = this.pick([listed, listed, listed, "ALL", `ROLLUP (${listed})`]);
    const tail = this.pick([
      "",
      () => ` HAVING ${this.pick([aggregate, "m"])} > 1`,
      () => ` ORDER BY ${this.pick([key, aggregate, "m", "3"])}`,
      () => ` QUALIFY RANK() OVER (ORDER BY ${this.pick([key, aggregate, "m"])}) = 1`,
    ]);
    return `SELECT ${this.pick(["", "", "", "DISTINCT "])}${items.join(", ")} ${FROM} GROUP BY ${grouping}${tail}`;
  }

  write() {
    const [column, type] = this.pick([
      ["rider_id", "INT64"],
      ["fare", "NUMERIC"],
      ["km", "FLOAT64"],
      ["city", "STRING"],
      ["day", "DATE"],
      ["booked", "DATETIME"],
      ["started", "TIMESTAMP"],
    ]);
    const value = this.expression(this.below(2) ? type : this.pick(COMMON), this.below(2));
    return this.pick([
      `INSERT trips (${column}) SELECT ${value} ${FROM}`,
      `UPDATE trips t SET ${column} = ${value} FROM riders r WHERE r.id = t.rider_id`,
      `MERGE trips t USING riders r ON r.id = t.rider_id WHEN MATCHED THEN UPDATE SET ${column} = ${value}`,
    ]);
  }
}
