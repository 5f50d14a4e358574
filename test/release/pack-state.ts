import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { writeFiles } from '../support/temp.js';
import { pack, withUnusedPids } from './samples.js';
import { FIXTURE, RUNS, slugOf } from './state.js';

const LEFT_OUT =
  /\/(acceptance|agent|reserve|control\.sock)(\/|$)|\.git\/(.*\/)?(hooks|logs|description|info\/exclude)(\/|$)/;

/** Leaves out what other programs wrote: Claude Code's screens, and the player that a report carries. */
const CUTS: Record<string, (text: string) => string> = {
  'terminal.cast': (text) => `${text.split('\n').slice(0, 3).join('\n')}\n`,
  'terminal.log': (text) => `${text.match(/^\[chaperone\].*/gm).join('\n')}\n`,
  'report.html': (text) => text.replace(/<(script|style)\b[\s\S]*?<\/\1>/g, ''),
};

/** Stores what lies under `root` as the fixture that `restoreState` reads. */
export function packState(root: string, runs: Record<string, string>, results: Record<string, { sessionId: string }>) {
  const portable = (text: string) =>
    withUnusedPids(text.replaceAll(root, '@ROOT@').replaceAll(slugOf(root), '@ROOT_SLUG@'));
  const transcript = `home/.claude/projects/${slugOf(join(root, 'project'))}/${results.escalated.sessionId}.jsonl`;
  const files = {
    'index.json': JSON.stringify({ madeAt: Date.now(), runs, transcript }, null, 2),
    'transcript.jsonl': conversationOnly(readFileSync(join(root, transcript), 'utf8')),
  };
  for (const [name, result] of Object.entries(results)) files[`${name}/result.json`] = JSON.stringify(result, null, 2);

  const packed: string[] = [];
  const paths = ['project', 'home/.local/state'].flatMap((top) =>
    readdirSync(join(root, top), { recursive: true, encoding: 'utf8' }).map((path) => join(top, path)),
  );
  for (const path of paths.filter((path) => !LEFT_OUT.test(path)).sort()) {
    const file = basename(path);
    const entry = pack(join(root, path));
    const run = Object.keys(runs).find((name) => path === join(RUNS, runs[name], file));
    if (run && entry?.text !== undefined) files[`${run}/${file}`] = CUTS[file]?.(entry.text) ?? entry.text;
    else if (entry?.link) packed.push(`"${path}": ${JSON.stringify({ link: portable(entry.link) })}`);
    else if (entry) packed.push(`"${path}": ${JSON.stringify(entry)}`);
  }
  files['packed.json'] = `{\n${packed.join(',\n')}\n}\n`;

  rmSync(FIXTURE, { recursive: true, force: true });
  writeFiles(FIXTURE, Object.fromEntries(Object.entries(files).map(([name, text]) => [name, portable(text)])));
}

/** Only the messages of the run itself are kept, linked to one another. The other lines hold Claude Code's prompts. */
function conversationOnly(transcript: string) {
  const lines = transcript
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .filter(({ type, isMeta }) => ['user', 'assistant'].includes(type) && !isMeta);
  return lines
    .map(({ type, uuid, isSidechain, sessionId, timestamp, cwd, version, message }, at) => {
      const parentUuid = lines[at - 1]?.uuid ?? null;
      return `${JSON.stringify({ type, uuid, parentUuid, isSidechain, sessionId, timestamp, cwd, version, message })}\n`;
    })
    .join('');
}
