import { setImmediate } from "node:timers/promises";

/** Waits for turns of the event loop, so that no test depends on a clock. */
export async function turns(count) {
  for (let turn = 0; turn < count; turn++) await setImmediate();
}
