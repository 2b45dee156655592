import { defineConfig } from "@playwright/test";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
const executablePath = process.env.TEST_CHROMIUM ?? onPath.find((path) => existsSync(path));

const patience = Number(process.env.TEST_PATIENCE_MS ?? 45_000);

export default defineConfig({
  testDir: "e2e",
  outputDir: "../build/browser-tests",
  reporter: "list",
  workers: 2,
  forbidOnly: true,
  timeout: 480_000,
  expect: { timeout: patience },
  use: {
    actionTimeout: patience,
    screenshot: "only-on-failure",
    locale: "en-GB",
    contextOptions: { reducedMotion: "reduce" },
    permissions: ["clipboard-read", "clipboard-write"],
    launchOptions: { executablePath, args: ["--disable-gpu", "--disable-quic"] },
  },
  projects: [
    { name: "desktop", use: { viewport: { width: 1360, height: 860 } } },
    { name: "phone", use: { viewport: { width: 375, height: 740 }, isMobile: true, hasTouch: true } },
  ],
});
