import { expect, test } from 'vitest';
import { judge, loadPolicy } from '../../src/index.js';
import { tempDir } from '../support/temp.js';

test.each([
  ['NFD', 'NFC'],
  ['NFC', 'NFD'],
])('a rule in %s refuses a path in %s', (ofRule, ofPath) => {
  const text = 'extends: balanced\ndeny:\n  - write: [Verträge/**, "**/*.größe"]\n';
  const project = tempDir({ 'policy.yaml': text.normalize(ofRule) });
  const policy = loadPolicy('policy.yaml', { cwd: project });
  const decide = (path: string) => judge(policy, `touch ${path.normalize(ofPath)}`, { project }).decision;
  expect(['Verträge/a', 'b/a.größe', 'Vertrage/a'].map(decide)).toEqual(['deny', 'deny', 'allow']);
});
