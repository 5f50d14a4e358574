import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import Database from 'libsql';
import { expect, test } from 'vitest';
import { flushMonitorOutboxes } from '../../src/monitor/notices.js';
import { receiver } from '../notify/support.js';
import { tempDir } from '../support/temp.js';
import { passOver, pipeline } from './support.js';

test('it registers, pauses before it sends, and takes every id from the sequence', async () => {
  const { log, pass, column } = pipeline();
  log('loop_detected:03');
  await pass();
  const rows = `SELECT id, kind AS what FROM events UNION ALL SELECT id, target FROM messages
    UNION ALL SELECT id, status FROM agents ORDER BY id`;
  expect(column(`SELECT what FROM (${rows})`)).toEqual([
    'summary',
    'running',
    'lifecycle',
    'orchestrator',
    'monitor',
    'exited',
  ]);
  expect(column(`SELECT id FROM (${rows})`)).toEqual(column('SELECT id FROM id_seq'));
});

test.each(['resume', 'Continue\n'])('%j resumes, and clears the reported count alone', async (word) => {
  const { log, pass, mail, sent, states, column } = pipeline();
  const fail = (...sections: string[]) => sections.map((section) => log(`impl-align:${section}`, 'PROBLEMS-attempt-2'));
  fail('a', 'a', 'a', 'b', 'b');
  await pass();
  mail(word);
  fail('a', 'a');
  expect(await pass()).toMatchObject({ resumed: true, paused: false, findings: [] });
  expect(column("SELECT claimed_by FROM messages WHERE target = 'monitor' AND claimed = 1")).toEqual(['monitor']);
  fail('a', 'b');
  await pass();
  expect(
    sent()
      .map((body) => body.split(':')[2])
      .sort(),
  ).toEqual(['a', 'a', 'b']);
  expect(states()).toEqual(['paused', 'running', 'paused']);
});

test("neither an earlier resume nor someone else's undoes a pause", async () => {
  const { log, pass, mail, column } = pipeline();
  mail('resume');
  log('pipeline-state', 'paused', 0, 'lifecycle');
  mail('resume', 'worker');
  expect(await pass()).toMatchObject({ paused: true, resumed: false });
  expect(column('SELECT target FROM messages WHERE claimed = 0')).toEqual(['worker']);
});

test('a pipeline that someone else resumed is watched afresh', async () => {
  const { log, pass, sent } = pipeline();
  log('loop_detected:03');
  await pass();
  log('pipeline-state', 'running', 0, 'lifecycle');
  log('loop_detected:03');
  await pass();
  expect(sent()).toHaveLength(2);
});

test('a stall says which processes live, and a second stall is a second finding', async () => {
  const { log, pass, insert, sent } = pipeline();
  const gone = spawnSync('true').pid;
  insert('agents', { name: 'a', pid: process.pid, status: 'waiting' });
  insert('agents', { name: 'b', pid: gone, status: 'running' });
  for (const status of ['running', 'exited']) insert('agents', { name: 'c', pid: gone, status });
  for (const minutesAgo of [20, 10]) {
    log('work:01', '', minutesAgo);
    await pass();
  }
  expect(sent()).toEqual(
    Array(2).fill(expect.stringContaining(`; a (pid ${process.pid}) alive, b (pid ${gone}) dead`)),
  );
  expect(sent()[0]).toMatch(/dead$/);
});

test('NULLs, blobs and broken text are read as text', async () => {
  const { db, log, pass, sent } = pipeline();
  for (const tag of ['a', 'b', 'loop_detected:03']) log(tag);
  db.exec(`UPDATE events SET tag = NULL, body = NULL WHERE id = 1; UPDATE events SET body = x'00ff' WHERE id = 2;
    UPDATE events SET body = CAST(x'41ff42' AS TEXT) WHERE id = 3`);
  await pass();
  expect(sent()).toEqual(['problem:loop:03:A\ufffdB']);
});

test('a missing or foreign file is refused and left unchanged', async () => {
  const dir = tempDir({ text: 'not a database, but long enough to look at', empty: '' });
  new Database(`${dir}/other`).exec('CREATE TABLE id_seq (id); CREATE TABLE events (id)');
  const errors = { text: 'not a SQLite database', empty: 'no table id_seq', other: 'no column events.ts' };
  for (const [name, error] of Object.entries(errors)) {
    const before = readFileSync(`${dir}/${name}`);
    await expect(passOver(`${dir}/${name}`)).rejects.toThrow(error);
    expect(readFileSync(`${dir}/${name}`)).toEqual(before);
  }
  await expect(passOver(`${dir}/none`)).rejects.toThrow('no such database');
  expect(existsSync(`${dir}/none`)).toBe(false);
});

test('a locked file is refused at the start', async () => {
  const { db, pass, column } = pipeline();
  db.exec('BEGIN IMMEDIATE');
  await expect(pass({ busyTimeout: 10 })).rejects.toThrow('is locked');
  db.exec('ROLLBACK');
  expect(column('SELECT id FROM id_seq')).toEqual([]);
});

test('a lock later on is outlasted, and loses no finding', async () => {
  const { db, log, mail, pass, sent } = pipeline();
  const warnings = [];
  const onPass = ({ shutdown }) => {
    if (shutdown) return;
    log('loop_detected:03');
    mail('shutdown');
    db.exec('BEGIN IMMEDIATE');
  };
  await pass({ every: 1, busyTimeout: 10, onPass, warn: (text) => warnings.push(text) && db.exec('ROLLBACK') });
  expect(warnings).toEqual([expect.stringContaining('is locked')]);
  expect(sent()).toHaveLength(1);
});

test('a finding is notified with secrets masked, later if need be', async () => {
  const server = await receiver((response) => response.writeHead(500).end());
  const project = tempDir({ 'chaperone.yaml': 'notify:\n  - webhook: ${HOOK}' });
  const env = { HOME: project, HOOK: `${server.url}/s3cret` };
  const { log, pass } = pipeline();
  log('loop_detected:03', `saw ${env.HOOK}`);
  log('intent-stalled:03');
  await pass({ project, env });
  server.reply = (response) => response.end();
  expect((await flushMonitorOutboxes(env)).delivered).toHaveLength(1);
  expect(server.requests[1].body).toMatchObject({
    kind: 'monitor',
    detail: 'problem:loop:03:saw [masked]',
    nextStep: expect.stringContaining('--send resume'),
  });
});

test('a pending decision is reported again for a new question, not for a resume', async () => {
  const { log, mail, pass } = pipeline();
  log('pipeline-state', 'paused', 40, 'lifecycle');
  log('x:03', 'need_decision: philosophy', 30);
  expect((await pass()).findings).toHaveLength(1);
  mail('resume');
  expect((await pass()).findings).toEqual([]);
  log('x:03', 'need_decision: philosophy, again', 11);
  log('x:04');
  expect((await pass()).findings).toMatchObject([{ rule: 'intent-gate' }]);
});
