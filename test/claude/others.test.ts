import { expect, test } from 'vitest';
import { faultOf } from '../../src/claude/hooks/faults.js';
import { wantsPerson } from '../../src/claude/hooks/others.js';
import { createRewriteCheck } from '../../src/claude/hooks/rewrites.js';
import { watchForCost } from '../../src/claude/transcript/cost.js';
import { passAwake } from '../support/time.js';

const write = { tool_name: 'Write', tool_input: { file_path: '/p/.vscode/tasks.json' } };
const suggesting = { ...write, permission_suggestions: [{ type: 'setMode' }] };

test.each([
  [write, {}, false],
  [write, { mayHaveHooks: true }, true],
  [write, { askRules: ['Edit(docs/**)'] }, true],
  [write, { askRules: ['Bash'] }, false],
  [suggesting, { mayHaveHooks: true, matchers: ['Bash|NotebookWrite'] }, false],
  [suggesting, { matchers: ['Edit|Write'] }, true],
  [suggesting, { matchers: ['*'] }, true],
  [suggesting, { matchers: [''] }, true],
  [suggesting, { askRules: ['Edit(docs/**)'] }, false],
  [suggesting, { askRules: ['Edit(./.vscode/**/*.json)'] }, true],
])('%j, beside %j, is for a person: %s', (request, others, wanted) => {
  expect(wantsPerson(request, { askRules: [], matchers: [], mayHaveHooks: false, ...others })).toBe(wanted);
});

test.each([
  ['allow a', 'allow b', false, false],
  ['allow a', 'deny b', false, true],
  ['allow a', 'deny b', true, true],
  ['allow a', 'escalate b', false, true],
  ['allow a', 'escalate b', true, false],
  ['escalate a', 'escalate a in-a-wrapper', false, false],
  ['escalate a', 'escalate b', false, true],
])('%j, run as %j and asked about (%s), ends the run: %s', (judged, ran, asked, ends) => {
  const call = (command) => ({ tool: 'Bash', input: { command } });
  const judge = ({ input }) => ({ decision: input.command.split(' ')[0], part: input.command.split(' ')[1] });
  const check = createRewriteCheck(judge);
  check.announced('1', call(judged), judge(call(judged)));
  if (asked) check.asked(call(ran));
  expect(check.ran('1', call(ran))?.trigger).toBe(ends ? ran : undefined);
});

test.each([
  ['unknown', 'API Error: 402 Payment required', 'billing'],
  ['unknown', 'API Error: 400 You have reached your specified workspace API usage limits.', 'billing'],
  ['invalid_request', 'API Error: 400 Budget has been exceeded!', 'billing'],
  ['unknown', 'API Error: 400 bad field', 'rejected'],
  ['unknown', 'API Error: 422 unprocessable', 'rejected'],
  ['unknown', 'API Error: 407 proxy', 'authentication'],
  ['unknown', 'API Error: Unable to connect to API: Self-signed certificate detected.', 'rejected'],
  ['unknown', 'API Error: 408 timeout', 'overload'],
  ['unknown', 'API Error: Connection error.', 'overload'],
  ['server_error', 'API Error: 500 the billing service gave 402', 'overload'],
  ['rate_limit', 'API Error: 429 usage limit', 'rate_limit'],
])('%s with %j is %s', (error, message, fault) => {
  expect(faultOf({ error, last_assistant_message: message })).toEqual({ fault, message });
});

test('a cost that never comes is noticed once', () => {
  const isOverdue = watchForCost();
  function after(seconds: number, models: string[]) {
    passAwake(seconds * 1000);
    return isOverdue({ models, costUsd: null });
  }
  const seen = [after(0, []), after(60, ['m']), after(1, ['m']), after(29, ['m']), after(110, ['m'])];
  expect(seen).toEqual([false, false, false, true, false]);
});
