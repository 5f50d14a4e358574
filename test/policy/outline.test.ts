import { expect, test } from 'vitest';
import { loadPolicy } from '../../src/policy/load.js';
import { outlinePolicy } from '../../src/policy/outline.js';
import { KINDS } from '../../src/shell/effects.js';
import { policyOf } from './support.js';

const section = (text: string, heading: string) =>
  outlinePolicy(policyOf(text))
    .split('\n')
    .find((line) => line.startsWith(heading));

test.each(['strict', 'balanced', 'trusting', 'command_policy'])('the outline of %s is short and plain', (name) => {
  const outline = outlinePolicy(loadPolicy(name));
  expect(outline).toContain('git push');
  expect(outline.length).toBeLessThan(1600);
  expect([...KINDS, '**'].filter((jargon) => outline.includes(jargon))).toEqual([]);
});

test("the user's rules come first, with their reasons and summaries", () => {
  const text = `extends: balanced
deny:
  - { write: migrations/**, kind: inline-code, reason: Ask first. }
  - { command: [psql, mysql], summary: database clients }`;
  expect(section(text, 'Denied')).toMatch(
    /^Denied: writing migrations\/\*\*, inline code such as python -c \(Ask first\); database clients; git push/,
  );
});

test('what an extending file lifts is no longer listed as refused', () => {
  const text = 'extends: balanced\nallow: [sudo, { kind: inline-code }]';
  expect(section(text, 'Denied')).not.toMatch(/\bsudo\b/);
  expect(section(text, 'Anything else')).toBe('Anything else is denied.');
});

test.each(['balanced', 'trusting'])(
  'in the sandbox, %s names each command once, with what is still refused',
  (name) => {
    const outline = outlinePolicy(loadPolicy(name), true);
    for (const command of ['rm -rf', 'git restore', 'git reset --hard']) expect(outline.split(command)).toHaveLength(2);
    expect(outline).toMatch(/^Denied: .*rm -rf outside \/tmp and generated folders/m);
    expect(outline).toContain('\nAny other shell command is allowed, inline code included.\n');
    expect(outlinePolicy(loadPolicy(name))).toContain('rm -rf (use rm -r)');
  },
);

test('the sandbox is not said to allow what the user refuses', () => {
  const outline = outlinePolicy(policyOf('extends: balanced\ndeny: [rm -rf, { kind: inline-code }]'), true);
  expect(outline).not.toMatch(/outside \/tmp|inline code included/);
});

test('a command that one file both allows and denies is listed only as denied', () => {
  const text = 'extends: balanced\nallow: [psql]\ndeny: [psql]';
  expect([section(text, 'Allowed'), section(text, 'Denied')].map((line) => line?.includes('psql'))).toEqual([
    false,
    true,
  ]);
});
