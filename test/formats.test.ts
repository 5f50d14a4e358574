// What users have stored must open in every later release. A folder of samples is never edited, only added.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { loadSettings } from '../src/config/settings.js';
import { JOURNAL_FORMAT } from '../src/core/events.js';
import { judge, loadPolicy } from '../src/index.js';
import { resultJsonSchema } from '../src/report/schema.js';
import { bareEnvironment, chaperone, repository } from './support/cli.js';
import { tempDir } from './support/temp.js';

const FORMATS = join(repository, 'test/fixtures/formats');
// A backlog's format has a number of its own.
const versions = readdirSync(FORMATS).filter((version) => readdirSync(join(FORMATS, version)).includes('result.json'));

test('the present format has its samples', () => expect(versions).toContain(String(JOURNAL_FORMAT)));

describe.each(versions)('format %s', (version) => {
  const project = join(FORMATS, version);
  const read = (name: string) => readFileSync(join(project, name), 'utf8');
  const result = JSON.parse(read('result.json'));

  test('the journal gives the result that it gave then', async () => {
    const state = tempDir({ [`runs/${result.runId}/journal.jsonl`]: read('journal.jsonl') });
    const env = { ...bareEnvironment(), CHAPERONE_HOME: state };
    const { stdout } = await chaperone(['report', '--json', result.runId], { cwd: tempDir(), env });
    expect(JSON.parse(stdout)).toMatchObject(result);
  });

  test('the result fits the schema', () => {
    expect(z.fromJSONSchema(resultJsonSchema()).safeParse(result).error).toBeUndefined();
  });

  test('the settings mean what they meant', () => {
    const { settings, notify } = loadSettings({ project, env: { ...bareEnvironment(), TELEGRAM_TOKEN: '1:a' } });
    const stored = JSON.parse(read('journal.jsonl').split('\n')[0].replaceAll('"/project/', `"${project}/`)).settings;
    expect({ ...settings, claude: stored.claude }).toMatchObject(stored);
    expect(notify).toHaveLength(4);
  });

  test.each([
    ['kubectl get pods', 'allow'],
    ['cat .env.test', 'allow'],
    ['touch migrations/drafts/1.sql', 'allow'],
    ['touch migrations/1.sql', 'deny'],
    ['pytest -x', 'deny'],
    ['frobnicate', 'escalate'],
  ])('the policy answers %j with %s', (command, decision) => {
    expect(judge(loadPolicy(join(project, 'policy.yaml')), command).decision).toBe(decision);
  });
});
