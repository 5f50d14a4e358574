import { statSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { AGENT_NAMES } from '../../src/core/agent-names.js';
import { bash, DONE, scenario } from '../support/scenario.js';
import { KEY_OF, write } from './support.js';

const LATEST = 'acceptance/artifacts/latest';
const PAYER = { claude: 'the API key', codex: 'the provider that Codex is set up with' };

describe.each(AGENT_NAMES)('%s', (on) => {
  test('a failing check goes back, and the fix passes, with every report written and no process left', async () => {
    const s = await scenario({ on, script: (p) => [DONE, write(p, 'fixed'), DONE] });
    const { exitCode, stdout, stderr } = await s.cli(s.runArgs(['--verify', 'ls fixed'], 'Fix it'));

    expect(exitCode).toBe(0);
    expect(stdout).toMatch(
      /^✅ PASS — Fix it\nProven: 1 check fixed, none broken\n(Warning: (Claude Code|Codex) .*\n)?Tests: .*\nFiles changed: 1/,
    );
    expect(stderr).toContain(`deadline: 40m · policy: balanced · who pays: ${PAYER[on]}`);
    expect(stderr).not.toContain('\x1b');
    expect(s.told()[0]).toMatch(/Fix it[\s\S]*git push[\s\S]*ls fixed[\s\S]*STATUS: complete/);
    expect(s.told()[1]).toMatch(/`ls fixed` failed with exit code 2:\n.*No such file/);
    expect(JSON.parse(s.read(`${LATEST}/result.json`))).toMatchObject({
      verdict: 'PASS',
      reason: 'verified',
      fixRounds: 1,
      planned: false,
      checks: [{ command: 'ls fixed', exitCode: 0 }],
      decisions: { allowed: 1, denied: 0, escalated: 0 },
      changes: { files: [{ path: 'fixed', status: 'added' }] },
      usage: { inputTokens: 300, outputTokens: 60, costUsd: on === 'claude' ? expect.any(Number) : null },
      agentReport: DONE.text,
    });
    const log = expect.stringMatching(/^claude_\d{8}_\d{6}\.log$/);
    expect(s.list(LATEST)).toEqual(['changes.patch', log, 'junit.xml', 'report.html', 'result.json', 'result.md']);
    expect((await s.cli(['logs'])).stdout).toMatch(/allowed: (Write|apply_patch)[\s\S]*STATUS: complete/);
    expect(s.sh('git status --porcelain')).toBe('?? fixed\n');
    expect(statSync(s.state).mode & 0o777).toBe(0o700);
    expect(s.processes()).toEqual([]);
  });

  test('secrets reach neither the checks nor anything stored', async () => {
    const secret = 'hunter2-hunter2-hunter2';
    const s = await scenario({
      on,
      env: { DEPLOY_TOKEN: secret },
      script: [bash(`echo ${secret} | tee note`), { text: `It is ${secret}` }, bash('echo none > note'), DONE],
    });
    const result = await s.run(['--verify', `test -z "$${KEY_OF[on]}" && echo "$DEPLOY_TOKEN"`]);
    expect(result).toMatchObject({ verdict: 'PASS', fixRounds: 1 });
    expect(JSON.stringify(result)).not.toContain(secret);
    expect(s.sh(`grep -rl ${secret} '${s.state}/runs' acceptance || true`).trim()).toBe('');
  });
});
