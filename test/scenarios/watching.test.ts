import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isAlive } from '../../src/process/processes.js';
import { receiver } from '../notify/support.js';
import { bash, DONE, scenario } from '../support/scenario.js';

/** Neither its name nor its shape gives it away: only its use under `notify` makes it a secret. */
const TOKEN = 'heron-over-the-marsh';

/** A scenario whose project notifies a loopback webhook. */
async function notifying({ reply = undefined, files = {}, ...setup }) {
  const hook = await receiver(reply);
  const world = await scenario({
    ...setup,
    files: { 'chaperone.yaml': `notify:\n  - webhook: ${hook.url}/\${DOORBELL}\n`, ...files },
    env: { DOORBELL: TOKEN },
  });
  return { ...world, hook, heard: () => hook.requests.map(({ body }) => body) };
}

function filesHolding(text: string, folder: string) {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  return paths.filter((path) => readFileSync(path).includes(text));
}

test('a waiting call and the verdict are announced, and the announced command works', async () => {
  const world = await notifying({ script: [bash('kubectl apply -f app.yaml'), DONE] });
  const runId = await world.detach(['--on-escalate', 'wait']);
  await expect.poll(world.heard).toMatchObject([{ kind: 'approval', runId }]);
  expect((await world.json(['status'])).data).toMatchObject({ state: 'waiting', stale: false });
  expect(await world.cli(['watchdog'])).toMatchObject({ exitCode: 0, stdout: '', stderr: '' });

  expect((await world.cli(world.heard()[0].nextStep.split(' ').slice(1))).exitCode).toBe(0);
  await expect.poll(world.heard).toMatchObject([{ kind: 'approval' }, { kind: 'pass', runId }]);
  expect(world.ran()).toEqual(['kubectl apply -f app.yaml']);
});

test('a destination that hangs changes no verdict, and the watchdog sends the notice later', async () => {
  const world = await notifying({ script: [DONE], reply: () => {} });
  const { runId, ...result } = await world.run();
  expect(result).toMatchObject({ verdict: 'PASS', exitCode: 0 });

  world.hook.reply = (response) => response.end();
  expect(await world.json(['watchdog'])).toMatchObject({ exitCode: 0, data: { delivered: 1, warnings: [] } });
  expect(world.heard().at(-1)).toMatchObject({ kind: 'pass', runId });
  expect((await world.json(['watchdog'])).data.delivered).toBe(0);
});

test('the token reaches its destination, and no file, agent or check', async () => {
  const world = await notifying({
    script: [bash('npm test'), DONE],
    files: { 'package.json': JSON.stringify({ scripts: { test: 'env > ../agent.env' } }) },
    reply: (response) => response.writeHead(500).end(`no such hook: ${TOKEN}`),
  });
  const { artifacts, ...result } = await world.run(['--verify', 'env > ../checks.env']);
  const watchdog = await world.json(['watchdog']);
  expect(result.verdict).toBe('PASS');
  expect(world.hook.requests.at(-1).path).toBe(`/${TOKEN}`);
  expect(watchdog.data.warnings).toHaveLength(1);

  const environments = ['../agent.env', '../checks.env'].map(world.read);
  for (const environment of environments) expect(environment).toContain('PATH=');
  expect(JSON.stringify([environments, result, watchdog, world.heard(), world.told()])).not.toContain(TOKEN);
  for (const folder of [world.state, artifacts.dir]) {
    expect(filesHolding(result.runId, folder)).not.toEqual([]);
    expect(filesHolding(TOKEN, folder)).toEqual([]);
  }
});

test('the watchdog closes a run whose supervisor and reaper were both killed', async () => {
  const world = await notifying({ script: [DONE] });
  const check = "trap '' HUP; touch ../checking; sleep 600";
  const runId = await world.detach(['--verify', check]);
  await expect.poll(() => world.has('../checking')).toBe(true);
  const { supervisor } = world.view().started;
  const reaper = world.reaper();
  for (const identity of [reaper, supervisor]) {
    process.kill(identity.pid, 'SIGKILL');
    await expect.poll(() => isAlive(identity)).toBe(false);
  }
  expect(world.view().ending).toBeUndefined();
  expect(world.processes()).not.toEqual([]);

  expect(await world.json(['watchdog'])).toMatchObject({
    exitCode: 1,
    data: { findings: [{ runId, kind: 'supervisor_lost' }] },
  });
  expect(world.processes()).toEqual([]);
  expect(JSON.parse(world.read('acceptance/artifacts/latest/result.json')).reason).toBe('supervisor_lost');
  expect((await world.cli(['watchdog'])).exitCode).toBe(0);
  expect(world.heard()).toMatchObject([{ kind: 'escalate', runId }]);
});
