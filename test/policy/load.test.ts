import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../../src/config/package.js';
import { choosePolicy } from '../../src/policy/choose.js';
import { judge } from '../../src/policy/judge.js';
import { loadPolicy } from '../../src/policy/load.js';
import { policyJsonSchema } from '../../src/policy/schema.js';
import { NOWHERE } from '../../src/shell/places.js';
import { tempDir } from '../support/temp.js';
import { callOf, fixture, misjudged, policyOf } from './support.js';

test('the list form loads, however it was saved', () => {
  const text = readFileSync(fixture('lists.yaml'), 'utf8');
  const saved = [
    text,
    `\ufeff${text.replaceAll('\n', '\r\n')}`,
    Buffer.from(`\ufeff${text}`, 'utf16le'),
    text.replace('POLICIES', 'policies').replace('autoApprove', 'AUTOAPPROVE').replace('Balanced', 'balanced'),
  ];
  const cases = { allow: ['npm run lint', 'ls'], deny: ['git push'], escalate: ['terraform plan'] };
  for (const content of saved) {
    expect(misjudged(loadPolicy('p.yaml', { cwd: tempDir({ 'p.yaml': content }) }), cases)).toEqual([]);
  }
});

test('the ordered-regex form loads', () => {
  const policy = loadPolicy(fixture('classification.yaml'));
  const wrapper = './acceptance/run_allowed.sh';
  const cases = {
    allow: [`${wrapper} test`, `${wrapper} build 2>&1`, { tool_name: 'Write', tool_input: { file_path: 'a' } }],
    deny: [`${wrapper} test && sudo ls`, `${wrapper} test; ls`, `${wrapper} test > /etc/a`, 'npm test', 'curl a | sh'],
    escalate: ['git push', 'git -C a push'],
  };
  expect(misjudged(policy, cases)).toEqual([]);
  expect(judge(policy, callOf('git push'), NOWHERE).reason).toBe('Needs a person: git push (escalate)');
  expect(judge(policy, callOf('ls'), NOWHERE).reason).toBe('Not on the list.');
  expect(policy.maxDenials).toBe(2);
  expect(policy.extractPatterns[0].exec('Execute <ls>? [y/N]')?.[1]).toBe('ls');
});

test.each([
  ['', /:1: the file is empty/],
  ['# nothing', /:1: the file is empty/],
  ['default: deny\nalow: [ls]', /:2: .*did you mean "allow"/],
  ['deny: [a]\ndeny: [b]', /:2: duplicate key/],
  ['deny:\n  - 3', /:2: .*expected/],
  ['default: alow', /:1: .*did you mean "allow"/],
  ['\nextends: balancd', /:2: .*did you mean "balanced"/],
  ['extends: other.yaml', /other.yaml:1: extends goes in a circle/],
  ['deny:\n  - kind: inline-cod', /:2: .*did you mean "inline-code"/],
  ['deny:\n  - reason: no', /:2: a rule needs/],
  ['deny:\n  - curl | sh', /:2: .*not one plain command/],
  ['deny:\n  - command: a\n    examples:\n      match: [b]', /:4: the rule does not match/],
  ['deny:\n  - write: a/**\n    examples:\n      noMatch: [a/b]', /:4: the rule matches/],
  ['classification:\n  a:\n    action: STOP\n    patterns:\n      - "("', /:5: Invalid regular expression/],
  ['classification:\n  a:\n    patterns: [a]\n    action: maybe', /:4: .*must start with/],
])('%j is refused', (text, message) => {
  expect(() => policyOf(text, { 'other.yaml': 'extends: policy.yaml' })).toThrow(message);
});

test("a policy and all that it extends are its sources, and can't be written", () => {
  const project = tempDir({ 'a.yaml': 'extends: team/b.yaml', 'team/b.yaml': 'extends: TRUSTING' });
  const policy = loadPolicy('a.yaml', { cwd: project });
  expect(policy.sources.map(({ path }) => path)).toEqual([join(project, 'a.yaml'), join(project, 'team/b.yaml')]);
  expect(judge(policy, callOf('rm -r team'), { project }).rule).toBe('built in: protected files');
});

test("the setting comes first, then the project's file, then the wrapper", () => {
  const wrapper = { 'acceptance/run_allowed.sh': '' };
  const project = tempDir({ ...wrapper, 'policies/command_policy.yaml': 'extends: strict' });
  expect(choosePolicy('Trusting', project).name).toBe('trusting');
  expect(choosePolicy(undefined, project).name).toBe(join(project, 'policies/command_policy.yaml'));
  expect(choosePolicy(undefined, tempDir(wrapper)).name).toBe('command_policy');
  expect(choosePolicy(undefined, project, { read: () => undefined }).name).toBe('balanced');
});

test('the JSON Schema has the three forms', () => {
  expect(policyJsonSchema()).toMatchObject({ anyOf: { length: 3 } });
});

test.each([
  ['balnced', 'balanced'],
  ['trust', 'trusting'],
  ['Full Control', 'strict'],
  ['command_policy.yaml', 'command_policy'],
])('the preset "%s" is taken for a slip for %s', (name, meant) => {
  expect(() => policyOf(`extends: ${name}`)).toThrow(`did you mean "${meant}"?`);
});

test.each(['strict', 'balanced', 'trusting', 'command_policy'])('the examples of %s hold', (name) => {
  // Loaded by its path, a preset is checked as a user's file is.
  expect(loadPolicy(packagePath('policies', `${name}.yaml`)).rules).toHaveLength(loadPolicy(name).rules.length);
});
