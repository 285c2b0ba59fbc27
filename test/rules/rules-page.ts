// Writes docs/rules.md from the rule files. `npx vitest run test/rules/docs -u` saves it.
import { format } from "prettier";
import { RULES } from "../../server/src/rules/registry";

const LANGUAGES = { sqlx: "sql", js: "js", yaml: "yaml" };

const INTRODUCTION = `# Rules

<!-- Generated from server/src/rules/checks/. To update: npx vitest run test/rules/docs -u -->

The editor and \`sqlx-lineage lint\` run the same rules, over the whole project.

What a rule says that Dataform reports to the catalog is true of hosted Dataform, the service in Google Cloud. The
emitter of Dataform's CLI [differs](emitting.md#dataforms-own-events).

Set a rule's severity to \`error\`, \`warning\`, \`info\`, \`hint\` or \`off\` in \`sqlx-lineage.yaml\`:

\`\`\`yaml
rules:
  hardcoded-table: error
  dependency-not-read: off
\`\`\`

A comment silences rules on its own line and the next. Start it with \`--\` in SQL, \`//\` in a config block or
JavaScript, and \`#\` in YAML:

\`\`\`sql
-- sqlx-lineage: ignore hardcoded-table, undeclared-source
\`\`\`

\`lint --fix\` applies only the fixes that need no guess. It analyses the result before it writes, and leaves out any
fix that would add an error. The editor offers the others too.`;

export function rulesPage() {
  const rows = RULES.map(({ code, severity }) => `| [\`${code}\`](#${code}) | ${severity} |`);
  const index = ["| Rule | Default |", "|---|---|", ...rows].join("\n");
  const text = [INTRODUCTION, index, ...RULES.map(section)].join("\n\n");
  return format(text, { parser: "markdown", printWidth: 120 });
}

function section({ code, docs: { what, why, example, fix } }) {
  const files = Object.entries(example).map(
    ([path, text]) => `\`${path}\`\n\n\`\`\`${LANGUAGES[path.split(".").at(-1)]}\n${text}\n\`\`\``,
  );
  return [`## ${code}`, what, `**Why.** ${why}`, ...files, `**Fix.** ${fix}`].join("\n\n");
}
