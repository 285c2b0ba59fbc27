// Built as dist/cli.js and dist/compiler.js. Each runs the bundle of its name, which `require` would compile anew.
import { basename } from "node:path";
import { bundleScript } from "./bundles";

const script = bundleScript(`${basename(__filename, ".js")}-bundle.js`);
(script.runInThisContext() as (...parameters: unknown[]) => void)({}, require, {}, __dirname);
