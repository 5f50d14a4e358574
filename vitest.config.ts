import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: ['test/support/build.ts'],
    // End-to-end tests spend much of their time waiting, so there are more workers than cores.
    maxWorkers: 3,
    // Limits for a hung test only: tests wait for conditions, so a healthy one never comes near them.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000, interval: 25 } },
  },
});
