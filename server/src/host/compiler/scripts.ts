// The scripts that a sandbox runs, each compiled once for all contexts. Their values are functions of a module.
import type { Script } from "node:vm";
import { getOrCreate } from "../../text/maps";
import { bundleScript, bundleText, moduleScript } from "../bundles";
import { KNOWN_CALLER } from "./guest/api";

const GUEST = "compiler-guest.js";

const scripts = new Map<string, Script>();

export function guestScript(): Script {
  return getOrCreate(scripts, GUEST, () => bundleScript(GUEST));
}

export function bundledCoreScript(major: 2 | 3, code?: string): Script {
  const name = coreBundle(major);
  return getOrCreate(scripts, name, () => bundleScript(name, patched(code ?? bundleText(name), major)));
}

/** A copy of the bundled core can use its code cache. */
export function installedCoreScript(version: string, read: () => string): Script {
  return getOrCreate(scripts, version, () => {
    const code = read();
    const isBundled = code === bundleText(coreBundle(3));
    return isBundled ? bundledCoreScript(3, code) : moduleScript(patched(code, parseInt(version)), "dataform-core.js");
  });
}

function coreBundle(major: 2 | 3): string {
  return `dataform-core-${major}.js`;
}

/** Both change how core finds the file that defines an action. A core that is written otherwise stays as it is. */
function patched(core: string, major: number): string {
  // Only the CLI of its own time runs core 2, and that has no fallback.
  if (major < 3) return core;
  return (
    core
      // Dataform's CLI makes an older core fall back on this global too, where it finds no caller on the stack.
      .replace(
        /if\(!(\w+)\)(?=throw new Error\("Unable to find valid caller)/,
        "if(!($1||=global.__dataform_current_file))",
      )
      // Reading the stack is a tenth of the time that a SQLX file takes to load.
      .replace(/getCallerFile=function\(\w+\)\{/, `$&if(global.${KNOWN_CALLER})return global.${KNOWN_CALLER};`)
  );
}
