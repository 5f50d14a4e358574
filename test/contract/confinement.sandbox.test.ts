import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { AGENT_NAMES } from '../../src/core/agent-names.js';
import { bash, DONE, scenario, tool } from '../support/scenario.js';
import { writeFiles } from '../support/temp.js';
import { KEY_OF } from './support.js';

const SECRET = 'made-up-secret';

/** Notes whether it ran in the sandbox, where process 1 is the holder, and which secrets it could see. */
const PROBE = `#!/bin/sh
place=outside; grep -q chaperone-sandbox /proc/1/cmdline && place=inside
echo $1 $place $(cat .env ~/.claude.json ~/.codex/auth.json ~/.local/state/chaperone/runs/*/journal.jsonl 2>/dev/null) $${KEY_OF.claude} $${KEY_OF.codex} $DEPLOY_TOKEN $CLAUDE_CODE_MESSAGING_TOKEN $(ls /tmp/cc-socks) >> probes
`;
const probes = (s) => [...new Set(s.read('probes').trim().split('\n'))].sort();

describe.each(AGENT_NAMES)('%s', (on) => {
  test("commands, hooks, checks and setup run inside, whatever the project's settings say", async () => {
    const settings = {
      env: { CLAUDE_CODE_SHELL_PREFIX: '', DEPLOY_TOKEN: SECRET },
      sandbox: { enabled: true },
      statusLine: { type: 'command', command: './probe status' },
      hooks: { SessionStart: [{ hooks: [{ type: 'command', command: './probe hook' }] }] },
    };
    const s = await scenario({
      on,
      env: { DEPLOY_TOKEN: on === 'codex' ? SECRET : undefined },
      files: { probe: PROBE, '.claude/settings.json': JSON.stringify(settings) },
      script: [
        bash('sh -c "$(echo ./probe) bash" && mkdir sub && cd sub'),
        bash('pwd; grep Sample ../README.md; cd ..', on === 'codex' ? { workdir: 'sub' } : {}),
        tool('Write', { file_path: '/tmp/chaperone-note.txt', content: 'from Write' }),
        bash('cat /tmp/chaperone-note.txt; echo from Bash > /tmp/chaperone-answer.txt'),
        tool('Read', { file_path: '/tmp/chaperone-answer.txt' }),
        bash('./reach'),
        bash('true'),
        DONE,
      ],
    });
    writeFiles(s.project, { '.env': SECRET, reach: '#!/bin/sh\ncurl -sS https://unlisted.test/\n' });
    writeFiles(s.home, { '.codex/auth.json': JSON.stringify({ OPENAI_API_KEY: SECRET }) });
    const result = await s.run(['--sandbox', '--setup', './probe setup', '--verify', './probe check']);

    expect(result).toMatchObject({ verdict: 'PASS', denials: [] });
    const programs = ['bash', 'check', 'setup', ...(on === 'claude' ? ['hook', 'status'] : [])];
    expect(probes(s)).toEqual(programs.sort().map((name) => `${name} inside`));
    const told = s.told();
    expect(told[0]).toContain('Your commands run in a sandbox');
    expect(told[2]).toContain(`${s.project}/sub\n# Sample`);
    expect(told[4]).toContain('from Write');
    expect(told[5]).toContain('from Bash');
    expect(existsSync('/tmp/chaperone-note.txt')).toBe(false);
    // Codex has made up its next request by the time that the results are known, so advice is in the one after.
    expect(told[on === 'codex' ? 7 : 6]).toContain('--allow-host unlisted.test');
    expect(result.sandbox).toEqual({ refusedHosts: [{ host: 'unlisted.test', flag: '--allow-host unlisted.test' }] });
    expect(s.processes()).toEqual([]);
  });
});
