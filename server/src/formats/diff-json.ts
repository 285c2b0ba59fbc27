// `diff --format json`. Programs rely on this shape: add to it, but rename and remove nothing.
import type { Review } from "./diff-review";

export function diffJson({ diff, findings, run, runSteps }: Review): string {
  const { fault, changes, settings, fullRefresh, plan } = diff;
  const report = { version: 1, fault, changes, settings, findings, fullRefresh, run, runSteps, spared: plan.spared };
  return `${JSON.stringify(report, null, 2)}\n`;
}
