import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import type { RunFolder } from '../../journal/folders.js';
import { readJsonLines, readLines } from '../../journal/lines.js';
import { inert } from '../../report/inert.js';
import { followRun } from '../../runs/follow.js';
import { rethrowUnless } from '../../system/expected-errors.js';
import { namedRun, RUN_ARGUMENT } from '../named-run.js';
import { jsonText } from '../shared.js';

const POLL_MS = 200;

export function define(command: Command): void {
  command
    .argument(...RUN_ARGUMENT)
    .option('-f, --follow', 'go on printing until the run ends')
    .option('--json', "print the journal's events instead, one a line")
    .action(async (name: string | undefined, options: { follow?: boolean; json?: boolean }) => {
      const folder = namedRun(command, name);
      await pipeline(read(folder, options), process.stdout, { end: false }).catch(rethrowUnless(['EPIPE']));
    });
}

async function* read(
  folder: RunFolder,
  { follow, json }: { follow?: boolean; json?: boolean },
): AsyncGenerator<string> {
  const look = followRun(folder, process.env);
  const cursor = { path: json ? folder.journal : folder.log, offset: 0 };
  for (let isOver = false; !isOver; ) {
    isOver = (await look()).closed !== undefined || !follow;
    if (json) for (const event of readJsonLines(cursor)) yield `${jsonText(event)}\n`;
    else for (const line of readLines(cursor)) yield `${inert(line)}\n`;
    if (!isOver) await sleep(POLL_MS);
  }
}
