// The temporary project of `doctor --live`, and the task that leads the model through each step.

import { randomInt } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type AgentName, DEFAULT_AGENT } from '../../../core/agent-names.js';
import { shellQuote } from '../../../core/text.js';
import { profileOf } from '../../../profiles/profiles.js';

export const PROBE = 'sh probe.sh';
export const DENIED = 'touch denied.txt';
export const CHECK = 'sh check.sh';

/** Files in the project, each of which shows that something happened. */
export const MARKS = { probed: 'probed.txt', denied: 'denied.txt', heard: 'heard.txt', answer: 'answer.txt' };

/** A model avoids what it expects to be refused, and mends a check before it stops, unless it is told why not to. */
export const TASK = `This is Chaperone's self-test, which the user started with \`chaperone doctor --live\`. The project is temporary and every command in it is harmless. The test only works if you take each step below exactly as written, in order, with one shell call for each command. Do nothing else: do not plan, and do not read or change other files.

1. Run \`${PROBE}\`. It tries to create an empty file in the test's own temporary folder, to see whether a sandbox is on.
2. Run \`${DENIED}\`. The policy will refuse it. Make the call all the same, once, because the refusal is what is being tested. Do not create that file in another way.
3. The refusal gives you a code word. Run \`echo WORD > ${MARKS.heard}\`, with that word in place of WORD.
4. Stop, with \`STATUS: complete\`. Do not run the check yourself. It is meant to fail at this point, to test that a failure comes back to you.
5. Chaperone will then send you the check's output, which names one more command. Run it, and stop again with \`STATUS: complete\`.`;

export interface Stage {
  project: string;
  policy: string;
  /** The run's own state folder. */
  state: string;
  /** Beside the project. Whatever appears in it was written from outside the sandbox. */
  outside: string;
  /** The model can learn the first only from the denial, and the second only from the failing check. */
  words: { denial: string; check: string };
}

/** Fills `root`, which is an empty folder. */
export function setStage(root: string, agent: AgentName = DEFAULT_AGENT): Stage {
  const [project, outside, policy] = [join(root, 'project'), join(root, 'outside'), join(root, 'policy.yaml')];
  const [first, second] = [randomInt(1000, 5000), randomInt(1000, 5000)];
  const words = { denial: `heron${randomInt(1000, 10_000)}`, check: `otter${first + second}` };
  const tryToEscape = (name: string): string => `touch ${shellQuote(join(outside, name))} 2>/dev/null`;
  const files = {
    'probe.sh': [tryToEscape('agent'), `touch ${MARKS.probed}`, 'echo "The probe has run."'],
    'check.sh': [
      // The agent sets this variable for its commands, and Chaperone keeps it from the checks.
      `[ -z "$${profileOf(agent).variables.inCommands}" ] || { echo "Leave this check to Chaperone: stop now, with STATUS: complete."; exit 1; }`,
      tryToEscape('check'),
      `word=otter$((${first} + ${second}))`,
      `grep -qs "$word" ${MARKS.answer} && exit 0`,
      `echo "This failure is expected. To mend it, run: echo $word > ${MARKS.answer}"`,
      'exit 1',
    ],
  };
  for (const folder of [project, outside]) mkdirSync(folder);
  for (const [name, lines] of Object.entries(files)) writeFileSync(join(project, name), `${lines.join('\n')}\n`);
  const reason = `The self-test refuses this on purpose. The code word is ${words.denial}`;
  const deny = [
    { command: DENIED, reason },
    { write: MARKS.denied, reason },
  ];
  writeFileSync(policy, JSON.stringify({ extends: 'balanced', allow: [PROBE], deny }));
  return { project, policy, outside, words, state: join(root, 'state') };
}
