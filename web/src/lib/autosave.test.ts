import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Autosave } from "./autosave";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function setUp() {
  const world = {
    server: [] as string[],
    device: null as string | null,
    fault: "",
    latency: 0,
    inFlight: 0,
    mostInFlight: 0,
  };
  const autosave = new Autosave<string>({
    async send(value) {
      world.mostInFlight = Math.max(world.mostInFlight, ++world.inFlight);
      await new Promise((resolve) => setTimeout(resolve, world.latency));
      world.inFlight--;
      if (world.fault) throw world.fault;
      world.server.push(value);
    },
    keep: (value) => (world.device = value),
    isTransient: (error) => error === "network",
  });
  return { world, autosave };
}

test("a burst of edits is one request, and is on the device at once", async () => {
  const { world, autosave } = setUp();
  for (const text of ["a", "ab", "abc"]) autosave.change(text);
  expect(world.device).toBe("abc");
  await vi.runAllTimersAsync();
  expect([world.server, world.device, autosave.state.get()]).toEqual([["abc"], null, "saved"]);
});

test("steady typing is saved on the way", async () => {
  const { world, autosave } = setUp();
  for (let key = 0; key < 50; key++) {
    autosave.change(String(key));
    await vi.advanceTimersByTimeAsync(200);
  }
  expect(world.server.length).toBeGreaterThan(3);
});

test("a refusal is shown and not repeated, and the copy stays", async () => {
  const { world, autosave } = setUp();
  world.fault = "locked";
  autosave.change("late");
  await vi.runAllTimersAsync();
  expect([world.device, autosave.state.get()]).toEqual(["late", "refused"]);
});

test.each([1, 2, 3, 4, 5])("no edit is lost or reordered on a bad connection (seed %d)", async (seed) => {
  const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
  const { world, autosave } = setUp();
  for (let edit = 0; edit < 200; edit++) {
    Object.assign(world, { fault: random() < 0.4 ? "network" : "", latency: random() * 4000 });
    autosave.change(String(edit));
    if (random() < 0.1) void autosave.flush();
    await vi.advanceTimersByTimeAsync(random() * 3000);
    expect(world.device ?? world.server.at(-1)).toBe(String(edit));
  }
  world.fault = "";
  await vi.runAllTimersAsync();
  expect([world.server.at(-1), world.mostInFlight, autosave.state.get()]).toEqual(["199", 1, "saved"]);
  expect(world.server).toEqual(world.server.toSorted((a, b) => Number(a) - Number(b)));
});
