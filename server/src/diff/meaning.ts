// What an action's SQL means, in a form that two versions can be compared by.
import type { AnalyzedAction } from "../analysis/analyzed-action";
import { columnKey } from "../graph/column-path";
import type { ColumnRef } from "../graph/model";
import type { ColumnSymbol, Detail, Step } from "../resolve/detail";
import type { SqlSpan } from "../resolve/resolution";
import { tableUsesIn } from "../semantics/actions";
import { lastStepsOf } from "../semantics/edge-expressions";
import { sqlTextAt } from "../semantics/locate";
import { statementsIn } from "../semantics/syntax";
import { expressionsOf, groupingKeysOf } from "../sql/parts";
import type { GroupingKey, Identifier, Node, Path } from "../sql/tree";
import { childrenOf, findAll } from "../sql/visit";
import { groupBy } from "../text/maps";
import { canonicalTokens, canonicalWords, dotted, type Part } from "./canonical-form";
import type { Fingerprint, Fingerprints } from "./fingerprints";
import { namesWhoseCaseMayCount } from "./letter-case";
import { spanKey, SqlIndex, startKey } from "./sql-index";
import { without } from "./unmatched";

/** Functions whose result spells out the names of a row's fields. */
const NAME_WRITERS = new Set(["TO_JSON", "TO_JSON_STRING"]);

/** Translates the names of one version to those of the newer one. An empty column stands for the table. */
export type Renaming = (ref: ColumnRef) => ColumnRef;

export interface LetterCase {
  /** The names, in lower case, that the two versions spell differently. */
  readonly recased: ReadonlySet<string>;
  /** Whether a schema lists the column or field, which is then no key of some JSON. */
  readonly isListed: (ref: ColumnRef) => boolean;
}

/**
 * Describes each value by its expression, with every name replaced by what it stands for. So aliases, the names of
 * CTEs and columns that are only passed on leave no mark, while any change to a calculation does.
 */
export class Meaning {
  readonly index: SqlIndex;
  /** By `startKey`, the id of the permanent table that a path names. */
  private readonly tables = new Map<string, string>();
  private readonly bySpan = new Map<string, Fingerprint>();
  private readonly byStep = new Map<Step, Fingerprint>();
  /** Whether the letter case of a name was counted that may be a struct's field just as well as a key of some JSON. */
  hasDoubtfulCase = false;

  constructor(
    readonly action: AnalyzedAction,
    readonly detail: Detail,
    private readonly fingerprints: Fingerprints,
    private readonly renaming: Renaming,
    /** In a join of a table with itself, the alias before a column is all that tells the two sides apart. */
    private readonly qualifiersMatter: boolean,
    private readonly letterCase: LetterCase,
  ) {
    this.index = new SqlIndex(action, detail);
    for (const { table, at, indirect } of tableUsesIn(action)) {
      if (!indirect && at.end > at.start)
        this.tables.set(startKey(at.piece, at), renaming({ table, column: "" }).table);
    }
  }

  ofColumn(ref: ColumnRef): Fingerprint {
    return this.ofSteps(lastStepsOf(this.detail, ref));
  }

  ofRows(table: string): Fingerprint {
    return this.ofEach(lastStepsOf(this.detail, { table }));
  }

  /** Of what is done to the columns that pass through each open star. */
  ofStars(table: string): Fingerprint[] {
    const { starSteps = [] } = this.detail.rows.find((derivation) => derivation.table === table) ?? {};
    return starSteps.map((steps) => this.ofSteps(steps));
  }

  /** Of the EXCEPT lists of open stars, where a DISTINCT or a union may count columns that reach no output. */
  ofExcepted(): Fingerprint {
    const comparesRows = statementsIn(this.action).map(
      (piece) => findAll(piece, "distinct", "set_operator").length > 0,
    );
    const lists = this.detail.stars.flatMap(({ at, isOpen }) => {
      const star = this.index.nodeAt(at);
      const counts = isOpen && star?.kind === "star" && comparesRows[at.piece];
      return counts ? canonicalWords(star.except).sort() : [];
    });
    return this.fingerprints.of(lists);
  }

  /** Of a column that is read and left as it is. */
  ofSource(ref: ColumnRef): Fingerprint {
    return columnKey(this.renaming(ref));
  }

  /**
   * Of the scripts' text that is no part of any column or choice of rows: conditions, loops, grants, options.
   * The names in `leftOut`, in lower case, do not count: a column list that follows a reported change is no news.
   */
  ofRest(leftOut: ReadonlySet<string>): Fingerprint {
    const covered = new Set(this.allSteps().map(({ at }) => this.index.nodeAt(at)));
    const rest = statementsIn(this.action).flatMap((statements, piece) => {
      if (this.action.compiled.sql[piece]?.role === "query") return [];
      return canonicalWords(statements, (node) => {
        // The step of a join or a star covers only its first words.
        if (covered.has(node)) return node.kind === "join" || node.kind === "star" ? childrenOf(node) : [];
        if (node.kind === "identifier" && leftOut.has(node.name.toLowerCase())) return [];
        return this.bySpelling(piece, node);
      });
    });
    return this.fingerprints.of(rest);
  }

