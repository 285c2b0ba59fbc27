// dist/compiler.js.
import { runBundle } from "../bundles";

runBundle("compiler-bundle.js");
