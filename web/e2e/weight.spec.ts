import type { Page } from "@playwright/test";
import { expect, test } from "./fixtures";

const SAMPLES = 10_000;

test.skip(({ isMobile }) => isMobile, "The size of the screen changes nothing here");

async function scriptBytes(page: Page): Promise<number> {
  await page.waitForLoadState("networkidle");
  return page.evaluate(() =>
    (performance.getEntriesByType("resource") as PerformanceResourceTiming[])
      .filter(({ name }) => name.endsWith(".js"))
      .reduce((sum, entry) => sum + entry.encodedBodySize, 0),
  );
}

test("a first page needs under 200 kB of compressed JavaScript", async ({ page, signIn }) => {
  async function weigh(path: string): Promise<void> {
    await page.goto(path);
    const bytes = await scriptBytes(page);
    console.log(`${path} loads ${bytes} bytes of JavaScript`);
    expect(bytes).toBeGreaterThan(50_000);
    expect(bytes).toBeLessThan(200_000);
  }
  await weigh("/");
  await weigh("/login");
  await signIn("member");
  await weigh("/challenges");
});

test("reduced motion leaves nothing moving", async ({ page }) => {
  const animation = () => page.locator(".arc").evaluate((arc) => getComputedStyle(arc).animationName);
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await page.goto("/");
  expect(await animation()).toBe("sweep");
  await page.emulateMedia({ reducedMotion: "reduce" });
  expect(await animation()).toBe("none");
});

/** Scrolls by two rows a frame, and gives each frame's length in milliseconds. Runs in the page. */
async function frameTimes(scroller: Element): Promise<number[]> {
  const times: number[] = [];
  for (let frame = 0; frame <= 240; frame++) {
    scroller.scrollTop -= 88;
    times.push(await new Promise<number>(requestAnimationFrame));
  }
  return times.slice(1).map((time, index) => time - times[index]!);
}

test("a run of 10,000 samples scrolls to its end with few rows in the page", async ({ page, visitor, signIn }) => {
  await signIn("member");
  const { items } = await (await page.request.get("/api/challenges?suite=examples&language=python&limit=5")).json();
  const challenge_ids = items.map((item: { id: string }) => item.id);
  const { id } = await visitor.post("/api/suite-runs", {
    challenge_ids,
    languages: ["python"],
    models: ["demo/strong", "demo/weak"],
    samples_per_task: SAMPLES / 10,
  });
  // The rows matter here, not their verdicts.
  await visitor.post(`/api/suite-runs/${id}/cancel`);

  await page.goto(`/suite-runs/${id}?tab=samples`);
  await visitor.sees("10,000 samples");
  const scroller = page.getByRole("group", { name: "Samples" });
  await expect(async () => {
    await scroller.evaluate((element) => element.scrollTo(0, element.scrollHeight));
    await expect(page.locator(`[aria-rowindex="${SAMPLES + 1}"]`)).toBeVisible({ timeout: 150 });
  }).toPass({ intervals: [0] });
  const times = (await scroller.evaluate(frameTimes)).toSorted((a, b) => a - b);
  console.log(
    `frames while scrolling: median ${times[120]?.toFixed(1)} ms, 95th percentile ${times[228]?.toFixed(1)} ms`,
  );
  expect(await page.getByRole("row").count()).toBeLessThan(50);
});