  allSteps(): Step[] {
    const { columns, rows } = this.detail;
    return stepsBehind([...columns, ...rows].flatMap((derivation) => derivation.steps));
  }

  /** Every branch of a union counts, even if two are alike. The incremental run may merely repeat the full one. */
  private ofSteps(steps: readonly Step[]): Fingerprint {
    const pieces = [...groupBy(steps, ({ at }) => at.piece).values()];
    return this.fingerprints.of([...new Set(pieces.map((piece) => this.ofEach(piece)))]);
  }

  private ofEach(steps: readonly Step[]): Fingerprint {
    return this.fingerprints.of(this.inOrder(steps).map((step) => this.ofStep(step)));
  }

  private inOrder(steps: readonly Step[]): Step[] {
    const { index } = this;
    const rankOf = ({ at }: Step): number => index.rankOf(index.nodeAt(at)) ?? Number.MAX_SAFE_INTEGER;
    return steps.toSorted((a, b) => rankOf(a) - rankOf(b));
  }

  /** Inputs first, with a stack of our own, since a chain of CTEs can be long. */
  ofStep(last: Step): Fingerprint {
    const pending = [last];
    for (let step = pending.at(-1); step; step = pending.at(-1)) {
      const waiting = step.inputs.filter((input) => !this.byStep.has(input));
      for (const input of waiting) pending.push(input);
      if (waiting.length > 0) continue;
      if (!this.byStep.has(step)) this.describe(step);
      pending.pop();
    }
    return this.byStep.get(last) ?? "";
  }

  private describe(step: Step): void {
    const { at, inputs } = step;
    const node = this.index.nodeAt(at);
    const reads = new Set(step.reads.map((ref) => this.ofSource(ref)));
    const behind = [...reads, ...this.inOrder(inputs).map((input) => this.byStep.get(input) ?? "")];
    const keys = node && plainKeysOf(node)?.map((key) => this.fingerprints.of(this.words(at.piece, key)));
    const words = keys ?? this.wordsOfStep(at, node);
    const unnamed = without(behind, words, String);
    const writesNames = unnamed.length > 0 && words.some((word) => NAME_WRITERS.has(word));
    const parts = [
      ...words,
      ...unnamed,
      ...(writesNames ? this.inOrder(inputs).flatMap(({ name }) => name ?? []) : []),
    ];
    const fingerprint = this.fingerprints.of(keys ? ["GROUP BY", ...parts.sort()] : parts);
    this.byStep.set(step, fingerprint);
    this.bySpan.set(startKey(at.piece, at), fingerprint);
  }

  private wordsOfStep(at: SqlSpan, node: Node | undefined): string[] {
    // A step in the string of an EXECUTE IMMEDIATE has no node.
    if (!node) return canonicalTokens(sqlTextAt(this.action, at));
    return [...this.words(at.piece, this.partOfStep(at.piece, node)), ...this.repeatOf(at)];
  }

  /** Leaves out the name that the step gives, and whatever has steps of its own. */
  private partOfStep(piece: number, node: Node): Part {
    switch (node.kind) {
      case "item":
      case "aliased":
      case "grouping_key":
        return !node.alias || this.index.names.has(startKey(piece, node.alias)) ? node.expression : node;
      case "identifier":
        return this.index.names.get(startKey(piece, node))?.defines ? [] : node;
      case "join":
        return `${node.type} JOIN`;
      case "star":
        // A star passes a column on as it is, whatever else it excepts or replaces.
        if (node.operand?.kind !== "path") return node.operand && [node.operand, ".*"];
        return this.qualifiersMatter && !this.symbolOf(piece, node.operand) ? node.operand : [];
      default:
        return node;
    }
  }

  private words(piece: number, part: Part): string[] {
    return canonicalWords(part, (node) => this.byMeaning(piece, node));
  }

  private byMeaning(piece: number, node: Node): readonly Part[] | undefined {
    const key = startKey(piece, node);
    const isName = node.kind === "path" || node.kind === "identifier";
    // A CTE or a temporary table is told by the step's inputs, and so is the element of an array.
    if (isName && this.index.localNumbers.has(key)) return [];
    if (node.kind === "identifier" && this.index.aliasNumbers.has(key)) return [];
    const name = node.kind === "identifier" ? this.index.names.get(key) : undefined;
    if (name && !name.defines)
      return [this.ofSymbols(name.symbols, name.name.toUpperCase()), this.spellingOf(piece, node)];
    if (node.kind !== "from_item") return this.bySpelling(piece, node);
    const { source, alias, offset, systemTime, operators } = node;
    return [source, this.qualifiersMatter ? alias : undefined, offset, systemTime, operators];
  }

