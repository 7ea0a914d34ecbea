import { defineConfig } from "vitest/config";

export default defineConfig({
  ssr: { resolve: { conditions: ["tandem-source", "node"] } },
  test: {
    include: ["{proto,services,infra,scripts,e2e}/**/*.test.ts"],
    globalSetup: "e2e/testing/global-setup.ts",
    // Two models computing at once on the same cores slow each other down many times over.
    fileParallelism: false,
    testTimeout: 120_000,
    hookTimeout: 600_000,
  },
});
