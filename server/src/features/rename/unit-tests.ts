// The rows that unit tests give as inputs and expect as output name columns too. They are not resolved, so only plain
// aliases are edited, and any other mention is listed.
import { sameName } from "../../graph/column-path";
import type { SourceFile } from "../../project/files";
import { unitTestsOf } from "../../semantics/unit-tests";
import { quoteIdentifier } from "../../sql/keywords";
import { tokenize } from "../../sql/lexer";
import { sqlxOf } from "../../sqlx/blocks";
import { encloses, type Location, type Span } from "../../text/span";
import type { ColumnRenaming } from "./column-edits";
import { notice, type RenamePlan } from "./plan";
import { wordsIn } from "./sql-text";

export function renameInUnitTests({ snapshot, search, oldName, newName }: ColumnRenaming): RenamePlan {
  const { columns } = search;
  const aliases: Location[] = [];
  const others: Location[] = [];
  for (const { config, rows } of unitTestsOf(snapshot)) {
    for (const { actions, spans } of rows) {
      const ids = actions.map(({ id }) => id);
      const paths = columns.filter(({ table }) => ids.includes(table)).map(({ column }) => column);
      if (paths.length === 0) continue;
      const isPlain = config.form === "sqlx" && paths.every((path) => sameName(path, oldName));
      for (const span of spans) {
        const found = isPlain ? outerAliases(config.file, span, oldName) : [];
        aliases.push(...found);
        const isEdited = (word: Location): boolean => found.some((alias) => encloses(alias.span, word.span));
        others.push(...wordsIn(config.file, oldName, span).filter((word) => !isEdited(word)));
      }
    }
  }
  return {
    edits: aliases.map((alias) => ({ ...alias, text: quoteIdentifier(newName) })),
    notices: others.map((place) => notice("uncertain", place, `This unit test may mean ${oldName}.`)),
  };
}

function outerAliases(file: SourceFile, span: Span, name: string): Location[] {
  const text = file.text.slice(span.start, span.end);
  let depth = 0;
  return tokenize(text).flatMap(({ key, start, end }, index, tokens) => {
    if (key === "(" || key === ")") depth += key === "(" ? 1 : -1;
    const at = { start: span.start + start, end: span.start + end };
    const isAlias = depth === 0 && tokens[index - 1]?.key === "AS";
    const isWritten = isAlias && !sqlxOf(file).placeholders.some((placeholder) => encloses(placeholder, at));
    return isWritten && sameName(text.slice(start, end).replaceAll("`", ""), name) ? { file: file.path, span: at } : [];
  });
}
