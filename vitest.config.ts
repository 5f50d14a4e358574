import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

const LONG = 'test/**/*.long.test.ts';

const project = (name: string, include: string | string[], exclude: string[] = [], isolate = false) => ({
  extends: true as const,
  test: { name, include: [include].flat(), exclude: name === 'long' ? exclude : [...exclude, LONG], isolate },
});

const NOT_UNIT = [
  'test/contract/**',
  'test/e2e/**',
  'test/scenarios/**',
  'test/sandbox/**',
  'test/temporal/**',
  'test/package/**',
  '**/*.browser.test.ts',
  '**/*.slow.test.ts',
];

/** A worker loads src/ once for all of its files. So a unit test that mocks a module needs a worker of its own. */
const mocking = readdirSync(new URL('test', import.meta.url), { recursive: true, encoding: 'utf8' })
  .map((path) => join('test', path))
  .filter((path) => path.endsWith('.test.ts'))
  .filter((path) => /\bvi\.(mock|doMock)\(/.test(readFileSync(new URL(path, import.meta.url), 'utf8')));

/** They start in this order. The long files come first, so that the short ones keep every core busy to the end. */
const projects = [
  project('long', LONG),
  project('temporal', 'test/temporal/*.test.ts'),
  project('package', 'test/package/*.test.ts'),
  project('sandbox', ['test/sandbox/**/*.test.ts', 'test/contract/*.sandbox.test.ts']),
  project('scenarios', ['test/scenarios/**/*.test.ts', 'test/**/*.slow.test.ts'], ['**/*.browser.test.ts']),
  project('browser', 'test/**/*.browser.test.ts'),
  project('e2e', 'test/{contract,e2e}/*.test.ts', ['**/*.{browser,sandbox,slow}.test.ts']),
  project('mocking', mocking, NOT_UNIT, true),
  project('unit', 'test/**/*.test.ts', [...NOT_UNIT, ...mocking]),
  project('screens', 'test/claude/capture-screens.ts'),
];

class ProjectOrder extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const rank = (file: TestSpecification) => projects.findIndex(({ test }) => test.name === file.project.name);
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig({
  test: {
    projects,
    sequence: { sequencer: ProjectOrder },
    // End-to-end tests spend much of their time waiting, so there are more workers than cores.
    maxWorkers: 4,
    // Files share a worker, so no test may leave a spy or a variable to the next.
    restoreMocks: true,
    unstubEnvs: true,
    // For code that is given this process's environment: no test may take the machine's own lock against sleep.
    env: { CHAPERONE_ALLOW_SLEEP: '1' },
    globalSetup: ['test/support/build.ts'],
    // Limits for a hung test only: tests wait for conditions, so a healthy one never comes near them.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 45_000, interval: 25 } },
  },
});
