import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { truncateSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import * as library from '../../src/index.js';
import { loadPolicy } from '../../src/policy/load.js';
import { viewOfMachine } from '../../src/run/inputs/user-data.js';
import { describeLosses } from '../../src/runs/losses.js';
import { noteDataAtEnd } from '../../src/workspace/store/user-data.js';
import { repositoryWith, sh } from '../support/repository.js';
import { tempDir, writeFiles } from '../support/temp.js';
import { start as startStore } from '../workspace/support.js';
import { misjudged, policyOf } from './support.js';

const balanced = loadPolicy('balanced');
const trusting = loadPolicy('trusting');
const MB = 1024 * 1024;

/** What a run that starts now in `project` notes, and the view that its policy gets. */
async function start(project: string, { ownBranch = undefined, own = [], isSandboxed = false } = {}) {
  const root = tempDir();
  const { store, collect } = await startStore(project, { ownBranch });
  const run = {
    store: () => store,
    startedAt: Date.now(),
    isInWorktree: Boolean(ownBranch),
    isSandboxed,
    listProcesses: () => own,
  };
  async function warnings() {
    const { changes } = await collect();
    return describeLosses(store, 'RUN', changes.files, (await noteDataAtEnd(store)).changes);
  }
  return { context: { project, home: root, ...viewOfMachine(project, { HOME: root }, run) }, warnings };
}

function projectWithData() {
  const project = repositoryWith({ '.gitignore': '*.db\ngallery/\nnode_modules/\ndist/\n', 'src/a.ts': '' });
  const sizes = { 'app.db': 9, 'gallery/film.mov': 9, 'dist/app.js': 9, 'node_modules/a/a.db': 9, 'dump.sql': 101 };
  writeFiles(
    project,
    Object.fromEntries([...Object.keys(sizes), 'small.db', 'gallery/a.jpg'].map((path) => [path, 'x'])),
  );
  for (const [path, size] of Object.entries(sizes)) truncateSync(join(project, path), size * MB);
  return project;
}

test('data without a copy cannot be deleted or overwritten, and all else can', async () => {
  const project = projectWithData();
  const { context } = await start(project);
  writeFiles(project, { 'new.db': '', 'gallery/new.jpg': '' });
  const cases = {
    deny: [
      ...['rm app.db', 'rm *.db', 'rm -r gallery', 'cd gallery && unlink film.mov', 'rm dump.sql', 'mv app.db /tmp/a'],
      ...[': > app.db', 'cp small.db app.db', 'truncate -s 0 app.db', 'ln -s app.db a && echo > a', 'git stash -a'],
      ...["find . -name '*.db' -delete", 'find gallery -type f | xargs rm', 'find . -name gallery -exec rm -r {} +'],
      { tool_name: 'Write', tool_input: { file_path: 'app.db' } },
    ],
    allow: [
      ...['rm small.db gallery/a.jpg', 'rm new.db gallery/new.jpg', 'rm -r dist node_modules src', 'git stash -u'],
      ...['cp app.db copy.db', 'echo >> app.db', 'touch app.db', 'chmod -R u+w gallery', 'mkdir -p gallery'],
      ...['cp src/a.ts gallery', "find . -name '*.pyc' -delete", 'npx prettier --write .'],
    ],
  };
  expect([...misjudged(balanced, cases, context), ...misjudged(trusting, cases, context)]).toEqual([]);
  const named = policyOf('extends: balanced\nallow: [write: ["**", gallery/**]]');
  expect(misjudged(named, { allow: ['rm -r gallery'], deny: ['rm app.db'] }, context)).toEqual([]);
  const byKind = policyOf('extends: balanced\nescalate: [kind: user-data]');
  expect(misjudged(byKind, { escalate: ['rm app.db'] }, context)).toEqual([]);
});

test('a resumed run whose first run kept no copies loses no data', () => {
  const project = projectWithData();
  const run = { store: () => undefined, startedAt: 0, isInWorktree: false, isResumed: true, listProcesses: () => [] };
  const context = { project, home: tempDir(), ...viewOfMachine(project, { HOME: tempDir() }, run) };
  expect(misjudged(balanced, { deny: ['rm small.db'], allow: ['rm -r dist'] }, context)).toEqual([]);
});

test('the library judges as a run that started now', () => {
  const project = projectWithData();
  const decide = (line: string) => library.judge(library.loadPolicy('balanced'), line, { project }).decision;
  const lines = ['rm app.db', 'rm dump.sql', `kill ${process.pid}`, 'rm small.db'];
  expect(lines.map(decide)).toEqual(['deny', 'deny', 'deny', 'allow']);
});

test('what a script did to data and to uncommitted work is named, with the way back', async () => {
  const project = projectWithData();
  writeFiles(project, { edited: 'one\n', kept: 'one\n', plain: 'one\n', shortened: 'one\ntwo\n' });
  sh(project, 'git add edited kept plain shortened; git commit -qm more; echo mine | tee -a edited >> kept');
  sh(project, 'echo one > shortened; echo idea > notes; echo draft > moved');
  const { warnings } = await start(project);
  sh(project, 'echo more >> kept; rm plain; mv moved renamed; rm -r dist');
  expect(await warnings()).toEqual([]);

  sh(project, 'git show HEAD:edited > edited; git checkout -q shortened; rm notes; rm -r gallery; echo > small.db');
  expect(await warnings()).toEqual([
    expect.stringMatching(/removed during the run: gallery\/a.jpg\. .*chaperone undo RUN/),
    expect.stringMatching(/removed during the run: gallery\/film.mov\. No copy/),
    expect.stringMatching(/changed during the run: small.db\. .*chaperone undo RUN/),
    expect.stringMatching(/^Uncommitted work .*: edited, notes, shortened\. .*chaperone undo RUN/),
  ]);
});

test('a stash that is left, and one that is gone, can be had back as the warnings say', async () => {
  const project = repositoryWith({ a: 'one\n' });
  sh(project, 'echo old > a; git stash -q; echo idea > notes');
  const { warnings } = await start(project);
  sh(project, 'git stash drop -q; git stash -qu');
  const [work, ...stashes] = await warnings();
  expect(work).toContain('notes');
  for (const warning of stashes) sh(project, warning.slice(warning.lastIndexOf('git stash')));
  expect(stashes).toHaveLength(2);
  expect(await warnings()).toEqual([]);
});

test("in a worktree, only the run's own stash entries can be taken", async () => {
  const main = repositoryWith({ a: 'one\n' });
  const project = join(tempDir(), 'tree');
  sh(main, `echo mine > a; git stash -q; git worktree add -qb run ${project}`);
  const { context } = await start(project, { ownBranch: 'run' });
  const roundTrip = 'git stash; npm test; git stash pop';
  const check = (cases) => expect(misjudged(balanced, cases, context)).toEqual([]);
  check({
    deny: [roundTrip, 'git stash pop', 'git stash apply', 'git stash drop', 'git stash branch b', 'git stash pop "$N"'],
    allow: ['git stash list', 'git stash show -p', 'git stash apply stash@{0}'],
  });
  sh(project, 'echo work > a');
  check({ allow: [roundTrip], deny: [`git commit -am a; ${roundTrip}`, `${roundTrip}; git stash pop`] });
  sh(project, 'git stash -q');
  check({ allow: ['git stash pop', 'git stash drop'], deny: ['git stash pop stash@{1}', 'git stash clear'] });
  sh(main, 'echo later > a; git stash -q');
  check({ allow: ['git stash pop 1', "git stash drop 'stash@{1}'"], deny: ['git stash pop', 'git stash drop'] });
});

async function startServer(name: string) {
  const code = `require('net').createServer().listen(0, '127.0.0.1', function () { process.title = '${name}'; console.log('' + this.address().port) })`;
  const child = spawn(process.execPath, ['-e', code], { env: {} });
  onTestFinished(() => void child.kill());
  const [port] = await once(child.stdout, 'data');
  return { name, pid: child.pid, port: Number(port) };
}

test('a run may signal only its own processes', async () => {
  const [users, own] = await Promise.all([startServer(`users${process.pid}`), startServer(`own${process.pid}`)]);
  const project = repositoryWith({ [`${users.name}.pid`]: `${users.pid}\n`, [`${own.name}.pid`]: `${own.pid}\n` });
  const { context } = await start(project, { own: [own.pid] });
  const waysToEnd = ({ name, pid, port }) => [
    ...[
      `kill ${pid}`,
      `kill -9 ${pid}`,
      `kill -s TERM -- -${pid}`,
      `kill $(cat ${name}.pid)`,
      `echo ${pid} | xargs kill`,
    ],
    ...[`lsof -ti :${port} | xargs -r kill -9`, `P=$(lsof -t -i:${port} 2>/dev/null); kill $P`, `fuser -k ${port}/tcp`],
    ...[`pkill -TERM -f '^${name}'`, `pkill -x ${name}`, `killall -9 ${name}`, `npx -y kill-port ${port}`],
    ...[`for p in $(pgrep ${name}); do kill "$p"; done`, `kill $(pidof ${name})`],
  ];
  const allow = [
    ...waysToEnd(own),
    'npm start & kill $!',
    `trap 'kill $P || true' EXIT; npm start & P=$!`,
    'kill %1 $(jobs -p)',
    `kill -0 ${users.pid}`,
  ];
  const deny = [
    ...waysToEnd(users),
    "ps aux | awk '{print $2}' | xargs kill",
    'kill $PID',
    `trap 'kill $P' EXIT; P=${users.pid}`,
    'pkill -u me',
    'killall5',
  ];
  expect(misjudged(trusting, { allow, deny }, context)).toEqual([]);

  const sandboxed = await start(project, { isSandboxed: true });
  expect(misjudged(trusting, { allow: deny }, sandboxed.context)).toEqual([]);

  // This process stands for the user's browser, which `lsof` lists with the server.
  const client = connect(own.port, '127.0.0.1').on('error', () => {});
  onTestFinished(() => void client.destroy());
  await once(client, 'connect');
  const cases = { deny: [`kill $(lsof -ti:${own.port})`], allow: [`kill $(lsof -ti:${own.port} -sTCP:LISTEN)`] };
  expect(misjudged(balanced, cases, context)).toEqual([]);
});
