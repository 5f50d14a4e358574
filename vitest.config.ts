import { defineConfig } from 'vitest/config';

const project = (name: string, include: string, exclude: string[] = []) => ({
  extends: true as const,
  test: { name, include: [include], exclude },
});

export default defineConfig({
  test: {
    projects: [
      project('unit', 'test/**/*.test.ts', [
        'test/e2e/**',
        'test/scenarios/**',
        'test/sandbox/**',
        'test/temporal/**',
        'test/package/**',
        '**/*.browser.test.ts',
      ]),
      project('e2e', 'test/e2e/*.test.ts', ['**/*.browser.test.ts']),
      project('scenarios', 'test/scenarios/**/*.test.ts', ['**/*.browser.test.ts']),
      project('sandbox', 'test/sandbox/**/*.test.ts'),
      project('temporal', 'test/temporal/*.test.ts'),
      project('browser', 'test/**/*.browser.test.ts'),
      project('package', 'test/package/*.test.ts'),
      project('screens', 'test/claude/capture-screens.ts'),
    ],
    // End-to-end tests spend much of their time waiting, so there are more workers than cores.
    maxWorkers: 4,
    globalSetup: ['test/support/build.ts'],
    // Limits for a hung test only: tests wait for conditions, so a healthy one never comes near them.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 45_000, interval: 25 } },
  },
});