  private bySpelling(piece: number, node: Node): readonly Part[] | undefined {
    const { index } = this;
    if (node.kind === "with") {
      const used = node.tables.filter((table) => index.rankOf(table) !== undefined);
      return [node.recursive ? "RECURSIVE" : [], used.sort((a, b) => (index.rankOf(a) ?? 0) - (index.rankOf(b) ?? 0))];
    }
    if (node.kind !== "path" && node.kind !== "identifier") return undefined;
    const key = startKey(piece, node);
    if (index.localNumbers.has(key)) return [`local:${index.localNumbers.get(key)}`];
    if (this.tables.has(key)) return [`table:${this.tables.get(key)}`];
    if (node.kind === "path") return this.withoutQualifiers(piece, node);
    const alias = this.aliasNumberOf(this.symbolOf(piece, node));
    return alias === undefined ? this.spellingOf(piece, node) : [`element:${alias}`];
  }

  /** For a name whose letter case differs between the versions, and counts or may count. */
  private spellingOf(piece: number, node: Node): string[] | undefined {
    const { recased, isListed } = this.letterCase;
    if (node.kind !== "identifier" || !recased.has(node.name.toLowerCase())) return undefined;
    if (!namesWhoseCaseMayCount(this.action).has(node)) return undefined;
    const { symbols } = this.index.names.get(startKey(piece, node)) ?? {};
    const isUnlistedField = (symbol: ColumnSymbol): boolean =>
      symbol.kind === "table" && symbol.column.includes(".") && !isListed(symbol);
    if (symbols?.length && !symbols.some(isUnlistedField)) return undefined;
    if (symbols) this.hasDoubtfulCase = true;
    return [`spelt:${node.name}`];
  }

  /** The last part that names a column or a field says all that the parts before it do, but which repeat it is in. */
  private withoutQualifiers(piece: number, path: Path): Part[] {
    const isNamed = (part: Identifier): boolean => this.index.names.has(startKey(piece, part));
    const last = path.parts.findLastIndex(isNamed);
    const parts = path.parts.filter((part, at) => at >= last || (this.qualifiersMatter && !isNamed(part)));
    const head = last > 0 ? this.symbolOf(piece, path) : undefined;
    return [head?.kind === "local" ? this.repeatOf(head.item) : [], dotted(parts)];
  }

  private ofSymbols(symbols: readonly ColumnSymbol[], spelling: string): Fingerprint {
    const fingerprints = symbols.map((symbol) => {
      if (symbol.kind === "table") return this.ofSource(symbol);
      const described = this.bySpan.get(startKey(symbol.item.piece, symbol.item));
      return described ?? (this.aliasNumberOf(symbol) === undefined ? spelling : "element");
    });
    return fingerprints.length > 0 ? this.fingerprints.of(fingerprints) : spelling;
  }

  private symbolOf(piece: number, name: Path | Identifier): ColumnSymbol | undefined {
    const first = name.kind === "path" ? name.parts[0] : name;
    return first && this.index.names.get(startKey(piece, first))?.symbols[0];
  }

  private aliasNumberOf(symbol: ColumnSymbol | undefined): number | undefined {
    const alias = symbol?.kind === "local" ? symbol.alias : undefined;
    return alias && this.index.aliasNumbers.get(startKey(alias.piece, alias));
  }

  private repeatOf(at: SqlSpan): string[] {
    const repeat = this.index.repeats.get(spanKey(at.piece, at));
    return repeat ? [`repeat:${repeat}`] : [];
  }
}

/** The steps themselves, and all that lead to them. */
export function stepsBehind(last: readonly Step[]): Step[] {
  const steps = new Set(last);
  for (const { inputs } of steps) for (const input of inputs) steps.add(input);
  return [...steps];
}

/** Whether one piece of the SQL reads some table or CTE twice. */
export function repeatsTable({ resolution }: AnalyzedAction, { relations }: Detail): boolean {
  const mentions = [
    ...resolution.reads.map(({ table, at }) => `${at.piece} ${table}`),
    ...relations.flatMap(({ kind, name, uses }) =>
      kind === "routine" ? [] : uses.map(({ piece }) => `${piece} ${name}`),
    ),
  ];
  return new Set(mentions).size < mentions.length;
}

/** A GROUP BY of names, of positions or of ALL means just the values behind it, in any order. Gives its names. */
function plainKeysOf(node: Node): Node[] | undefined {
  if (node.kind !== "group_by" || findAll(node, "grouping_set").some(({ form }) => form !== "list")) return undefined;
  const keys = groupingKeysOf(node.items);
  const isPlain = ({ expression, order }: GroupingKey): boolean =>
    !order && (expression.kind === "path" || (expression.kind === "literal" && expression.type === "INT64"));
  return keys.every(isPlain) ? expressionsOf(keys).filter(({ kind }) => kind === "path") : undefined;
}
