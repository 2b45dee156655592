import react from "@vitejs/plugin-react";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import type { Plugin } from "vite";
import { defineConfig } from "vitest/config";

/** Writes NAME.gz beside each text file, so that the server compresses nothing. */
const precompress: Plugin = {
  name: "precompress",
  writeBundle({ dir = "" }) {
    for (const name of readdirSync(dir, { recursive: true, encoding: "utf8" })) {
      if (!/\.(js|css|html|svg|ttf)$/.test(name)) continue;
      const path = join(dir, name);
      writeFileSync(`${path}.gz`, gzipSync(readFileSync(path), { level: 9 }));
    }
  },
};

const server = { target: process.env.DEV_API ?? "http://127.0.0.1:8000", changeOrigin: false };

export default defineConfig({
  plugins: [react(), precompress],
  build: {
    outDir: "../build/web",
    emptyOutDir: true,
    target: ["chrome123", "firefox120", "safari17.5"],
    // The content security policy allows no font from a data: address.
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    // Monaco is one large chunk, loaded on demand. A browser test bounds the first page instead.
    chunkSizeWarningLimit: 4000,
  },
  worker: { format: "es" },
  server: { proxy: { "/api/": server, "/openapi.json": server } },
  test: { include: ["src/**/*.test.{ts,tsx}"], css: true, pool: "threads", isolate: false },
});
