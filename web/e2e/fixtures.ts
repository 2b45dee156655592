import { test as base, expect } from "@playwright/test";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Visitor } from "./visitor";

const ASSAY = join(import.meta.dirname, "../../build/assay");

export interface Server {
  url: string;
  /** Every line that it printed before it was ready. */
  printed: string[];
}

/** Runs the real server on a free port of loopback, with data of its own. */
export async function serving(flags: string[], work: (server: Server) => Promise<void>): Promise<void> {
  const data = mkdtempSync(join(tmpdir(), "assay-browser-"));
  const env = { ...process.env, PATH: process.env.TEST_SERVER_PATH ?? process.env.PATH };
  const child = spawn(ASSAY, ["serve", "--quiet", "--listen", "127.0.0.1:0", "--data", data, ...flags], {
    env,
    stdio: ["ignore", "pipe", "pipe"],
  });
  let log = "";
  child.stderr.on("data", (text) => (log += text));
  const ended = once(child, "exit");
  const printed: string[] = [];
  try {
    for await (const line of createInterface(child.stdout)) {
      printed.push(line);
      const [, url] = /^assay is serving (\S+)/.exec(line) ?? [];
      if (url) return await work({ url, printed });
    }
    throw new Error(`The server ended before it was ready: ${log}`);
  } finally {
    child.kill();
    await ended;
    rmSync(data, { recursive: true });
  }
}

interface Fixtures {
  visitor: Visitor;
  signIn: (role: string) => Promise<void>;
  /** The browser's console errors so far. A test takes out those that it causes on purpose. */
  errors: string[];
}

export const test = base.extend<Fixtures, { demo: Server }>({
  demo: [
    ({ browserName: _any }, provide) =>
      serving(["--demo", "--open-signup", "--work-rate", "100000", "--login-rate", "1000"], provide),
    { scope: "worker", timeout: 240_000 },
  ],
  baseURL: ({ demo }, provide) => provide(demo.url),
  errors: async ({ page }, provide) => {
    const errors: string[] = [];
    page.on(
      "console",
      (message) => message.type() === "error" && errors.push(`${message.text()} ${message.location().url}`),
    );
    page.on("pageerror", (error) => errors.push(String(error.stack)));
    await provide(errors);
    expect(errors, "console errors").toEqual([]);
  },
  visitor: async ({ page, isMobile, errors: _watched }, provide) => provide(new Visitor(page, isMobile)),
  signIn: ({ demo, visitor }, provide) =>
    provide(async (role) => {
      const [, email = "", password = ""] =
        demo.printed.map((line) => line.trim().split(/\s+/)).find(([first]) => first === role) ?? [];
      await visitor.signIn(email, password);
    }),
});

export { expect };
