import type { SuiteRun } from "./SuiteRunsPage";

/** Settings for reading a run's figures: again and again while it goes on, less often when it is large. */
export function whileRunning(run: SuiteRun) {
  return { poll: () => !run.is_final && (run.total > 1000 ? 8000 : 2000) };
}
