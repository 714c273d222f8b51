import { defineConfig } from "vitest/config";

const shared = { setupFiles: ["test/support/setup.ts"], testTimeout: 120_000 };

export default defineConfig({
  test: {
    maxWorkers: "100%",
    projects: [
      { test: { ...shared, name: "unit", include: ["test/**/*.test.ts"], exclude: ["test/system/**"] } },
      // These run whole studies, or need a browser, other programs, the package registry or public data sets.
      {
        test: {
          ...shared,
          name: "system",
          include: ["test/system/**/*.test.ts"],
          testTimeout: 600_000,
          hookTimeout: 600_000,
          // A page can take seconds to answer on a busy machine.
          expect: { poll: { timeout: 20_000 } },
        },
      },
    ],
  },
});
