// Checks the list of a `backlog plan` agent, and writes its file.
import { join, relative } from 'node:path';
import type { Supervisor } from '../../core/agent.js';
import { codeOf, messageOf } from '../../core/errors.js';
import type { ListRead } from '../../core/events.js';
import type { FencedList } from '../../core/fenced-list.js';
import { holdsToken, listPrivateKeys } from '../../core/mask-shapes.js';
import { hideInText } from '../../secrets/occurrences.js';
import { createAtomically, writeAtomically } from '../../system/atomic.js';
import { isWithin } from '../../system/within.js';
import type { RunHost } from '../request.js';
import type { RunContext } from './context.js';

const HOLDS_SECRET =
  'it holds a secret, or what looks like a token or a private key. Name the variable or the file that has it, and never the value';

export async function takeList(
  context: RunContext,
  { text, problem: aboutFences }: FencedList,
  { checkList, observe }: Pick<RunHost, 'checkList'> & Pick<Supervisor, 'observe'>,
): Promise<void> {
  const { listFile } = context.inputs;
  if (listFile === undefined || !checkList) throw new Error('a list was read in a run that writes none');
  const problem = aboutFences ?? (holdsSecret(context, text) ? HOLDS_SECRET : checkList(text));
  if (problem !== undefined) return observe({ type: 'list_read', outcome: 'refused', text, problem });
  // The file is the run's change, so `diff` shows it and `undo` takes it back.
  const read = await context.authors.during('run', async () => {
    context.signal.throwIfAborted();
    return writeList(context, listFile, text);
  });
  observe(read);
}

/** The file is likely to be committed. Masking it would change what its tasks say, so it goes back instead. */
function holdsSecret({ secrets }: RunContext, text: string): boolean {
  const values = secrets.certain().map(({ value }) => value);
  return hideInText(text, values) !== text || holdsToken(text) || listPrivateKeys(text).length > 0;
}

function writeList({ workspace, folder }: RunContext, path: string, text: string): ListRead {
  const file = isWithin(workspace, path) ? relative(workspace, path) : path;
  try {
    createAtomically(path, text);
    return { type: 'list_read', outcome: 'written', file };
  } catch (error) {
    const problem = codeOf(error) === 'EEXIST' ? `${file} has been made since the run began` : messageOf(error);
    const keptAt = join(folder.dir, 'list.yaml');
    writeAtomically(keptAt, text);
    return { type: 'list_read', outcome: 'not_written', file, problem, keptAt };
  }
}
