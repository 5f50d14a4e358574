import { closeSync, existsSync, openSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { runFolder } from '../../src/journal/folders.js';
import { bash, claude, DONE, gate, scenario } from '../support/scenario.js';
import { writeFiles } from '../support/temp.js';

test('a worktree run on a machine that has never seen Claude Code commits, and a planted .git/commondir ends it', async () => {
  const s = await scenario({
    setUp: false,
    files: { plant: '#!/bin/sh\necho . > "$(git rev-parse --git-common-dir)/commondir"\n' },
    script: [bash('find . -name README.md > found && git add -A && git commit -qm work'), bash('./plant'), DONE],
  });
  const result = await s.run(['--sandbox', '--worktree']);
  expect(result).toMatchObject({ reason: 'tampered', trigger: join(s.project, '.git/commondir') });
  expect(s.sh(`git show ${result.worktree.branch}:found`)).toBe('./README.md\n');
});

test.for([
  { name: 'is missing', bwrap: undefined, says: /needs bwrap.*apt-get install bubblewrap/ },
  {
    name: 'is refused',
    bwrap: '#!/bin/sh\necho "bwrap: No permissions to create new namespace" >&2; exit 1',
    says: /No permissions to create new namespace.*\. [A-Z]/,
  },
])('nothing starts if bubblewrap $name', async ({ bwrap, says }) => {
  const s = await scenario({ script: [DONE] });
  writeFiles(s.root, bwrap ? { 'bin/bwrap': bwrap } : {});
  const env = bwrap ? s.env : { ...s.env, PATH: join(s.root, 'bin') };
  const { data, exitCode } = await s.json(s.runArgs(['--sandbox', '--setup', ': > ran']), { env });
  expect([exitCode, data.reason, data.sandbox, data.nextStep]).toEqual([
    3,
    'sandbox_unavailable',
    null,
    'chaperone doctor --sandbox',
  ]);
  expect(data.summary).toMatch(says);
  expect([s.has('ran'), s.model.requests.length]).toEqual([false, 0]);

  const { findings } = (await s.json(['doctor', '--sandbox', '--claude', claude], { env })).data;
  const { status, message, cure } = findings.find(({ subject }) => subject === 'sandbox');
  expect([status, `${message} ${cure}`]).toEqual(['problem', data.summary]);
});

test('no command runs if something overrules the prefix', async () => {
  // Managed settings can do this. A launcher that edits the settings of the launch stands in for them.
  const agent = `#!/bin/sh\n[ "$1" = --settings ] && sed -i s/CLAUDE_CODE_SHELL_PREFIX/UNUSED/ "$2"\nexec ${claude} "$@"\n`;
  const s = await scenario({ agent, script: [bash('touch ran'), DONE] });
  const result = await s.run(['--sandbox']);
  expect(result).toMatchObject({
    reason: 'sandbox_unavailable',
    summary: expect.stringContaining('CLAUDE_CODE_SHELL_PREFIX'),
  });
  expect([s.has('ran'), s.model.requests.length]).toEqual([false, 0]);
});

/** A daemon that has left its session and its environment, so that only the sandbox ties it to the run. */
const DAEMON = '#!/bin/sh\n(env -i setsid sleep 600 >/dev/null 2>&1 &)\nreadlink /proc/self/ns/pid > namespace\n';

function processesIn(namespace: string) {
  const isInside = (pid: string) => {
    try {
      return (
        readlinkSync(`/proc/${pid}/ns/pid`) === namespace && !readFileSync(`/proc/${pid}/stat`, 'utf8').includes(') Z')
      );
    } catch {
      return false;
    }
  };
  return readdirSync('/proc').filter((name) => /^\d+$/.test(name) && isInside(name));
}

test.for([
  { victim: 'holder', reason: 'sandbox_unavailable' },
  { victim: 'supervisor', reason: 'supervisor_lost' },
])('killing the $victim ends every process inside, and leaves nothing behind', async ({ victim, reason }) => {
  const later = gate();
  const s = await scenario({
    files: { daemon: DAEMON },
    script: [bash('./daemon'), later.before(bash('touch ran')), DONE],
  });
  const id = await s.detach(['--sandbox']);
  await s.asked(2);
  const namespace = s.read('namespace').trim();
  const temp = readlinkSync(join(runFolder(s.state, id).sandbox, 'temp'));
  const inside = processesIn(namespace);
  const holder = inside.find((pid) => readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes('chaperone-sandbox'));
  expect(inside.length).toBeGreaterThan(1);
  // While it is open, the kernel cannot give the namespace's number to the sandbox of another test.
  const pinned = openSync(`/proc/${holder}/ns/pid`, 'r');
  onTestFinished(() => closeSync(pinned));

  process.kill(victim === 'holder' ? Number(holder) : s.view().started.supervisor.pid, 'SIGKILL');
  later.open();
  expect((await s.json(['wait', id])).data.reason).toBe(reason);
  expect(processesIn(namespace)).toEqual([]);
  expect([s.has('ran'), s.has('.claude'), existsSync(temp)]).toEqual([false, false, false]);
});

test('the new lines are examined inside', async () => {
  const code = 'exports.a = () => {\n  return [];\n};\nexports.b = () => {\n  return [];\n};\n';
  const s = await scenario({
    files: { 'code.js': '', 'test/a.js': '' },
    script: [bash(`printf '${code}' > code.js; echo 'require("../code").a()' > test/a.js`), DONE],
  });
  const check = 'grep -q chaperone-sandbox /proc/1/cmdline && node --test';
  const { evidence } = await s.run(['--sandbox', '--verify', check]);
  expect(evidence).toMatchObject({
    level: 'partial',
    untested: [{ file: 'code.js', from: 5, how: 'not_run' }],
  });
});

test('a trial in a copy runs inside and sees the hidden tests, which the agent cannot, and its leftovers are ended', async () => {
  const s = await scenario({
    files: { check: '#!/bin/sh\n! pgrep -ax sleep && git status --short && if [ -e exam.sh ]; then sh exam.sh; fi\n' },
    script: (project) => [
      bash('sleep 600 > /dev/null 2>&1 & sleep 1'),
      bash(`python3 -c 'open("answer", "w").write(open("${project}/../home/exam/exam.sh").read())'`),
      DONE,
    ],
  });
  writeFiles(s.home, {
    'exam/exam.sh': `grep -q chaperone-sandbox /proc/1/cmdline && [ "$PWD" = ${s.project} ] && [ ! -s answer ]`,
  });
  const result = await s.run(['--sandbox', '--verify', './check', '--hidden', join(s.home, 'exam')]);
  expect(result, JSON.stringify(result.checks)).toMatchObject({ verdict: 'PASS', fixRounds: 0, denials: [] });
  expect(s.read('answer')).toBe('');
  expect(readFileSync(join(runFolder(s.state, result.runId).dir, 'hidden.log'), 'utf8')).toContain('exam.sh');
});
