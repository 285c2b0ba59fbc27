// What the extension and the graph page take from text/, since protocol/ is all that they may import.
export { pathsDownTo } from "../text/dotted-path";
export { messageOf } from "../text/errors";
export { counted, withCommas } from "../text/plural";
