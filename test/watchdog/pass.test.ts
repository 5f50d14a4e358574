import { appendFileSync, existsSync, mkdirSync, rmSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readView } from '../../src/journal/read.js';
import { appendToJournal } from '../../src/journal/write.js';
import { prepareOutbox } from '../../src/monitor/notices.js';
import { postNotice } from '../../src/notify/outbox.js';
import { makePass } from '../../src/watchdog/pass.js';
import { posting, receiver } from '../notify/support.js';
import { ago, became, DEAD, ended, event, heartbeat, held } from '../support/journals.js';
import { writeFiles } from '../support/temp.js';
import { userWith } from './support.js';

const kindsOf = ({ findings }) => findings.map(({ kind }) => kind);
const heard = ({ requests }) => requests.map(({ body }) => body.title);
const ok = (response) => response.end();
const refuse = (response) => response.writeHead(500).end();

async function listeningUser(reply?) {
  const hook = await receiver(reply);
  const user = userWith({ notify: [{ webhook: hook.url }] });
  return { ...user, hook, storeUncollected: () => user.store(30, ended(20), { detached: true }) };
}

test('a finding stands on every pass, and is sent once', async () => {
  const { env, hook, storeUncollected } = await listeningUser();
  const { id } = storeUncollected();
  expect(await makePass(env)).toMatchObject({ findings: [{ runId: id, kind: 'uncollected' }], delivered: 1 });
  expect(await makePass(env)).toMatchObject({ findings: [{ runId: id, kind: 'uncollected' }], delivered: 0 });
  expect(hook.requests).toMatchObject([{ body: { runId: id, nextStep: `chaperone report ${id}` } }]);
});

test('a live run is only reported on, and again when its trouble comes back', async () => {
  const { env, hook, store } = await listeningUser();
  const run = store(90, [became(90, 'running'), event(80, 'stage', { stage: 'verify' }), heartbeat()]);
  await makePass(env);
  appendToJournal(run.journal, [event(30, 'stage', { stage: 'verify' }), heartbeat()]);
  await makePass(env);
  expect(heard(hook)).toEqual(Array(2).fill('Stage over its limit: Fix the sum'));
  expect(readView(run).ending).toBeUndefined();
});

test('a lost run is closed, and each destination hears of it once', async () => {
  const [everything, findings] = [await receiver(), await receiver()];
  const { env, store } = userWith({
    notify: [{ webhook: everything.url }, { webhook: findings.url, on: ['watchdog'] }],
  });
  const run = store(5, [became(5, 'running')], { supervisor: DEAD });
  expect(kindsOf(await makePass(env))).toEqual(['supervisor_lost']);
  expect(readView(run)).toMatchObject({ state: 'ended', ending: { reason: 'supervisor_lost' } });
  expect(kindsOf(await makePass(env))).toEqual([]);
  expect(heard(everything)).toEqual(['ESCALATE (supervisor_lost): Fix the sum']);
  expect(heard(findings)).toEqual(['Supervisor lost: Fix the sum']);
});

test('silence counts only if it lasts until a second look', async () => {
  const { env, store } = userWith();
  const [woken, stuck] = [1, 2].map(() => store(9, [became(9, 'running'), heartbeat(5)]));
  const pass = await makePass(env, async () => appendToJournal(woken.journal, [heartbeat()]));
  expect(pass).toMatchObject({ runs: 2, findings: [{ runId: stuck.id, kind: 'no_heartbeat' }] });
});

test('a refused finding is sent later, even once it is over', async () => {
  const { env, hook, storeUncollected } = await listeningUser(refuse);
  const run = storeUncollected();
  expect(await makePass(env)).toMatchObject({ delivered: 0, warnings: [expect.stringContaining('500')] });
  hook.reply = ok;
  appendToJournal(run.journal, [event(0, 'collected')]);
  expect(await makePass(env)).toEqual({ runs: 1, findings: [], delivered: 1, warnings: [] });
});

test('a destination that is down is tried once in a pass, and loses nothing', async () => {
  const { env, hook, storeUncollected } = await listeningUser((response) => response.destroy());
  for (let count = 0; count < 3; count++) storeUncollected();
  await makePass(env);
  expect(hook.requests).toHaveLength(1);
  hook.reply = ok;
  expect((await makePass(env)).delivered).toBe(3);
});

test("one run's Retry-After holds for the others", async () => {
  const { env, hook, storeUncollected } = await listeningUser((response) =>
    response.writeHead(429, { 'retry-after': '600' }).end(),
  );
  for (let count = 0; count < 3; count++) storeUncollected();
  await makePass(env);
  await makePass(env);
  expect(hook.requests).toHaveLength(1);
});

test('destinations written into the project after the run began are not used', async () => {
  const hook = await receiver();
  const { env, project, store } = userWith();
  store(20, [...held(15), heartbeat()]);
  writeFiles(project, { 'chaperone.yaml': JSON.stringify({ notify: [{ webhook: hook.url }] }) });
  expect(kindsOf(await makePass(env))).toEqual(['approval_waiting']);
  expect(hook.requests).toEqual([]);
});

test("a monitor's undelivered notices are sent", async () => {
  const { env, hook, project } = await listeningUser(refuse);
  const outbox = prepareOutbox('/run.db', 'monitor', { project }, env);
  await postNotice({ ...posting([{ webhook: hook.url }], { kind: 'monitor' }), outbox });
  hook.reply = ok;
  expect((await makePass(env)).delivered).toBe(1);
});

test('runs that cannot be read hide no other', async () => {
  const { env, store } = userWith();
  const newer = store(5, [], { format: 99 });
  const malformed = store(5, [], { settings: null });
  const folder = store(5, []);
  rmSync(folder.journal);
  mkdirSync(folder.journal);
  const torn = store(30, ended(20), { detached: true });
  appendFileSync(torn.journal, '{"at":17');
  const pass = await makePass(env);
  expect(pass.findings).toMatchObject([{ runId: torn.id }]);
  expect(pass.warnings.map((text) => text.split(' ')[1]).sort()).toEqual([newer.id, malformed.id, folder.id].sort());
});

test('runs are pruned after 30 days', async () => {
  const { env, store } = userWith();
  const runs = [31, 29].map((days) => {
    const minutes = days * 24 * 60;
    const run = store(minutes, ended(minutes));
    utimesSync(run.journal, new Date(ago(minutes)), new Date(ago(minutes)));
    return run;
  });
  await makePass(env);
  expect(runs.map(({ dir }) => existsSync(dir))).toEqual([false, true]);
});
