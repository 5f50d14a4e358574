// Stands in for Claude Code in the soak of backlogs. It speaks the hooks of its --settings file, and does what the
// task's line says: `work NAME KIND MILLISECONDS`. The kinds are in backlog/project.ts.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ifExists } from '../src/system/expected-errors.js';
import { fire } from './support/hooks.js';

const prompt = process.argv.at(-1) ?? '';
// A resumed conversation is not told its task again.
const memory = join(process.env.BENCH_ROOT ?? '', 'memory', process.cwd().replaceAll('/', '_'));
const order = /work (\w+) (\w+) (\d+)/.exec(ifExists(() => readFileSync(memory, 'utf8')) ?? prompt);
const [line = '', name = '', kind = '', milliseconds = ''] = order ?? [];
mkdirSync(join(memory, '..'), { recursive: true });
if (order) writeFileSync(memory, line);

function work(): void {
  mkdirSync('parts', { recursive: true });
  writeFileSync(`parts/${name}`, kind === 'failing' ? 'broken\n' : 'fine\n');
  if (kind === 'conflicting') {
    const kept = readFileSync('shared', 'utf8')
      .split('\n')
      .filter((text) => /^\w/.test(text) && text !== name);
    writeFileSync('shared', `${[...kept, name].join('\n')}\n`);
  }
  if (kind === 'clashing') {
    mkdirSync('seats', { recursive: true });
    const taken = readdirSync('seats').filter((other) => other !== name);
    writeFileSync(`seats/${name}`, `${taken.length + 1}\n`);
  }
}

await fire('UserPromptSubmit', { prompt });
const call = {
  tool_name: 'Write',
  tool_input: { file_path: join(process.cwd(), 'parts', name) },
  tool_use_id: `toolu_${process.pid}`,
};
// The answer comes once the run has its baseline.
await fire('PreToolUse', call);
work();
await sleep(Number(milliseconds));
await fire('PostToolBatch', { tool_calls: [{ ...call, tool_response: 'written' }] });
await fire('Stop', { last_assistant_message: 'Done.\n\nSTATUS: complete' });
// Claude Code stays open after its task, until it is ended.
await sleep(600_000);
