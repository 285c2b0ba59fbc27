// The words that the parser knows. The lexer finds them by hash, without making a string for each word that it meets:
// with a Map of upper-case strings, the whole parser takes a quarter longer.

// prettier-ignore
const RESERVED = [
  "ALL", "AND", "ANY", "ARRAY", "AS", "ASC", "ASSERT_ROWS_MODIFIED", "AT", "BETWEEN", "BY", "CASE", "CAST", "COLLATE",
  "CONTAINS", "CREATE", "CROSS", "CUBE", "CURRENT", "DEFAULT", "DEFINE", "DESC", "DISTINCT", "ELSE", "END", "ENUM",
  "ESCAPE", "EXCEPT", "EXCLUDE", "EXISTS", "EXTRACT", "FALSE", "FETCH", "FOLLOWING", "FOR", "FROM", "FULL", "GROUP",
  "GROUPING", "GROUPS", "HASH", "HAVING", "IF", "IGNORE", "IN", "INNER", "INTERSECT", "INTERVAL", "INTO", "IS", "JOIN",
  "LATERAL", "LEFT", "LIKE", "LIMIT", "LOOKUP", "MERGE", "NATURAL", "NEW", "NO", "NOT", "NULL", "NULLS", "OF", "ON",
  "OR", "ORDER", "OUTER", "OVER", "PARTITION", "PRECEDING", "PROTO", "QUALIFY", "RANGE", "RECURSIVE", "RESPECT",
  "RIGHT", "ROLLUP", "ROWS", "SELECT", "SET", "SOME", "STRUCT", "TABLESAMPLE", "THEN", "TO", "TREAT", "TRUE",
  "UNBOUNDED", "UNION", "UNNEST", "USING", "WHEN", "WHERE", "WINDOW", "WITH", "WITHIN",
] as const;

/** Names like any other, except where the grammar gives them a meaning. */
// prettier-ignore
const UNRESERVED = [
  "ADD", "AGGREGATE", "ALTER", "ALWAYS", "APPROX", "ARE", "ASSERT", "BEGIN", "BIGDECIMAL", "BIGNUMERIC", "BREAK",
  "CALL", "CASCADE", "CLAMPED", "CLONE", "CLUSTER", "COLUMN", "COLUMNS", "COMMIT", "CONNECTION", "CONSTRAINT", "CONTINUE", "COPY",
  "CORRESPONDING", "DATA", "DATE", "DATETIME", "DECIMAL", "DECLARE", "DEFINER", "DELETE", "DEPTH", "DESCRIBE",
  "DETERMINISTIC", "DO", "DROP", "ELSEIF", "ENFORCED", "ERROR", "EXCEPTION", "EXECUTE", "EXPORT", "EXTEND", "EXTERNAL",
  "FILES", "FIRST", "FOREIGN", "FORK", "FORMAT", "FUNCTION", "GENERATED", "GRANT", "GRAPH", "GRAPH_TABLE", "IDENTITY",
  "IMMEDIATE", "INCLUDE", "INOUT", "INPUT", "INSERT", "INVOKER", "ITERATE", "JSON", "KEY", "LABEL", "LANGUAGE", "LAST", "LEAVE",
  "LOAD", "LOG", "LOOP", "MATCHED", "MATCH_RECOGNIZE", "MATERIALIZED", "MAX", "MEASURES", "MESSAGE", "MIN", "MODEL",
  "NAME", "NUMERIC", "OFFSET", "OPTIONS", "ORDINAL", "OUT", "OUTPUT", "OVERWRITE", "PARTITIONS", "PATTERN", "PERCENT",
  "PIVOT", "PRIMARY", "PRIVATE", "PROCEDURE", "PROPERTIES", "PROPERTY",
  "PUBLIC", "RAISE", "REFERENCES", "REMOTE", "RENAME", "REPEAT",
  "REPEATABLE", "REPLACE", "REPLICA", "RESTRICT", "RETURN", "RETURNS", "REVOKE", "ROLLBACK", "ROW", "SAFE_CAST", "SAFE_OFFSET",
  "SAFE_ORDINAL", "SECURITY", "SETS", "SNAPSHOT", "SOURCE", "SQL", "STATIC_DESCRIBE", "STORED", "STRICT", "SYSTEM",
  "SYSTEM_TIME", "TABLE", "TABLES", "TARGET", "TEE", "TEMP", "TEMPORARY", "TIME", "TIMESTAMP", "TRANSACTION", "TRANSFORM",
  "TRUNCATE", "TYPE", "UNDROP", "UNKNOWN", "UNPIVOT", "UNTIL", "UPDATE", "VALUE", "VALUES", "VIEW", "WHILE", "ZONE",
] as const;

export type Keyword = (typeof RESERVED)[number] | (typeof UNRESERVED)[number];

interface KnownWord {
  readonly keyword: Keyword;
  readonly reserved: boolean;
}

/** BigQuery reserves these only in some settings, so the parser takes them as names and what we write quotes them. */
const ALWAYS_QUOTED: ReadonlySet<string> = new Set([...RESERVED, "GRAPH_TABLE", "MATCH_RECOGNIZE"]);

export function isReserved(name: string): boolean {
  return ALWAYS_QUOTED.has(name.toUpperCase());
}

/** A name as it must be written in SQL: in backticks only where it needs them. */
export function quoteIdentifier(name: string): string {
  if (/^[A-Za-z_]\w*$/.test(name) && !isReserved(name)) return name;
  const escaped = name.replace(/[`\\]/g, "\\$&").replaceAll("\n", "\\n").replaceAll("\r", "\\r");
  return `\`${escaped}\``;
}

const CASE_BIT = 0x20;
const SLOT_MASK = 0xfff;

/** Adds a character to the hash of a word, whatever its case. */
export function hashStep(hash: number, code: number): number {
  return (Math.imul(hash, 31) + (code | CASE_BIT)) & SLOT_MASK;
}

const slots = new Array<KnownWord | undefined>(SLOT_MASK + 1).fill(undefined);
for (const [index, keyword] of [...RESERVED, ...UNRESERVED].entries()) {
  let slot = [...keyword].reduce((hash, letter) => hashStep(hash, letter.charCodeAt(0)), 0);
  while (slots[slot]) slot = (slot + 1) & SLOT_MASK;
  slots[slot] = { keyword, reserved: index < RESERVED.length };
}

export function findKeyword(text: string, start: number, end: number, hash: number): KnownWord | undefined {
  for (let slot = hash; ; slot = (slot + 1) & SLOT_MASK) {
    const known = slots[slot];
    if (known === undefined || (known.keyword.length === end - start && spells(text, start, known.keyword))) {
      return known;
    }
  }
}

function spells(text: string, start: number, keyword: string): boolean {
  for (let index = 0; index < keyword.length; index++) {
    if ((text.charCodeAt(start + index) | CASE_BIT) !== (keyword.charCodeAt(index) | CASE_BIT)) return false;
  }
  return true;
}
