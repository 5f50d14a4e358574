// Stands in for Claude Code in the soak of backlogs. It speaks the hooks of its --settings file, and does what the
// task's line says: `work NAME KIND MILLISECONDS`. The kinds are in backlog/project.ts. A reply is `reply-NUMBER`.
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ifExists } from '../src/system/expected-errors.js';
import { fire } from './support/hooks.js';

const root = process.env.BENCH_ROOT ?? '';
const prompt = process.argv.at(-1) ?? '';
// A resumed conversation is not told its task again.
const memory = join(root, 'memory', process.cwd().replaceAll('/', '_'));
mkdirSync(join(memory, '..'), { recursive: true });
appendFileSync(memory, `${prompt}\n`);
const conversation = readFileSync(memory, 'utf8');
const [, name = '', kind = '', milliseconds = ''] = /^work (\w+) (\w+) (\d+)/m.exec(conversation) ?? [];
const replies = [...new Set(conversation.match(/reply-\d+/g))];
appendFileSync(join(root, 'agents'), `${[name, ...replies].join(' ')}\n`);

/** Without conflict markers, so both sides of a conflict stay. */
function linesOf(path: string): string[] {
  return (ifExists(() => readFileSync(path, 'utf8')) ?? '').split('\n').filter((line) => /^\w/.test(line));
}

function writeLines(path: string, lines: string[]): void {
  mkdirSync(join(path, '..'), { recursive: true });
  writeFileSync(path, `${[...new Set(lines)].join('\n')}\n`);
}

function work(): void {
  const isBroken = kind === 'failing' && replies.length === 0;
  const earlier = linesOf(`parts/${name}`).filter((line) => line !== 'broken');
  writeLines(`parts/${name}`, isBroken ? ['broken'] : ['fine', ...earlier, ...replies]);
  if (kind === 'conflicting') {
    // A conflict also shows the lines of tasks that have left the branch.
    const kept = linesOf('shared').filter((line) => !/^t\d+$/.test(line) || existsSync(`parts/${line}`));
    writeLines('shared', [...kept, name]);
  }
  if (kind === 'clashing') {
    const others = (ifExists(() => readdirSync('seats')) ?? []).filter((other) => other !== name);
    const taken = others.flatMap((other) => linesOf(`seats/${other}`));
    let seat = 1;
    while (taken.includes(String(seat))) seat++;
    writeLines(`seats/${name}`, [String(seat)]);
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
const asks = kind === 'asking' && replies.length === 0;
await fire('Stop', { last_assistant_message: asks ? 'Which one?\n\nSTATUS: blocked' : 'Done.\n\nSTATUS: complete' });
// Claude Code stays open after its task, until it is ended.
await sleep(600_000);
