import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const source = (path: string) => fileURLToPath(new URL(`./packages/${path}`, import.meta.url));

export default defineConfig({
  resolve: {
    alias: [
      { find: /^@occam\/([\w-]+)$/, replacement: source("$1/src/index.ts") },
      { find: /^@occam\/(core|queue)\/(\w+)$/, replacement: source("$1/src/$2.ts") },
    ],
  },
  test: {
    include: ["packages/*/src/**/*.test.ts", "test/**/*.test.ts"],
    // The default leaves one core idle, although many tests spend their time waiting for a server or a browser.
    maxWorkers: "100%",
    setupFiles: ["test/support/isolate.ts"],
    // Generous, because no test here is a timed one: the limit only ends a hang.
    testTimeout: 60_000,
    hookTimeout: 120_000,
  },
});
