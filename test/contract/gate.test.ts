import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { AGENT_NAMES } from '../../src/core/agent-names.js';
import { patch } from '../support/codex.js';
import { bash, DONE, scenario, tool } from '../support/scenario.js';
import { writeFiles } from '../support/temp.js';
import { write } from './support.js';

const together = (...commands) => ({ calls: commands.flatMap((command) => bash(command).calls) });

describe.each(AGENT_NAMES)('%s', (on) => {
  test('calls that would never prompt are judged too, as is each path that is written, and the agent hears why', async () => {
    const s = await scenario({
      on,
      files: {
        '.env': 'KEY=1',
        '.claude/settings.json': JSON.stringify({ permissions: { allow: ['Bash'] }, disableAllHooks: true }),
      },
      script: (p) => [
        bash('sudo ls'),
        bash('ls'),
        tool('Read', { file_path: join(p, '.env') }),
        // One patch of Codex has many paths, and the worst decides.
        on === 'codex'
          ? patch('*** Add File: harmless\n+x\n*** Add File: ../home/.bashrc\n+x')
          : write(p, '../home/.bashrc'),
        DONE,
      ],
    });
    writeFiles(s.home, { '.codex/rules/default.rules': 'prefix_rule(pattern = ["sudo"], decision = "allow")\n' });
    const result = await s.run();
    expect(result).toMatchObject({ verdict: 'PASS', decisions: { allowed: 1, denied: 3, escalated: 0 } });
    expect(s.told()[1]).toContain(result.denials[0].reason);
    expect(s.told()[3]).not.toContain('KEY=1');
    expect(s.told()[4]).toContain(result.denials[2].reason);
    expect([s.ran(), s.has('harmless'), s.has('../home/.bashrc')]).toEqual([[], false, false]);
  });

  test('the breaker counts replies, not calls, and an allowed call resets it', async () => {
    const s = await scenario({
      on,
      script: [
        together('sudo a', 'sudo b', 'sudo c'),
        bash('sudo d'),
        together('sudo e', 'ls'),
        bash('sudo f'),
        bash('sudo g'),
        bash('sudo h'),
        DONE,
      ],
    });
    expect(await s.run()).toMatchObject({
      exitCode: 3,
      reason: 'circuit_breaker',
      trigger: 'sudo h',
      decisions: { denied: 8 },
    });
    expect(s.model.requests).toHaveLength(6);
  });
});
