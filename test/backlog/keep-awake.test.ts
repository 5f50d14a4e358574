import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { coordinate } from '../../src/backlog/coordinate.js';
import { createBacklog } from '../../src/backlog/create.js';
import { describeBacklogEvent } from '../../src/backlog/report/events.js';
import { keepAwake } from '../../src/process/keep-awake.js';
import { findProcesses } from '../../src/process/processes.js';
import { tempDir, writeFiles } from '../support/temp.js';
import { backlogOf } from './stand-in.js';

/** The path holds nothing else, so the machine's own program is never found. */
function standIn(name: string) {
  const bin = tempDir();
  writeFiles(bin, { [name]: `#!/bin/sh\necho "$*" > ${bin}/next; /bin/mv ${bin}/next ${bin}/args; exec /bin/cat\n` });
  return {
    env: { PATH: bin },
    args: () => existsSync(join(bin, 'args')) && readFileSync(join(bin, 'args'), 'utf8').trim(),
    processes: () => findProcesses({ marker: `PATH=${bin}`, roots: [] }),
  };
}

test.each([
  ['caffeinate', '-i cat'],
  ['systemd-inhibit', '--what=idle:sleep --who=Chaperone --why=A backlog is running cat'],
])('%s runs for as long as the machine is to stay awake', async (name, args) => {
  const [program, over] = [standIn(name), new AbortController()];
  const kept = keepAwake(program.env, over.signal);
  await expect.poll(program.args).toBe(args);
  over.abort();
  expect([await kept, program.processes()]).toEqual([undefined, []]);
});

test('with neither program, or with CHAPERONE_ALLOW_SLEEP, nothing is run and nothing is said', async () => {
  const [program, { signal }] = [standIn('caffeinate'), new AbortController()];
  expect(await keepAwake({ PATH: tempDir() }, signal)).toBeUndefined();
  expect(await keepAwake({ ...program.env, CHAPERONE_ALLOW_SLEEP: '1' }, signal)).toBeUndefined();
  expect(program.args()).toBe(false);
});

test('a backlog says that it was refused the lock against sleep, and goes on', async () => {
  const { env, request, executor } = await backlogOf('- [ ] one');
  const bin = tempDir({ caffeinate: '#!/bin/sh\necho "Access denied" >&2; exit 1\n' });
  const lines: string[] = [];
  const { counts, holdUp } = await coordinate(await createBacklog(request, env), {
    env: { ...env, PATH: `${bin}:${env.PATH}`, CHAPERONE_ALLOW_SLEEP: undefined },
    onEvent: (event, state) => lines.push(describeBacklogEvent(event, state)),
    executor: {
      ...executor,
      async run(job, watcher) {
        await expect.poll(() => lines.join('\n')).toMatch(/Warning: Nothing keeps this machine .* Access denied/);
        return executor.run(job, watcher);
      },
    },
  });
  expect(counts.merged, holdUp).toBe(1);
});
