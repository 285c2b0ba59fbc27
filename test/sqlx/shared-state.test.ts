import { expect, test } from "vitest";
import { changesSharedState } from "../../server/src/sqlx/javascript/shared-state";

test.each([
  ["module.exports = { a: 1 }; exports.b = 2;", false],
  ["const all = {}; for (const key of ['a']) all[key] = 1; let n = 0; n++;", false],
  ["function f(xs) { const out = []; xs.forEach((x) => out.push(x)); return out; }", false],
  ["function f() { let sql = ''; sql += 'x'; return Object.assign({}, { sql }); }", false],
  ["class A { constructor() { this.x = 1; } }", false],
  ["let n = 0; exports.next = () => ++n;", true],
  ["const seen = new Set(); function f(x) { seen.add(x); }", true],
  ["function f(x) { exports.last = x; }", true],
  ["const settings = {}; function f(x) { Object.assign(settings, x); }", true],
  ["module.exports = { n: 0, next() { return this.n++; } };", true],
  ["global.x = 1;", true],
  ["String.prototype.quoted = () => '';", true],
  ["delete dataform.projectConfig.vars.x;", true],
  ["const other = require('./other'); other.list.push(1);", true],
  ["require('./other').x = 1;", true],
])("%s changes shared state: %s", (text, expected) => {
  expect(changesSharedState({ path: "includes/a.js", text })).toBe(expected);
});
