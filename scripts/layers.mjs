// The import rules of docs/architecture.md, as ESLint configuration.

/** What each server folder imports directly. It may also import whatever those may, and `text`. */
const DIRECT_IMPORTS = {
  text: [],
  sql: [],
  sqlx: [],
  project: ["sqlx"],
  graph: [],
  types: [],
  resolve: ["sql", "graph", "types"],
  sources: ["resolve"],
  analysis: ["project", "sources"],
  semantics: ["analysis"],
  rules: ["semantics"],
  protocol: [],
  features: ["semantics", "protocol"],
  diff: ["rules"],
  formats: ["diff", "protocol"],
  openlineage: ["rules"],
  host: ["project"],
  workspace: ["features", "formats", "openlineage", "host"],
  lsp: ["workspace"],
  mcp: ["workspace"],
  cli: ["workspace"],
};

/** The insides of a folder, each with the only other folders that may import them. */
const INSIDES = {
  "graph/edges$": ["semantics"],
  "analysis/(engine|analysis-pass)$": ["workspace"],
  "rules/(checks|support)/": [],
  "diff/(?!change$|diff$)": [],
  "host/compiler/(?!spawn$)": ["workspace"],
  "host/compiler/spawn$": ["cli"],
};

const WITHOUT_IO = [
  "text",
  "sql",
  "sqlx",
  "project",
  "graph",
  "types",
  "resolve",
  "semantics",
  "rules",
  "features",
  "diff",
];
const IO_MODULES = "^(node:)?(fs|child_process|net|https?|os|process|vm|worker_threads)(/|$)";

const allowedFor = (folder) => [folder, "text", ...DIRECT_IMPORTS[folder].flatMap(allowedFor)];

const forbid = (files, patterns) => ({ files: [files], rules: { "no-restricted-imports": ["error", { patterns }] } });

function serverFolder(folder) {
  const allowed = allowedFor(folder);
  const others = [...Object.keys(DIRECT_IMPORTS).filter((other) => !allowed.includes(other)), "client", "webview"];
  return forbid(`server/src/${folder}/**`, [
    { regex: `^(\\.\\./)+(${others.join("|")})/`, message: `${folder}/ may not import this folder.` },
    ...Object.entries(INSIDES)
      .filter(([, users]) => !users.includes(folder))
      .map(([inside]) => ({ regex: `^(\\.\\./)+${inside}`, message: "This is private to its folder." })),
    ...(folder === "sqlx"
      ? []
      : [{ regex: "^acorn", allowTypeImports: true, message: "sqlx/javascript reads JavaScript." }]),
    { regex: "^vscode$", message: "The server runs outside VS Code." },
    ...(WITHOUT_IO.includes(folder) ? [{ regex: IO_MODULES, message: `${folder}/ does no I/O.` }] : []),
  ]);
}

const onlyShared = { regex: "/server/src/(?!protocol/|text/)", message: "Only protocol/ and text/ are shared." };

export const layerRules = [
  ...Object.keys(DIRECT_IMPORTS).map(serverFolder),
  forbid("client/src/**", [onlyShared, { regex: "/webview/src/", message: "The webview is a separate bundle." }]),
  forbid("webview/src/**", [onlyShared, { regex: "^(vscode|node:)|/client/src/", message: "This runs in a page." }]),
];
