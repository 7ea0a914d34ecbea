import { defineConfig } from "vitest/config";

export default defineConfig({
  ssr: { resolve: { conditions: ["tandem-source", "node"] } },
  test: {
    include: ["{proto,services,e2e}/**/*.test.ts"],
    // Two models computing at once on the same cores slow each other down many times over.
    fileParallelism: false,
    testTimeout: 120_000,
    hookTimeout: 600_000,
  },
});
