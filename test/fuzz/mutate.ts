// Changes a text in a few places. Most changes keep its shape, so that it often gets past the parser.
import { allFunctions } from "../../server/src/types/functions";

const TOKEN = /'[^'\n]*'|"[^"\n]*"|\w+|\s+|[^]/g;
const MOST_GROWTH = 6000;
const FUNCTIONS = allFunctions().flatMap(({ name, kind }) => (kind === "operator" ? [] : name));
const NOISE = [
  ..."()[]{}<>'\"`\\,;.*:#@$-/ \n\r\0\u2028\ufeff\ud800😀İ",
  ...["${", "/*", "*/", "--", "---\n", "'''", "\r\n", "\\u{110000}", "``", "''", "[]", "{}", "null", "NULL"],
  ...["0", "-1", "1e999", "99999999999999999999", "__proto__", "constructor", "toString", "length"],
];
/** Keywords, names, numbers and strings. */
const CLASSES = [/^[A-Z]/, /^[a-z_]/, /^\d/, /^['"]./];
const CLOSERS = new Map(["()", "[]", "{}"].map((pair) => [...pair]));

const tokensOf = (text) => text.match(TOKEN) ?? [];
const classOf = (token) => CLASSES.findIndex((pattern) => pattern.test(token));

/** Each pair of brackets, as the positions of its opener and of the token after its closer. */
function groupsIn(tokens) {
  const [open, groups] = [[], []];
  for (const [at, token] of tokens.entries()) {
    if (CLOSERS.has(token)) open.push(at);
    else if (open.length > 0 && token === CLOSERS.get(tokens[open.at(-1)])) groups.push([open.pop(), at + 1]);
  }
  return groups;
}

/** `texts` are what it borrows words and phrases from. */
export function mutatorOf(texts) {
  const donors = texts.map(tokensOf);
  const groups = donors.flatMap((tokens) => groupsIn(tokens).map((group) => tokens.slice(...group).join("")));
  const words = [...new Set(donors.flat())];
  const classes = [...new Set(words.map(classOf))];
  const alike = new Map(classes.map((kind) => [kind, words.filter((word) => classOf(word) === kind)]));

  function change(tokens, random) {
    const put = (start, end, text) => [...tokens.slice(0, start), text, ...tokens.slice(end)].join("");
    const between = (start, end) => tokens.slice(start, end).join("");
    const place = (fits) => random.pick([...tokens.keys()].filter(fits)) ?? 0;
    const at = random.below(tokens.length + 1);
    const to = at + 1 + random.below(12);
    const [open, close] = random.pick(groupsIn(tokens)) ?? [at, to];
    const times = 2 + random.below(random.pick([2, 2, 2, 10, 10, 10, 100, 1000]));
    const replaceWord = (others) => {
      const word = place((index) => /^[\w'"]/.test(tokens[index]));
      const kind = classOf(tokens[word] ?? "");
      return put(word, word + 1, random.pick(others(kind)) ?? "");
    };
    const byOwnWord = () => replaceWord((kind) => tokens.filter((token) => classOf(token) === kind));
    const byLikeWord = () => replaceWord((kind) => alike.get(kind) ?? []);
    const byGroup = () => replaceWord(() => groups);
    const otherGroup = () => put(open, close, random.pick(groups) ?? "");
    const otherFunction = () => {
      const name = place((index) => tokens[index + 1] === "(" && /^\w/.test(tokens[index]));
      return put(name, name + 1, random.pick(FUNCTIONS));
    };
    const phrase = () => {
      const donor = random.pick(donors);
      const start = random.below(donor.length);
      return donor.slice(start, start + 1 + random.below(30)).join("");
    };
    const keepingShape = [byOwnWord, byLikeWord, byGroup, otherGroup, otherFunction];
    return random.pick([
      ...keepingShape,
      ...keepingShape,
      () => replaceWord(() => NOISE),
      () => put(at, at + random.below(2), random.pick(NOISE)),
      () => put(at, to, ""),
      () => put(at, random.pick([at, to]), phrase()),
      () => put(at, to, between(at, to).repeat(times)),
      () =>
        put(
          open,
          close,
          between(Math.max(open - 1, 0), open + 1).repeat(times) +
            between(open + 1, close) +
            between(close - 1, close).repeat(times - 1),
        ),
      () => between(0, at),
      () => `${between(0)};\n${random.pick(texts)}`,
    ]);
  }

  return (text, random) => {
    const longest = text.length + MOST_GROWTH;
    for (let left = random.pick([1, 1, 1, 2, 2, 3, 6]); left > 0; left--)
      text = change(tokensOf(text), random).slice(0, longest);
    return text;
  };
}
