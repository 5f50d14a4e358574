import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { chooseFleet } from '../../src/backlog/temporal/fleet.js';
import { assignmentSchema, lost, PROTOCOL, steeringSchema } from '../../src/backlog/temporal/messages.js';
import { LARGEST_PAYLOAD, packReply, unpackReply } from '../../src/backlog/temporal/payload.js';
import { warnOfIgnored } from '../../src/backlog/temporal/ready.js';
import { openRemote } from '../../src/backlog/temporal/remote.js';
import { connectionOptions } from '../../src/backlog/temporal/server.js';
import { NO_USAGE } from '../../src/core/fold.js';
import { bareEnvironment, chaperone } from '../support/cli.js';
import { repositoryWith, sh } from '../support/repository.js';
import { tempDir } from '../support/temp.js';

const address = '127.0.0.1:1';

describe('settings', () => {
  test('the namespace and the queue come from the environment, and the key is not stored', () => {
    const env = { TEMPORAL_NAMESPACE: 'team', TEMPORAL_TASK_QUEUE: 'app', TEMPORAL_API_KEY: 'key' };
    expect(chooseFleet({ temporal: address }, env)).toEqual({
      ...{ address, namespace: 'team', taskQueue: 'app' },
      ...{ remote: 'origin', heartbeatTimeout: 60_000 },
    });
    expect(chooseFleet({}, env)).toBeUndefined();
  });

  test.each([
    [{ temporal: 'https://user:password@localhost' }, 'expected HOST:PORT'],
    [{ temporal: '' }, 'expected HOST:PORT'],
    [{ temporal: address, heartbeatTimeout: '1s' }, 'expected 3s or more'],
    [{ temporal: address, heartbeatTimeout: 'soon' }, 'expected 3s or more'],
    [{ remote: 'origin' }, 'need --temporal'],
  ])('%j is refused', (input, message) => {
    expect(() => chooseFleet(input, {})).toThrow(message);
  });

  test('a key or a certificate turns TLS on, unless it is turned off', () => {
    const tlsOf = (env) => connectionOptions({ address }, env).tls;
    const pair = {
      TEMPORAL_TLS_CLIENT_CERT_PATH: join(tempDir({ crt: 'certificate' }), 'crt'),
      TEMPORAL_TLS_CLIENT_KEY_DATA: 'key',
    };
    expect(tlsOf({})).toBe(false);
    expect(tlsOf({ TEMPORAL_API_KEY: 'key' })).toEqual({});
    expect(tlsOf({ TEMPORAL_API_KEY: 'key', TEMPORAL_TLS: 'false' })).toBe(false);
    expect(tlsOf(pair)).toEqual({ clientCertPair: { crt: Buffer.from('certificate'), key: Buffer.from('key') } });
    expect(() => tlsOf({ TEMPORAL_TLS_CLIENT_KEY_DATA: 'key' })).toThrow('go together');
  });

  test('settings that no worker will see are named', () => {
    const task = { id: '1', title: '', text: '', needs: [], done: false, settings: { policy: 'strict' } };
    expect(warnOfIgnored({ verify: ['true'], maxCost: 1 }, [])).toEqual([]);
    expect(warnOfIgnored({ model: 'opus' }, [task])).toEqual([expect.stringContaining('agents: model, policy.')]);
  });
});

describe('messages', () => {
  const runId = 'a'.repeat(12);
  const job = {
    ...{ protocol: PROTOCOL, backlogId: runId, taskId: '1', number: 1, runId, title: '', prompt: '' },
    ...{ base: 'b'.repeat(40), checks: [], maxCost: null, prefix: '' },
  };

  test('a worker takes no settings, no path and no other protocol', () => {
    expect(assignmentSchema.parse({ ...job, flags: { policy: 'trusting' } })).toEqual(job);
    for (const wrong of [{ runId: '../x' }, { base: '--all' }, { protocol: PROTOCOL + 1 }])
      expect(assignmentSchema.safeParse({ ...job, ...wrong }).success).toBe(false);
  });

  test("a coordinator cannot change a worker's policy", () => {
    const accepts = (control) => steeringSchema.safeParse({ runId, control }).success;
    expect([accepts({ action: 'approve' }), accepts({ action: 'approve', always: true })]).toEqual([true, false]);
  });

  test('a reply leaves out only the files that do not fit', async () => {
    const files = {
      journal: 'line\n'.repeat(1_000_000),
      patch: randomBytes(2_000_000).toString('latin1'),
      log: '\xff',
    };
    const reply = { worker: { name: 'one', queue: 'own' }, outcome: lost('stopped', true, NO_USAGE), files };
    const payload = await packReply(reply);
    expect(JSON.stringify(payload).length).toBeLessThan(LARGEST_PAYLOAD);
    expect(await unpackReply(payload)).toEqual({ ...reply, files: { journal: files.journal, log: '\xff' } });
  });
});

test('a late worker cannot bring back a ref that was removed', async () => {
  const [project, bare] = [repositoryWith({ a: '' }), tempDir()];
  sh(project, `git init -q --bare ${bare}; git remote add origin ${bare}; git commit -q --allow-empty -m work`);
  const [base, work] = sh(project, 'git rev-parse HEAD^ HEAD').split('\n');
  const remote = await openRemote(project, 'origin', bareEnvironment());
  const [ref, other] = ['refs/chaperone/one/run', 'refs/chaperone/two/run'];
  await remote.put({ [ref]: base, [other]: base });
  await remote.replace(other, base, work);
  await remote.remove('refs/chaperone/one');
  await expect(remote.replace(ref, base, work)).rejects.toThrow('cannot push to the git remote origin');
  expect(sh(bare, "git for-each-ref --format='%(refname) %(objectname)'")).toBe(`${other} ${work}`);
});

test('no process of a supervised run starts a worker', async () => {
  const env = { ...bareEnvironment(), CHAPERONE_RUN_0123456789ab: '1' };
  const { exitCode, stderr } = await chaperone(['worker', '--temporal', address], { cwd: tempDir(), env });
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('only a person may run `chaperone worker`')]);
});
