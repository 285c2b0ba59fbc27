import { setFlagsFromString } from "node:v8";

/** Until then the heap is small, and collecting it so often would cost a tenth of the run. */
const DELAY_MILLISECONDS = 1500;

/** V8 would let the heap grow to several times what is live. */
export function limitHeapGrowth(percent: number): void {
  setTimeout(() => setFlagsFromString(`--heap-growing-percent=${percent}`), DELAY_MILLISECONDS).unref();
}
